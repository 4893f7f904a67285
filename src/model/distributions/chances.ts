/** Distributions of a probability, and of several that add up to 1. */
import { logit } from '../../math/special.js';
import {
  abs,
  add,
  bothChances,
  choose,
  divide,
  exp,
  field,
  GLOBAL,
  less,
  log,
  max,
  min,
  multiply,
  negate,
  normalised,
  sigmoid,
  subtract,
  uniform,
  type Expression,
} from '../expression.js';
import { asinh, logGamma, sinh } from '../functions.js';
import { LOGIT_BOUND, type Simplex } from '../graph.js';
import { splitLabels } from '../splits.js';
import { NEAR_START } from '../start.js';
import {
  declare,
  requirePositive,
  unlessConstant,
  withExceptions,
  type ByUnit,
  type Distribution,
  type Site,
} from './distribution.js';

export interface BetaPrior {
  readonly alpha: number;
  readonly beta: number;
}

/** One parameter's prior: a Beta, or the probability at which it is fixed. */
export type UnitPrior = BetaPrior | number;

/** The expected curvature of a logit's log density: what the prior alone knows about it. */
export function logitInformation({ alpha, beta }: BetaPrior): number {
  return (alpha * beta) / (alpha + beta + 1);
}

/** A global chance may be as small as float32 allows, since no kernel multiplies by it. */
const LOG_CHANCE_BOUND = 80;

export interface BetaOptions {
  /** In place of the common prior. */
  readonly own?: ByUnit<UnitPrior>;
  /** Units whose values must descend. The priors are cut to where they do. */
  readonly order?: readonly number[];
  /** Chains start within a logit of this chance, and not all about the prior. */
  readonly start?: number;
}

/** A probability, sampled as its logit. */
export function beta(
  alpha: Expression,
  beta: Expression,
  { own = {}, order = [], start }: BetaOptions = {},
): Distribution {
  return {
    declare(site) {
      requirePositive(site, { alpha, beta });
      const each = (
        ofFree: (alpha: Expression, beta: Expression) => Expression,
        ofFixed: (value: number) => number = () => 0,
      ): Expression =>
        withExceptions(site, ofFree(alpha, beta), own, (prior) =>
          typeof prior === 'number' ? ofFixed(prior) : (ofFree(prior.alpha, prior.beta) as number),
        );
      const coordinate = field(site.axis);
      const logDensity = (jacobian: number): Expression => {
        const ofOdds = each((alpha) => add(alpha, jacobian - 1));
        const ofTotal = each((alpha, beta) => add(alpha, beta, 2 * jacobian - 2));
        return subtract(
          multiply(ofOdds, coordinate),
          multiply(ofTotal, log(add(1, exp(coordinate)))),
        );
      };
      const logBeta = each((alpha, beta) =>
        subtract(add(logGamma(alpha), logGamma(beta)), logGamma(add(alpha, beta))),
      );
      const real = declare(site, coordinate, {
        law: { family: 'logitBeta', parameters: [each((alpha) => alpha), each((_, beta) => beta)] },
        logPrior: subtract(logDensity(1), unlessConstant(logBeta)),
        reportedLogPrior: subtract(logDensity(0), logBeta),
        isFree: each(() => 1),
        centre: each((alpha, beta) => log(divide(alpha, beta)), logit),
        precision: each((alpha, beta) => divide(multiply(alpha, beta), add(alpha, beta, 1))),
        ...(start !== undefined && { centre: logit(start), precision: NEAR_START }),
        ...(order.length > 1 && { order }),
      });
      const [chance, shapes] = [sigmoid(coordinate), [beta, alpha]];
      const chances = bothChances(chance);
      if (site.axis === GLOBAL && areNumbers(shapes))
        site.simplexes.push({ chances, shapes, reals: [real], linked: [[0, 1]] });
      return chance;
    },
  };
}

/**
 * A Beta whose shapes may be so small that its logit runs into the hundreds. It is sampled as the inverse
 * hyperbolic sine of that, which no bound cuts off, and whose spread hardly depends on the shapes.
 */
