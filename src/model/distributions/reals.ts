/** Distributions of real and of positive values. */
import {
  add,
  choose,
  divide,
  exp,
  field,
  log,
  min,
  multiply,
  negate,
  square,
  subtract,
  type Expression,
} from '../expression.js';
import { logGamma, logNormalCdf } from '../functions.js';
import { LOGIT_BOUND } from '../graph.js';
import {
  declare,
  requirePositive,
  unlessConstant,
  type Distribution,
  type OverNumbers,
} from './distribution.js';

export interface NormalOptions {
  /** Data: 0 for a unit that is fixed at the location. */
  readonly isFree?: Expression;
  /** Where chains start, if not about the location. */
  readonly start?: Expression;
  /** Roughly how far from there, if not as far as the scale. */
  readonly spread?: number;
  /** Each unit's responses say far more of it than this prior, so no step need move the two together. */
  readonly isPinned?: boolean;
  /** The log-likelihood of what else has been seen of each unit. */
  readonly evidence?: (value: Expression) => Expression;
}

export function normal(
  location: Expression,
  scale: Expression,
  { isFree = 1, start = location, spread, isPinned, evidence }: NormalOptions = {},
): Distribution & OverNumbers {
  const exponentAt = (value: Expression): Expression =>
    multiply(divide(-0.5, square(scale)), square(subtract(value, location)));
  return {
    logDensity: (value) =>
      subtract(exponentAt(value), log(multiply(Math.sqrt(2 * Math.PI), scale))),
    draw: (noise) => add(location, multiply(scale, noise)),
    declare(site) {
      requirePositive(site, { scale });
      const coordinate = field(site.axis);
      return declare(site, coordinate, {
        law: { family: 'normal', parameters: [location, scale] },
        logPrior: add(
          multiply(isFree, subtract(exponentAt(coordinate), log(scale))),
          evidence?.(coordinate) ?? 0,
        ),
        // Standardised, so that a small scale does not swamp a draw's `logPosterior`.
        reportedLogPrior: multiply(isFree, exponentAt(coordinate)),
        bound: site.bound,
        isFree,
        centre: choose(isFree, start, location),
        precision: divide(1, square(spread ?? scale)),
        isPinned,
        ...(isFree === 1 && !isPinned && { normal: { location, scale } }),
      }).field;
    },
  };
}

/** For ranks, as the order of log weight + Gumbel noise. Its density stands for the weight: see `Ranking`. */
export function plackettLuce(logWeight: Expression): OverNumbers {
  return {
    logDensity: () => logWeight,
    // So far out, log Φ would round to 0.
    draw: (noise) => subtract(logWeight, log(negate(logNormalCdf(min(noise, 7))))),
  };
}

/** A positive value, whose logarithm is `normal` with these arguments. */
export function logNormal(...ofLogarithm: Parameters<typeof normal>): Distribution & OverNumbers {
  const inner = normal(...ofLogarithm);
  return {
    logDensity: (value) => subtract(inner.logDensity(log(value)), log(value)),
    draw: (noise) => exp(inner.draw(noise)),
    declare: (site) => exp(inner.declare({ ...site, bound: LOGIT_BOUND })),
  };
}

/** A positive value, sampled as its logarithm. */
export function halfNormal(scale: Expression): Distribution {
  return {
    declare(site) {
      requirePositive(site, { scale });
      const coordinate = field(site.axis);
      const reportedLogPrior = multiply(divide(-0.5, square(scale)), square(exp(coordinate)));
      declare(site, coordinate, {
        law: { family: 'logHalfNormal', parameters: [scale] },
        logPrior: subtract(add(reportedLogPrior, coordinate), unlessConstant(log(scale))),
        reportedLogPrior,
        centre: log(multiply(2 / 3, scale)),
      });
      return exp(coordinate);
    },
  };
}

/** A positive value with the mean shape / rate, sampled as its logarithm. */
export function gamma(shape: Expression, rate: Expression): Distribution {
  return {
    declare(site) {
      requirePositive(site, { shape, rate });
      const coordinate = field(site.axis);
      const logPrior = add(
        subtract(multiply(shape, coordinate), multiply(rate, exp(coordinate))),
        subtract(multiply(shape, log(rate)), logGamma(shape)),
      );
      declare(site, coordinate, {
        law: { family: 'logGamma', parameters: [shape, rate] },
        logPrior,
        reportedLogPrior: subtract(logPrior, coordinate),
        centre: log(divide(shape, rate)),
        precision: shape,
      });
      return exp(coordinate);
    },
  };
}
