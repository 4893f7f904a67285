/**
 * The pivot: a rough guess at who belongs to which culture. Chains start near it, and name their
 * cultures after it. It comes from a cheap model, with each culture's consensus summed out.
 */
import { exp, log } from '../math/fast-math.js';
import { randomStream, type Random } from '../math/random.js';
import { logGamma } from '../math/special.js';

/** `[culture][respondent]`: the chance of belonging. The largest culture comes first. */
export type Pivot = readonly number[];

/** Visits to every respondent from one start. */
const ROUNDS = 8;

/** For each number of occupied cultures: as many as fit the work, in exponentials, within limits. */
const STARTS = { work: 3e7, fewest: 2, most: 12 };

/**
 * It depends only on its arguments, so all of a run's shards find the same one.
 *
 * @param cost Of `logFit` for every respondent, in one culture.
 */
export function bestPartition<Own extends Partition>(
  create: () => Own,
  cost: number,
  seed: string,
): Own {
  const random = randomStream(seed, 'pivot');
  const climb = (founders: number): Own => {
    const partition = create();
    partition.found(founders, random);
    for (let round = 0; round < ROUNDS; round++) partition.improve();
    return partition;
  };

  let best = climb(1);
  const cultures = best.sizes.length;
  const work = ROUNDS * cost * cultures * (cultures - 1);
  const starts = Math.max(STARTS.fewest, Math.min(STARTS.most, Math.floor(STARTS.work / work)));
  for (let founders = 2; founders <= cultures; founders++) {
    for (let start = 0; start < starts; start++) {
      const partition = climb(founders);
      if (partition.logPosterior() > best.logPosterior()) best = partition;
    }
  }
  return best;
}

/** Respondents in cultures. */
export abstract class Partition {
  readonly cultureOf: Uint8Array;
  readonly sizes: number[];
  /** `[respondent][culture]`, as of the last visit, up to a constant. */
  private readonly logChances: number[][] = [];

  constructor(respondents: number, cultures: number) {
    this.cultureOf = new Uint8Array(respondents);
    this.sizes = new Array<number>(cultures).fill(0);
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

  /** Up to a constant, with the shares summed out. */
  logPosterior(): number {
    return this.sizes.reduce((total, size) => total + logGamma(size + 1), this.logEvidence());
  }

  /** The cultures, largest first. */
  bySize(): number[] {
    const { sizes } = this;
    return [...sizes.keys()].sort((first, second) => sizes[second] - sizes[first]);
  }

  toPivot(): Pivot {
    const chances = this.logChances.map((logChances) => {
      const weights = logChances.map((value) => exp(value - Math.max(...logChances)));
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => Math.round((1000 * weight) / total) / 1000);
    });
    return this.bySize().flatMap((culture) => chances.map((own) => own[culture]));
  }

  /** Adds a respondent's responses to what a culture knows, or with a `sign` of −1 takes them out. */
  protected abstract tell(respondent: number, culture: number, sign: 1 | -1): void;

  /** Of a respondent's responses, given those of a culture's members. */
  protected abstract logFit(respondent: number, culture: number): number;

  /** Improves the respondent's own parameters. */
  protected abstract refit(respondent: number, culture: number): void;

  /** Of all the responses. */
  protected abstract logEvidence(): number;

  private count(respondent: number, culture: number, sign: 1 | -1): void {
    this.cultureOf[respondent] = culture;
    this.sizes[culture] += sign;
    this.tell(respondent, culture, sign);
  }
}

function largestAt(values: readonly number[]): number {
  return values.indexOf(Math.max(...values));
}
