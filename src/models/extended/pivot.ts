/**
 * The pivot: a rough guess at who belongs to which culture. Chains start near it, and name their
 * cultures after it. It comes from a cheap model, without difficulty and with the keys summed out.
 */
import { forEachInLine, offers, type Responses } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import { randomStream, type Random } from '../../math/random.js';
import { logGamma } from '../../math/special.js';
import { GCM_VARIANTS } from '../gcm/specification.js';
import type { ExtendedSpecification } from './specification.js';

/** `[culture][respondent]`: the chance of belonging. The largest culture comes first. */
export type Pivot = readonly number[];

/** Visits to every respondent from one start. */
const ROUNDS = 8;

/** For each number of occupied cultures: as many as fit the work, in exponentials, within limits. */
const STARTS = { work: 3e7, fewest: 2, most: 12 };

/**
 * It depends only on its arguments, so all of a run's shards find the same one.
 *
 * @returns `undefined` unless cultures are latent.
 */
export function findPivot(
  data: Responses,
  { name, cultures }: ExtendedSpecification,
  seed: string,
): Pivot | undefined {
  if (cultures === 1 || data.groups !== undefined) return undefined;
  const random = randomStream(seed, 'pivot');
  const climb = (founders: number): Partition => {
    const partition = new Partition(data, cultures, GCM_VARIANTS[name].freeBias);
    partition.found(founders, random);
    for (let round = 0; round < ROUNDS; round++) partition.improve();
    return partition;
  };

  const work = ROUNDS * data.count * data.labels.length * cultures * (cultures - 1);
  const starts = Math.max(STARTS.fewest, Math.min(STARTS.most, Math.floor(STARTS.work / work)));
  let best = climb(1);
  for (let founders = 2; founders <= cultures; founders++) {
    for (let start = 0; start < starts; start++) {
      const partition = climb(founders);
      if (partition.logPosterior() > best.logPosterior()) best = partition;
    }
  }
  return best.toPivot();
}

/** Respondents in cultures. Each knows an answer with one chance, and otherwise guesses. */
class Partition {
  private readonly labels: number;
  private readonly cultureOf: Uint8Array;
  private readonly sizes: number[];
  private readonly knowing: Float64Array;
  /** `[respondent][label]`: the chance of a guess of that label. */
  private readonly guessing: Float64Array;
  /** `[culture][item][label]`: the log weight of each key, given the members' responses. */
  private readonly evidence: Float64Array;
  /** `[respondent][culture]`, as of the last visit, up to a constant. */
  private readonly logChances: number[][] = [];

  constructor(
    private readonly data: Responses,
    cultures: number,
    private readonly freeBias: boolean,
  ) {
    const [respondents, items, labels] = [data.respondents, data.items, data.labels].map(
      ({ length }) => length,
    );
    this.labels = labels;
    this.cultureOf = new Uint8Array(respondents);
    this.sizes = new Array<number>(cultures).fill(0);
    this.knowing = new Float64Array(respondents).fill(0.5);
    this.guessing = new Float64Array(respondents * labels).fill(0.5 / labels);
    this.evidence = new Float64Array(cultures * items * labels).map((_, index) =>
      offers(data, Math.floor(index / labels) % items, index % labels) ? 0 : -Infinity,
    );
  }

  /** Gives each of `count` cultures a random founder, and everyone the founder most like them. */
  found(count: number, random: Random): void {
    const { cultureOf } = this;
    const founders = Array.from({ length: count }, () => Math.floor(random() * cultureOf.length));
    for (const [culture, founder] of founders.entries()) this.count(founder, culture, 1);
    // The noise decides for those who share no item with a founder.
    const nearest = cultureOf.map((_, respondent) =>
      largestAt(founders.map((_, culture) => this.logFit(respondent, culture) + 0.01 * random())),
    );
    for (const [culture, founder] of founders.entries()) this.count(founder, culture, -1);
    for (const [respondent, culture] of nearest.entries()) this.count(respondent, culture, 1);
  }

  /** Moves each respondent to the culture whose other members predict them best. */
  improve(): void {
    this.cultureOf.forEach((own, respondent) => {
      this.count(respondent, own, -1);
      const logChances = this.sizes.map(
        (size, culture) => log(size + 1) + this.logFit(respondent, culture),
      );
      const best = largestAt(logChances);
      this.logChances[respondent] = logChances;
      this.refit(respondent, best);
      this.count(respondent, best, 1);
    });
  }

  /** Up to a constant, with the shares and keys summed out. */
  logPosterior(): number {
    const { labels, evidence, guessing } = this;
    let sum = this.sizes.reduce((total, size) => total + logGamma(size + 1), 0);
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

  toPivot(): Pivot {
    const { sizes } = this;
    const chances = this.logChances.map((logChances) => {
      const weights = logChances.map((value) => exp(value - Math.max(...logChances)));
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => Math.round((1000 * weight) / total) / 1000);
    });
    return [...sizes.keys()]
      .sort((first, second) => sizes[second] - sizes[first])
      .flatMap((culture) => chances.map((own) => own[culture]));
  }

  /** Puts a respondent into a culture, or with a `sign` of −1 takes them out. */
  private count(respondent: number, culture: number, sign: 1 | -1): void {
    const { labels, evidence, knowing, guessing } = this;
    this.cultureOf[respondent] = culture;
    this.sizes[culture] += sign;
    this.forEachAnswer(respondent, (item, label) => {
      const weight = log(1 + knowing[respondent] / guessing[respondent * labels + label]);
      evidence[this.firstKey(culture, item) + label] += sign * weight;
    });
  }

  private logFit(respondent: number, culture: number): number {
    let sum = 0;
    this.forEachAnswer(respondent, (item, label) => {
      const knew = this.knowing[respondent] * this.keyChance(culture, item, label);
      sum += log(knew + this.guessing[respondent * this.labels + label]);
    });
    return sum;
  }

  /** One step of EM, with a response's worth of prior on knowing and on guessing. */
  private refit(respondent: number, culture: number): void {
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

function largestAt(values: readonly number[]): number {
  return values.indexOf(Math.max(...values));
}
