/** From the respondents' coordinates to what each does when they do not know. */
import { exp } from '../../../math/fast-math.js';
import { contrastOf, type Split } from '../../../models/extended/labels.js';
import type { Axis, CohortState, View } from './state.js';

export class Guessing {
  /** `[label][slot]`: the chance of each label in a guess among them all. */
  readonly biases: Float64Array;
  /** By slot: the chance of guessing, and that of saying "don't know". */
  readonly rates: Float64Array;
  readonly abstentions: Float64Array;
  private readonly totals: Float64Array;

  constructor(private readonly state: CohortState) {
    const slots = state.memberships.length;
    const { labels } = state.model;
    this.biases = new Float64Array(labels * slots).fill(1 / labels);
    this.rates = new Float64Array(slots).fill(1);
    this.abstentions = new Float64Array(slots);
    this.totals = new Float64Array(slots);
  }

  update(view: View): void {
    const { model, populations } = this.state;
    for (const axis of populations.guessRate.axes) this.updateRates(axis, view(axis).odds);
    if (!model.freeBias) return;

    const { hierarchical } = model.specification;
    this.biases.fill(hierarchical ? 0 : 1);
    populations.bias.axes.forEach((axis, index) => {
      if (hierarchical) this.addContrast(model.splits[index], axis, view(axis).logits);
      else this.divide(model.splits[index], view(axis).odds);
    });
    if (hierarchical) this.normalise();
  }

  private updateRates({ lanes, locations }: Axis, odds: Float64Array): void {
    const { rates, abstentions } = this;
    const factors = locations.map(exp);
    for (let slot = 0; slot < rates.length; slot++) {
      const guessing = odds[slot] * factors[lanes[slot]];
      abstentions[slot] = 1 / (1 + guessing);
      rates[slot] = guessing * abstentions[slot];
    }
  }

  /** Shares the weight that a split's first label holds between the first labels of its sides. */
  private divide({ left, right }: Split, odds: Float64Array): void {
    const { biases } = this;
    const [kept, given] = [left[0] * odds.length, right[0] * odds.length];
    for (let slot = 0; slot < odds.length; slot++) {
      biases[kept + slot] /= 1 + odds[slot];
      biases[given + slot] = biases[kept + slot] * odds[slot];
    }
  }

  /** Like `divide`, for log weights. */
  private addContrast(split: Split, { lanes, locations }: Axis, logits: Float64Array): void {
    const { biases } = this;
    const [kept, given] = [split.left[0] * logits.length, split.right[0] * logits.length];
    const [left, right] = contrastOf(split);
    for (let slot = 0; slot < logits.length; slot++) {
      const logit = logits[slot] + locations[lanes[slot]];
      biases[given + slot] = biases[kept + slot] + right * logit;
      biases[kept + slot] += left * logit;
    }
  }

  /** From log weights to chances. */
  private normalise(): void {
    const { biases, totals } = this;
    const slots = totals.length;
    totals.fill(0);
    for (let first = 0; first < biases.length; first += slots) {
      for (let slot = 0; slot < slots; slot++)
        totals[slot] += biases[first + slot] = exp(biases[first + slot]);
    }
    for (let first = 0; first < biases.length; first += slots)
      for (let slot = 0; slot < slots; slot++) biases[first + slot] /= totals[slot];
  }
}
