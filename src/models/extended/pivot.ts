/** A cheap model by which to guess at cultures: it has no difficulty. */
import { forEachInLine, offers, type Responses } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import { bestPartition, Partition, type Pivot } from '../pivot.js';
import type { ExtendedSpecification } from './specification.js';

/** @returns `undefined` unless cultures are latent. */
export function findPivot(
  data: Responses,
  { name, cultures }: ExtendedSpecification,
  seed: string,
): Pivot | undefined {
  if (cultures === 1 || data.groups !== undefined) return undefined;
  const create = (): Partition => new KeyPartition(data, cultures, GCM_VARIANTS[name].freeBias);
  return bestPartition(create, data.count * data.labels.length, seed).toPivot();
}

/** Each respondent knows an answer with one chance, and otherwise guesses. */
class KeyPartition extends Partition {
  private readonly labels: number;
  private readonly knowing: Float64Array;
  /** `[respondent][label]`: the chance of a guess of that label. */
  private readonly guessing: Float64Array;
  /** `[culture][item][label]`: the log weight of each key, given the members' responses. */
  private readonly evidence: Float64Array;

  constructor(
    private readonly data: Responses,
    cultures: number,
    private readonly freeBias: boolean,
  ) {
    super(data.respondents.length, cultures);
    const [respondents, items, labels] = [data.respondents, data.items, data.labels].map(
      ({ length }) => length,
    );
    this.labels = labels;
    this.knowing = new Float64Array(respondents).fill(0.5);
    this.guessing = new Float64Array(respondents * labels).fill(0.5 / labels);
    this.evidence = new Float64Array(cultures * items * labels).map((_, index) =>
      offers(data, Math.floor(index / labels) % items, index % labels) ? 0 : -Infinity,
    );
  }

  protected logEvidence(): number {
    const { labels, evidence, guessing } = this;
    let sum = 0;
    for (let first = 0; first < evidence.length; first += labels) {
      let largest = -Infinity;
      for (let at = first; at < first + labels; at++) largest = Math.max(largest, evidence[at]);
      sum += largest + log(this.weightOver(first, largest));
    }
    for (let respondent = 0; respondent < this.cultureOf.length; respondent++)
      this.forEachAnswer(
        respondent,
        (_, label) => (sum += log(guessing[respondent * labels + label])),
      );
    return sum;
  }

  protected tell(respondent: number, culture: number, sign: 1 | -1): void {
    const { labels, evidence, knowing, guessing } = this;
    this.forEachAnswer(respondent, (item, label) => {
      const weight = log(1 + knowing[respondent] / guessing[respondent * labels + label]);
      evidence[this.firstKey(culture, item) + label] += sign * weight;
    });
  }

  protected logFit(respondent: number, culture: number): number {
    let sum = 0;
    this.forEachAnswer(respondent, (item, label) => {
      const knew = this.knowing[respondent] * this.keyChance(culture, item, label);
      sum += log(knew + this.guessing[respondent * this.labels + label]);
    });
    return sum;
  }

  /** One step of EM, with a response's worth of prior on knowing and on guessing. */
  protected refit(respondent: number, culture: number): void {
    const { labels, knowing, guessing } = this;
    const guesses = new Array<number>(labels).fill(1 / labels);
    let answers = 2;
    this.forEachAnswer(respondent, (item, label) => {
      const guessed = guessing[respondent * labels + label];
      const knew = knowing[respondent] * this.keyChance(culture, item, label);
      guesses[label] += guessed / (guessed + knew);
      answers++;
    });
    const total = guesses.reduce((sum, count) => sum + count);
    knowing[respondent] = 1 - total / answers;
    guesses.forEach((count, label) => {
      guessing[respondent * labels + label] = (this.freeBias ? count : total / labels) / answers;
    });
  }

  private keyChance(culture: number, item: number, label: number): number {
    const first = this.firstKey(culture, item);
    return 1 / this.weightOver(first, this.evidence[first + label]);
  }

  /** The total weight of an item's keys, over e to the `logUnit`. */
  private weightOver(first: number, logUnit: number): number {
    let total = 0;
    for (let at = first; at < first + this.labels; at++)
      total += exp(Math.min(this.evidence[at] - logUnit, 100));
    return total;
  }

  private firstKey(culture: number, item: number): number {
    return (culture * this.data.items.length + item) * this.labels;
  }

  /** "Don't know" says nothing of a key. */
  private forEachAnswer(respondent: number, visit: (item: number, label: number) => void): void {
    forEachInLine(this.data.byRespondent, respondent, (item, label) => {
      if (label < this.labels) visit(item, label);
    });
  }
}
