/**
 * How far respondents agree beyond their own leanings. A residual is a response, as a vector over the
 * labels, less the rates at which its respondent gives them. Guessers' residuals are independent.
 */
import { forEachInLine, labelCount, offers, type Responses } from '../../data/responses.js';
import { dot } from '../../math/vectors.js';

/** "Don't know" is no answer, and has none. */
export class Residuals {
  readonly labels: number;
  /** `[respondent][label]` */
  private readonly rates: Float64Array;
  private readonly answered: Float64Array;
  private readonly latest: Float64Array;

  constructor(readonly data: Responses) {
    const { byRespondent } = data;
    const labels = (this.labels = data.labels.length);
    this.rates = new Float64Array(byRespondent.count * labels);
    this.answered = new Float64Array(byRespondent.count);
    this.latest = new Float64Array(labels);
    // A rate is among the items that offer the label.
    const offered = new Float64Array(labels);
    for (let respondent = 0; respondent < byRespondent.count; respondent++) {
      offered.fill(0);
      forEachInLine(byRespondent, respondent, (item, given) => {
        if (given >= labels) return;
        this.answered[respondent]++;
        for (let label = 0; label < labels; label++)
          offered[label] += Number(offers(data, item, label));
      });
      for (let label = 0; label < labels; label++)
        this.rates[respondent * labels + label] =
          labelCount(byRespondent, respondent, label) / (offered[label] || 1);
    }
  }

  /** The next call overwrites it. */
  of(respondent: number, item: number, given: number): Float64Array {
    const { labels, rates, latest, data } = this;
    if (given >= labels) return latest.fill(0);
    let total = 0;
    for (let label = 0; label < labels; label++)
      total += latest[label] = offers(data, item, label) ? rates[respondent * labels + label] : 0;
    for (let label = 0; label < labels; label++)
      latest[label] = Number(label === given) - latest[label] / total;
    return latest;
  }

  /** The expected squared length of one of a respondent's residuals. */
  variance(respondent: number): number {
    const { labels, rates } = this;
    const start = respondent * labels;
    let [total, squares] = [0, 0];
    for (let label = start; label < start + labels; label++) {
      total += rates[label];
      squares += rates[label] ** 2;
    }
    return total > 0 ? 1 - squares / total ** 2 : 0;
  }

  /** How many dimensions the residuals spread over: tr(Σ)² / tr(Σ²). It is 1 for two labels. */
  dimensions(): number {
    const { labels, rates, answered, data } = this;
    if (data.choices) return 1;
    const covariance = new Float64Array(labels * labels);
    answered.forEach((count, respondent) => {
      const own = rates.subarray(respondent * labels, (respondent + 1) * labels);
      for (let row = 0; row < labels; row++)
        for (let column = 0; column < labels; column++)
          covariance[row * labels + column] +=
            count * own[row] * (Number(row === column) - own[column]);
    });
    const trace = covariance.reduce((sum, each, at) => sum + (at % (labels + 1) ? 0 : each), 0);
    return trace ** 2 / dot(covariance, covariance) || 1;
  }
}

export interface Among {
  readonly isMember?: (respondent: number) => boolean;
  readonly isAsked?: (item: number) => boolean;
}

/** Sums over the pairs of responses to one item. */
export interface Moments {
  pairs: number;
  /** Of their residuals. Over `scale`, it is a correlation. */
  product: number;
  scale: number;
  /** The product's variance and third moment among guessers. */
  variance: number;
  third: number;
}

export function momentsOf(residuals: Residuals, { isMember, isAsked }: Among = {}): Moments {
  const { data, labels } = residuals;
  const dimensions = residuals.dimensions();
  const variances = data.respondents.map((_, respondent) => residuals.variance(respondent));
  const moments = { pairs: 0, product: 0, scale: 0, variance: 0, third: 0 };
  const sum = new Float64Array(labels);
  for (let item = 0; item < data.items.length; item++) {
    if (isAsked?.(item) === false) continue;
    sum.fill(0);
    // Over the responses so far, and for the last over their pairs.
    let [count, spreads, singles, doubles] = [0, 0, 0, 0];
    forEachInLine(data.byItem, item, (respondent, given) => {
      const variance = variances[respondent];
      if (given >= labels || variance === 0 || isMember?.(respondent) === false) return;
      const residual = residuals.of(respondent, item, given);
      moments.product += dot(residual, sum);
      for (let label = 0; label < labels; label++) sum[label] += residual[label];
      moments.pairs += count++;
      moments.scale += Math.sqrt(variance) * spreads;
      moments.third += (6 * variance * doubles) / dimensions ** 2;
      spreads += Math.sqrt(variance);
      doubles += variance * singles;
      singles += variance;
    });
    moments.variance += doubles / dimensions;
  }
  return moments;
}

/**
 * Cochran's Q, for any design: its χ² is matched by three moments, and made standard normal among
 * guessers by a cube root. It is negative where people agree less than guessers do.
 */
export function zOf({ product, variance, third }: Moments): number {
  if (variance === 0) return 0;
  const standard = product / Math.sqrt(variance);
  const skew = third / variance ** 1.5;
  return skew === 0 ? standard : (6 / skew) * (Math.cbrt(1 + (skew * standard) / 2) - 1) + skew / 6;
}

/**
 * The z that shows a key. As in Schwarz's criterion its square grows with the logarithm of the data,
 * since real agreement soon outruns it: guessers reach it about once in `pairs` data sets.
 */
export function leastZ({ pairs }: Moments): number {
  const logPairs = Math.log(Math.max(100, pairs));
  return Math.sqrt(2 * logPairs - Math.log(4 * Math.PI * logPairs));
}
