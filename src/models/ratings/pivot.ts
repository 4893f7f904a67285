/** A cheap model of ratings, numbers or ranks, by which to guess at cultures. */
import { forEachInLine, lineLength, type Lines, type Responses } from '../../data/responses.js';
import { log } from '../../math/fast-math.js';
import { bestPartition, Partition } from '../pivot.js';

/** A loading starts in the middle, as if on this many responses, and stays within the ends. */
const LOADING = { least: 0, usual: 0.6, most: 0.95, weight: 2 };

export function findRaters(data: Responses, cultures: number, seed: string): RaterPartition {
  const rows = standardScores(data);
  return bestPartition(
    () => new RaterPartition(rows, data.items.length, cultures),
    data.count,
    seed,
  );
}

/** Each respondent's responses about their own mean, over their own spread. Of ranks, the first is highest. */
export function standardScores({ byRespondent: rows, ranked }: Responses): Lines {
  const numbers = new Float64Array(rows.others.length);
  for (let row = 0, end = 0; row < rows.count; row++) {
    const own = numbers.subarray(end, (end += lineLength(rows, row)));
    let at = 0;
    forEachInLine(rows, row, (_, label, number = label) => (own[at++] = ranked ? -number : number));
    const mean = own.reduce((sum, value) => sum + value, 0) / own.length;
    const variance = own.reduce((sum, value) => sum + (value - mean) ** 2, 0) / own.length;
    const isConstant = own.every((value) => value === own[0]);
    own.set(own.map((value) => (isConstant ? 0 : (value - mean) / Math.sqrt(variance))));
  }
  return { ...rows, numbers };
}

/** The informal consensus model: a score is loading × truth + noise, and each has a variance of 1. */
class RaterPartition extends Partition {
  private readonly loadings: Float64Array;
  /** `[culture][item]`: the precision of the truth given the members' scores, and that times its mean. */
  private readonly precisions: Float64Array;
  private readonly sums: Float64Array;

  constructor(
    private readonly rows: Lines,
    private readonly items: number,
    cultures: number,
  ) {
    super(rows.count, cultures);
    this.loadings = new Float64Array(rows.count).fill(LOADING.usual);
    this.precisions = new Float64Array(cultures * items).fill(1);
    this.sums = new Float64Array(cultures * items);
  }

  /** By item, in standard scores. */
  truths(culture: number): number[] {
    const first = culture * this.items;
    return Array.from(
      this.sums.subarray(first, first + this.items),
      (sum, item) => sum / this.precisions[first + item],
    );
  }

  protected tell(respondent: number, culture: number, sign: 1 | -1): void {
    const loading = this.loadings[respondent];
    const weight = (sign * loading) / (1 - loading ** 2);
    this.forEachScore(respondent, culture, (at, score) => {
      this.precisions[at] += weight * loading;
      this.sums[at] += weight * score;
    });
  }

  protected logFit(respondent: number, culture: number): number {
    const { precisions, sums } = this;
    const loading = this.loadings[respondent];
    let deviance = 0;
    this.forEachScore(respondent, culture, (at, score) => {
      const variance = 1 - loading ** 2 * (1 - 1 / precisions[at]);
      deviance += log(variance) + (score - (loading * sums[at]) / precisions[at]) ** 2 / variance;
    });
    return -deviance / 2;
  }

  protected refit(respondent: number, culture: number): void {
    let [products, squares] = [LOADING.weight * LOADING.usual, LOADING.weight];
    this.forEachScore(respondent, culture, (at, score) => {
      const truth = this.sums[at] / this.precisions[at];
      products += score * truth;
      squares += truth ** 2;
    });
    this.loadings[respondent] = Math.max(LOADING.least, Math.min(LOADING.most, products / squares));
  }

  protected logEvidence(): number {
    const { precisions, sums } = this;
    let deviance = precisions.reduce((all, each, at) => all + log(each) - sums[at] ** 2 / each, 0);
    this.loadings.forEach((loading, respondent) => {
      const variance = 1 - loading ** 2;
      this.forEachScore(
        respondent,
        0,
        (_, score) => (deviance += log(variance) + score ** 2 / variance),
      );
    });
    return -deviance / 2;
  }

  private forEachScore(
    respondent: number,
    culture: number,
    visit: (at: number, score: number) => void,
  ): void {
    forEachInLine(this.rows, respondent, (item, _, score = 0) => {
      visit(culture * this.items + item, score);
    });
  }
}
