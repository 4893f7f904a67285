/** The scores of a pattern's respondents. By Woodbury's identity, only factors × factors is inverted. */
import { invert } from '../../math/cholesky.js';
import { dot, identity, rowsOf, step } from '../../math/vectors.js';
import type { Pattern } from './patterns.js';

/** By item: a response is normal about mean + weights · independent standard scores. */
export interface Measurement {
  readonly weights: readonly Float64Array[];
  readonly mean: Float64Array;
  readonly variance: Float64Array;
}

/** Of the items that it last took. It allocates nothing, since sparse data has a pattern for each respondent. */
export class ScorePosterior {
  readonly covariance: readonly Float64Array[];
  /** For each response: how far it moves the scores' mean. */
  readonly gains: readonly Float64Array[];
  private readonly offset: Float64Array;
  private readonly score: Float64Array;

  constructor(factors: number, mostItems: number) {
    this.covariance = identity(factors);
    this.gains = rowsOf(new Float64Array(mostItems * factors), mostItems);
    this.offset = new Float64Array(mostItems);
    this.score = new Float64Array(factors);
  }

  /** @returns The log determinant of the responses' covariances. */
  take(items: Uint32Array, { weights, variance }: Measurement): number {
    const { covariance, gains } = this;
    const { length } = covariance;
    for (let at = 0; at < length; at++) covariance[at].fill(0)[at] = 1;
    let logResiduals = 0;
    for (const item of items) {
      const own = weights[item];
      for (let at = 0; at < length; at++)
        step(covariance[at], covariance[at], own[at] / variance[item], own);
      logResiduals += Math.log(variance[item]);
    }
    const logPrecision = invert(covariance);
    for (let place = 0; place < items.length; place++)
      for (let at = 0; at < length; at++)
        gains[place][at] = dot(covariance[at], weights[items[place]]) / variance[items[place]];
    return logResiduals + logPrecision;
  }

  /**
   * @param slopes Of the log-likelihood, by each of the model's figures.
   * @param information Of each item's mean.
   * @returns The pattern's log-likelihood.
   */
  addSlopes(
    pattern: Pattern,
    model: Measurement,
    slopes: Measurement,
    information: Float64Array,
  ): number {
    const { items, respondents, deviations } = pattern;
    const { gains, offset } = this;
    const count = respondents.length;
    let deviance = count * this.take(items, model);
    for (let place = 0; place < items.length; place++) {
      const item = items[place];
      const precision =
        (count * (1 - dot(gains[place], model.weights[item]))) / model.variance[item];
      information[item] += precision;
      slopes.variance[item] -= precision / 2;
      step(slopes.weights[item], slopes.weights[item], -count, gains[place]);
      offset[place] = Math.sqrt(count) * (pattern.mean[place] - model.mean[item]);
    }
    deviance += this.addRow(items, offset, Math.sqrt(count), model, slopes);
    for (const row of deviations) deviance += this.addRow(items, row, 0, model, slopes);
    return -deviance / 2;
  }

  /** @param share Of the model's means, in the row. @returns Its squared Mahalanobis length. */
  private addRow(
    items: Uint32Array,
    row: Float64Array,
    share: number,
    { weights, variance }: Measurement,
    slopes: Measurement,
  ): number {
    const score = this.score.fill(0);
    for (let place = 0; place < items.length; place++)
      step(score, score, row[place], this.gains[place]);
    let squares = dot(score, score);
    for (let place = 0; place < items.length; place++) {
      const item = items[place];
      const pull = (row[place] - dot(weights[item], score)) / variance[item];
      squares += pull * pull * variance[item];
      slopes.mean[item] += share * pull;
      slopes.variance[item] += (pull * pull) / 2;
      step(slopes.weights[item], slopes.weights[item], pull, score);
    }
    return squares;
  }
}
