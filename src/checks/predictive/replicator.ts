/** Draws a replicate of the observed responses at each draw (eqs. 18, 19), and compares the two. */
import { lineLength, NO, YES, type Lines } from '../../data/responses.js';
import { TIE } from './comparison.js';
import { Correlations } from './correlations.js';
import { AbilityThirds } from './item-misfit.js';
import { varianceOfItemVariances } from './item-variance.js';
import { LogProducts } from './log-products.js';
import type { MatrixPanel } from './matrix-panel.js';
import { Odds, type Subsample } from './odds.js';
import { MISFIT_UNITS, PROBABILITY_UNITS, type Tallies } from './tallies.js';
import { uniformAt } from './uniform.js';

/** One figure of each draw's replicate, in memory that the threads share. */
export interface Replicated {
  /** The replicate's deviance less the data's. */
  readonly excessDeviance: Float64Array;
  readonly itemVariance: Float64Array;
  readonly eigenvalueRatio: Float64Array;
}

export interface ReplicatorSetup {
  readonly subsample: Subsample;
  readonly byRespondent: Lines;
  readonly byItem: Lines;
  readonly panel: MatrixPanel | null;
  /** This thread's own. */
  readonly tallies: Tallies;
  readonly replicated: Replicated;
}

/** Who knows less than this share of the items that they answered knows little. */
const LITTLE_KNOWLEDGE = 0.25;

export class Replicator {
  private readonly odds: Odds;
  private readonly thirds: AbilityThirds;
  private readonly correlations: Correlations | null;
  /** The replicate, in the order of `byItem`, and each item's count of Yes in it. */
  private readonly labels: Uint8Array;
  private readonly yesCounts: Uint32Array;
  /** The replicate's likelihood over the data's. */
  private readonly rowRatios: LogProducts;
  private readonly columnRatio = new LogProducts(1);
  /** By key, for each respondent: their items, and how many more Yes the replicate has on them. */
  private readonly answered: readonly Uint32Array[];
  private readonly extraYes: readonly Int32Array[];
  /** For each respondent, the sum of their chances of knowing (eq. 7). */
  private readonly known: Float64Array;

  constructor(private readonly setup: ReplicatorSetup) {
    const { byRespondent, byItem, panel } = setup;
    const respondents = byRespondent.count;
    this.odds = new Odds(respondents, byItem.count);
    this.thirds = new AbilityThirds(respondents);
    this.correlations = panel && new Correlations(panel);
    this.labels = new Uint8Array(byItem.others.length);
    this.yesCounts = new Uint32Array(byItem.count);
    this.rowRatios = new LogProducts(respondents);
    this.answered = [new Uint32Array(respondents), new Uint32Array(respondents)];
    this.extraYes = [new Int32Array(respondents), new Int32Array(respondents)];
    this.known = new Float64Array(respondents);
  }

  check(firstDraw: number, count: number): void {
    const { subsample, byItem, replicated } = this.setup;
    for (let draw = firstDraw; draw < firstDraw + count; draw++) {
      this.odds.load(subsample, draw);
      this.thirds.divide(this.odds.ability);
      replicated.excessDeviance[draw] = this.checkItems(draw);
      this.checkRespondents();
      replicated.itemVariance[draw] = varianceOfItemVariances(byItem, this.yesCounts);
      replicated.eigenvalueRatio[draw] = this.correlations?.ratio(this.labels) ?? NaN;
    }
  }

  /** Returns the whole replicate's deviance less the data's. */
  private checkItems(draw: number): number {
    const { byItem, tallies } = this.setup;
    let total = 0;
    for (let item = 0; item < byItem.count; item++) {
      this.yesCounts[item] = this.replicate(draw, item, NO) + this.replicate(draw, item, YES);
      const excess = -2 * this.columnRatio.take(0);
      total += excess;
      tallies.itemDeviance[item] += Number(excess >= -TIE);
      const misfit = this.thirds.take(lineLength(byItem, item));
      tallies.itemMisfit[item] += Math.round(misfit * MISFIT_UNITS);
    }
    return total;
  }

  /** Replicates an item's responses that have one label, and returns how many come out Yes. */
  private replicate(draw: number, item: number, label: number): number {
    const { odds, labels, known, thirds, rowRatios, columnRatio } = this;
    const { starts, others } = this.setup.byItem;
    const { responseProbability } = this.setup.tallies;
    const { keys } = this.setup.subsample;
    const key = odds.key[item];
    const answered = this.answered[key];
    const extraYes = this.extraYes[key];
    const difficulty = odds.difficulty[item];
    const guessGiven = odds.guess[label];
    const isRight = Number(label === key);

    let yesCount = 0;
    const end = starts[2 * item + label + 1];
    for (let response = starts[2 * item + label]; response < end; response++) {
      const respondent = others[response];
      const guesses = difficulty / (odds.ability[respondent] + difficulty);
      const given = isRight * (1 - guesses) + guesses * guessGiven[respondent];
      const other = 1 - given;

      // Arithmetic in place of a branch, which would be mispredicted.
      const differs = Number(uniformAt(keys, draw, response) < other);
      const ratio = (differs * other) / given + (1 - differs);
      const replica = label ^ differs;

      labels[response] = replica;
      yesCount += replica;
      responseProbability[response] += Math.floor(given * PROBABILITY_UNITS + 0.5);
      columnRatio.multiply(0, ratio);
      rowRatios.multiply(respondent, ratio);
      answered[respondent]++;
      extraYes[respondent] += replica - label;
      known[respondent] += 1 - guesses;
      thirds.add(respondent, label, given, other);
    }
    return yesCount;
  }

  private checkRespondents(): void {
    const { respondentDeviance, discrimination, ignorance } = this.setup.tallies;
    const { known, answered, extraYes } = this;
    for (let respondent = 0; respondent < known.length; respondent++) {
      respondentDeviance[respondent] += Number(-2 * this.rowRatios.take(respondent) >= -TIE);
      // The change in hit rate against that in false-alarm rate, cross-multiplied.
      const noItems = answered[NO][respondent];
      const yesItems = answered[YES][respondent];
      discrimination[respondent] += Number(
        extraYes[YES][respondent] * noItems <= extraYes[NO][respondent] * yesItems,
      );
      ignorance[respondent] += Number(known[respondent] < LITTLE_KNOWLEDGE * (noItems + yesItems));
    }
    for (const sums of [known, ...answered, ...extraYes]) sums.fill(0);
  }
}
