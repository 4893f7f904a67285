/** The Rasch model's likelihood given each respondent's sum score, in which no ability is left. */
import { forEachInLine, labelCount, YES, type Responses } from '../../data/responses.js';
import { step } from '../../math/vectors.js';

/** Respondents who answered the same items. */
interface Booklet {
  readonly items: Uint32Array;
  /** How many had each score. The lowest and the highest say nothing of the items, and are left out. */
  readonly scores: Map<number, number>;
}

export interface Evaluation {
  readonly logLikelihood: number;
  readonly gradient: Float64Array;
  /** By rows. */
  readonly information: Float64Array[];
}

/** Closer than this share, two easinesses count as one: their difference is mostly rounding. */
const TIE = 1e-6;

export class ConditionalLikelihood {
  private readonly booklets: readonly Booklet[];
  /** For each item, its right answers in the booklets. */
  private readonly totals: Float64Array;

  constructor({ byRespondent, items }: Responses) {
    const booklets = new Map<string, Booklet>();
    this.totals = new Float64Array(items.length);
    const { starts, others } = byRespondent;
    for (let respondent = 0; respondent < byRespondent.count; respondent++) {
      const own = others.slice(starts[2 * respondent], starts[2 * respondent + 2]).sort();
      const score = labelCount(byRespondent, respondent, YES);
      if (score === 0 || score === own.length) continue;
      forEachInLine(byRespondent, respondent, (item, label) => (this.totals[item] += label));
      const key = own.join();
      const booklet = booklets.get(key) ?? { items: own, scores: new Map<number, number>() };
      booklet.scores.set(score, (booklet.scores.get(score) ?? 0) + 1);
      booklets.set(key, booklet);
    }
    this.booklets = [...booklets.values()];
  }

  at(difficulty: Float64Array): Evaluation {
    const gradient = this.totals.map((total) => -total);
    const information = Array.from(difficulty, () => new Float64Array(difficulty.length));
    let logLikelihood = gradient.reduce((sum, each, item) => sum + each * difficulty[item], 0);
    const everyEase = difficulty.map((each) => Math.exp(-each));
    for (const { items, scores } of this.booklets) {
      const ease = new Float64Array(items.length).map((_, at) => everyEase[items[at]]);
      const ratios = symmetricRatios(ease);
      const expected = new Float64Array(items.length);
      const groups = [...scores].map(([score, count]) => {
        const chances = ease.map((own) => chanceGiven(score, own, ratios));
        chances.forEach((chance, at) => (expected[at] += count * chance));
        for (let below = 1; below <= score; below++)
          logLikelihood -= count * Math.log(ratios[below]);
        return { count, chances };
      });
      const products = new Float64Array(items.length);
      items.forEach((item, at) => {
        gradient[item] += expected[at];
        products.fill(0);
        for (const { count, chances } of groups)
          step(products, products, count * chances[at], chances);
        addCovariances(information[item], items, at, ease, expected, products);
      });
    }
    return { logLikelihood, gradient, information };
  }
}

/**
 * At r, the elementary symmetric function of order r over that of order r − 1. The functions themselves
 * leave float64 at about a thousand items. Their ratios stay small, and take only sums of positive terms.
 */
function symmetricRatios(ease: Float64Array): Float64Array {
  const ratios = new Float64Array(ease.length + 1);
  ease.forEach((own, taken) => {
    for (let order = taken + 1; order > 1; order--)
      ratios[order] = (ratios[order] + own) / (1 + own / ratios[order - 1]);
    ratios[1] += own;
  });
  return ratios;
}

/**
 * That an item is right, given the score: p(r) = (1 − p(r − 1)) · ease / ratio(r). It is taken upward
 * from p(0) = 0 or downward from p(all) = 1, whichever way makes errors shrink.
 */
function chanceGiven(score: number, ease: number, ratios: Float64Array): number {
  const isUpward = ease <= ratios[score];
  let chance = Number(!isUpward);
  if (isUpward) for (let at = 1; at <= score; at++) chance = ((1 - chance) * ease) / ratios[at];
  else for (let at = ratios.length - 1; at > score; at--) chance = 1 - (chance * ratios[at]) / ease;
  return chance;
}

/**
 * One item's row. That only j is right is ease(j) / ease(k) times as likely as that only k is, which gives
 * the chance of both. A row sums to 0, since the score is given, and that settles items of equal ease.
 *
 * @param products The sum, over respondents, of this item's chance times each other's.
 */
function addCovariances(
  row: Float64Array,
  items: Uint32Array,
  own: number,
  ease: Float64Array,
  expected: Float64Array,
  products: Float64Array,
): void {
  const tied: number[] = [];
  let sum = 0;
  for (let other = 0; other < items.length; other++) {
    const gap = ease[other] - ease[own];
    if (other !== own && Math.abs(gap) < TIE * ease[own]) {
      tied.push(items[other]);
      continue;
    }
    const both =
      other === own
        ? expected[own]
        : (ease[other] * expected[own] - ease[own] * expected[other]) / gap;
    const covariance = both - products[other];
    row[items[other]] += covariance;
    sum += covariance;
  }
  for (const item of tied) row[item] -= sum / tied.length;
}