export function wideBeta(alpha: Expression, beta: Expression): Distribution {
  return {
    declare(site) {
      requirePositive(site, { alpha, beta });
      const coordinate = field(site.axis);
      const [logit, size] = [sinh(coordinate), add(alpha, beta)];
      // Either way, the logit's tails are exponential.
      const logDensity = add(
        subtract(multiply(alpha, min(logit, 0)), multiply(beta, max(logit, 0))),
        log(add(exp(coordinate), divide(1, exp(coordinate)))),
      );
      const draw = (): Expression => {
        const isHigh = less(multiply(uniform(site.axis), size), alpha);
        const distance = divide(negate(log(uniform(site.axis))), choose(isHigh, beta, alpha));
        return multiply(choose(isHigh, 1, -1), asinh(distance));
      };
      const logPrior = add(
        subtract(logDensity, multiply(size, log(add(1, exp(negate(abs(logit))))))),
        subtract(logGamma(size), add(logGamma(alpha), logGamma(beta), Math.LN2)),
      );
      declare(site, coordinate, {
        law: { family: 'wideBeta', parameters: [alpha, beta] },
        ...{ logPrior, reportedLogPrior: logPrior, roughPrior: { logDensity, draw } },
      });
      return sigmoid(max(-LOGIT_BOUND, min(logit, LOGIT_BOUND)));
    },
  };
}

function areNumbers(values: readonly Expression[]): values is readonly number[] {
  return values.every((value) => typeof value === 'number');
}

/**
 * Chances that add up to 1.
 *
 * @param linked Sets of values, such that no unit is offered values of two.
 * @param start Weights near which each unit's chances start.
 */
export function dirichlet(
  shapes: readonly Expression[],
  linked: readonly (readonly number[])[] = [[...shapes.keys()]],
  start?: readonly number[],
): Distribution<Expression[]> {
  return {
    declare: (site) =>
      site.axis === GLOBAL && areNumbers(shapes)
        ? byLogarithms(site, shapes, linked)
        : bySplits(site, shapes, linked, start),
  };
}

/** Every value is treated alike, so they can swap names. Their common factor is free. */
function byLogarithms(
  site: Site,
  shapes: readonly number[],
  linked: Simplex['linked'],
): Expression[] {
  const coordinates = shapes.map(() => field(GLOBAL));
  const logTotal = log(add(...coordinates.map(exp)));
  const constant = divide(logGamma(add(...shapes)), shapes.length);
  const reals = coordinates.map((coordinate, value) => {
    const [shape, logChance] = [shapes[value], subtract(coordinate, logTotal)];
    requirePositive(site, { shape });
    return declare(site, coordinate, {
      law: { family: 'logGamma', parameters: [shape, 1] },
      logPrior: multiply(shape, logChance),
      reportedLogPrior: add(multiply(shape - 1, logChance), subtract(constant, logGamma(shape))),
      bound: LOG_CHANCE_BOUND,
    });
  });
  const chances = normalised(coordinates.map(exp));
  site.simplexes.push({ chances, shapes, reals, linked });
  return chances;
}

/** The splits of a binary tree are independent Betas, and stay nearly so in a posterior. */
function bySplits(
  site: Site,
  shapes: readonly Expression[],
  linked: Simplex['linked'],
  start?: readonly number[],
): Expression[] {
  const chances: Expression[] = shapes.map(() => 1);
  const shapeOf = (values: readonly number[]): Expression =>
    add(...values.map((value) => shapes[value]));
  for (const { left, right } of splitLabels(linked)) {
    const [ofLeft, ofRight] = [left, right].map((values) =>
      values.reduce((sum, value) => sum + (start?.[value] ?? 0), 0),
    );
    const options = start && { start: ofRight / (ofLeft + ofRight) };
    const shares = bothChances(beta(shapeOf(right), shapeOf(left), options).declare(site));
    [left, right].forEach((values, side) => {
      for (const value of values) chances[value] = multiply(chances[value], shares[side]);
    });
  }
  return chances;
}
