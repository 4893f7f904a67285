/** Collects each parameter's figures, and hands them out by kind of parameter. */
import { betaQuantile } from '../../math/beta-quantile.js';
import { sigmoid } from '../../math/special.js';
import { isFixed, type BetaPrior } from '../../models/beta-prior.js';
import type { GcmModel } from '../../models/gcm/model.js';
import type { Estimation, Marginals } from '../estimator.js';
import { isIntegrated } from './integration.js';
import { offsetsOf, type Problem } from './problem.js';

type Figures = [estimate: number, sd: number, lower: number, median: number, upper: number];

export class MarginalTable {
  /** One for each of the figures. What a method does not give stays NaN. */
  private readonly columns: Float64Array[];

  constructor(private readonly problem: Problem) {
    this.columns = Array.from({ length: 5 }, () =>
      new Float64Array(problem.priors.length).fill(NaN),
    );
    problem.priors.forEach((prior, parameter) => {
      if (isFixed(prior)) this.set(parameter, [prior, 0, prior, prior, prior]);
    });
  }

  set(parameter: number, figures: Figures | [estimate: number]): void {
    figures.forEach((figure, column) => (this.columns[column][parameter] = figure));
  }

  setBeta(parameter: number, { alpha, beta }: BetaPrior): void {
    const mean = alpha / (alpha + beta);
    this.set(parameter, [
      mean,
      Math.sqrt((mean * (1 - mean)) / (alpha + beta + 1)),
      betaQuantile(alpha, beta, 0.025),
      betaQuantile(alpha, beta, 0.5),
      1 - betaQuantile(beta, alpha, 0.025),
    ]);
  }

  /** Describes each integrated difficulty by the Beta that has its mean and mean square. */
  setIntegrated(moments: Float64Array): void {
    const { problem } = this;
    for (let item = 0; item < problem.items; item++) {
      if (!isIntegrated(problem, item)) continue;
      const [mean, square] = moments.subarray(2 * item, 2 * item + 2);
      const size = (mean - square) / (square - mean * mean);
      const parameter = offsetsOf(problem).difficulty + item;
      // With all the weight on one node, the spread is lost in rounding.
      if (!(size > 0 && size < 1e9)) this.set(parameter, [mean]);
      else this.setBeta(parameter, { alpha: size * mean, beta: size * (1 - mean) });
    }
  }

  byKind(model: GcmModel): Estimation['reals'] {
    const between = (from: number, to?: number): Marginals => {
      const [estimate, sd, lower, median, upper] = this.columns.map((all) => all.slice(from, to));
      return { estimate, sd, lower, median, upper, mcse: null };
    };
    const { difficulty, bias, baseRate } = offsetsOf(this.problem);
    return {
      ability: between(0, difficulty),
      ...(model.freeDifficulty && { difficulty: between(difficulty, bias) }),
      ...(model.freeBias && { bias: between(bias, baseRate) }),
      // One that was to be learned, but had to be held, is reported like any fixed parameter.
      ...(model.specification.fixedBaseRate === null && { baseRate: between(baseRate) }),
    };
  }
}

/** For a method that gives no errors. */
export function pointTable(problem: Problem, point: Float64Array): MarginalTable {
  const table = new MarginalTable(problem);
  problem.free.forEach((parameter, index) => {
    table.set(parameter, [sigmoid(point[index])]);
  });
  return table;
}
