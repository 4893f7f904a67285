/** Priors. Each declares the coordinates of a variable, and gives its value in terms of them. */
import { logBeta, logGamma, logit } from '../math/special.js';
import {
  add,
  bothChances,
  choose,
  data,
  divide,
  exp,
  field,
  GLOBAL,
  log,
  multiply,
  normalised,
  pick,
  sigmoid,
  square,
  subtract,
  type Axis,
  type Expression,
  type Node,
} from './expression.js';
import { IMPOSSIBLE, LOGIT_BOUND, type Discrete, type Real, type Simplex } from './graph.js';
import { splitLabels } from './splits.js';

/** Where a variable is being declared. */
export interface Site {
  readonly name: string;
  readonly axis: Axis;
  readonly units: number;
  readonly reals: Real[];
  readonly discretes: Discrete[];
  readonly simplexes: Simplex[];
}

export type Distribution<Value = Expression> = (site: Site) => Value;

export interface BetaPrior {
  readonly alpha: number;
  readonly beta: number;
}

/** One parameter's prior: a Beta, or the probability at which it is fixed. */
export type UnitPrior = BetaPrior | number;

/** By a respondent's or an item's index. */
export type ByUnit<Value> = Readonly<Partial<Record<number, Value>>>;

/** The expected curvature of a logit's log density: what the prior alone knows about it. */
export function logitInformation({ alpha, beta }: BetaPrior): number {
  return (alpha * beta) / (alpha + beta + 1);
}

/** A global chance may be as small as float32 allows, since no kernel multiplies by it. */
const LOG_CHANCE_BOUND = 80;

function declare(
  { name, axis, reals }: Site,
  coordinate: Node,
  rest: Pick<Real, 'law' | 'logPrior' | 'reportedLogPrior'> & Partial<Real>,
): Real {
  const defaults = { bound: LOGIT_BOUND, isFree: 1, centre: 0, precision: 1 };
  const real = { name, axis, field: coordinate, ...defaults, ...rest };
  reals.push(real);
  return real;
}

/** Data that has one value, but at the units that have an exception. */
function withExceptions<Value>(
  { axis, units }: Site,
  usual: number,
  exceptions: ByUnit<Value>,
  valueOf: (exception: Value) => number,
): Expression {
  const entries = Object.entries(exceptions);
  if (entries.length === 0) return usual;
  const values = new Float64Array(units).fill(usual);
  for (const [unit, exception] of entries) values[Number(unit)] = valueOf(exception as Value);
  return data(axis, values);
}

export interface BetaOptions {
  /** In place of the common prior. */
  readonly own?: ByUnit<UnitPrior>;
  /** Units whose values must descend. The priors are cut to where they do. */
  readonly order?: readonly number[];
}

export function beta(common: BetaPrior, { own = {}, order = [] }: BetaOptions = {}): Distribution {
  return (site) => {
    const each = (
      ofFree: (prior: BetaPrior) => number,
      ofFixed: (value: number) => number = () => 0,
    ): Expression =>
      withExceptions(site, ofFree(common), own, (prior) =>
        typeof prior === 'number' ? ofFixed(prior) : ofFree(prior),
      );
    const coordinate = field(site.axis);
    const logDensity = (jacobian: number): Expression =>
      subtract(
        multiply(
          each(({ alpha }) => alpha - 1 + jacobian),
          coordinate,
        ),
        multiply(
          each(({ alpha, beta }) => alpha + beta - 2 + 2 * jacobian),
          log(add(1, exp(coordinate))),
        ),
      );
    const real = declare(site, coordinate, {
      law: {
        family: 'logitBeta',
        parameters: [each(({ alpha }) => alpha), each(({ beta }) => beta)],
      },
      logPrior: logDensity(1),
      reportedLogPrior: subtract(
        logDensity(0),
        each(({ alpha, beta }) => logBeta(alpha, beta)),
      ),
      isFree: each(() => 1),
      centre: each(({ alpha, beta }) => Math.log(alpha / beta), logit),
      precision: each(logitInformation),
      ...(order.length > 1 && { order }),
    });
    const chance = sigmoid(coordinate);
    if (site.axis === GLOBAL) {
      const shapes = [common.beta, common.alpha];
      site.simplexes.push({
        chances: bothChances(chance),
        shapes,
        reals: [real],
        linked: [[0, 1]],
      });
    }
    return chance;
  };
}

/** @param linked Sets of values, such that no unit is offered values of two. */
export function dirichlet(
  shapes: readonly number[],
  linked: readonly (readonly number[])[] = [[...shapes.keys()]],
): Distribution<Expression[]> {
  return (site) => (site.axis === GLOBAL ? byLogarithms : bySplits)(site, shapes, linked);
}

/** Every value is treated alike, so they can swap names. Their common factor is free. */
function byLogarithms(
  site: Site,
  shapes: readonly number[],
  linked: Simplex['linked'],
): Expression[] {
  const coordinates = shapes.map(() => field(GLOBAL));
  const logTotal = log(add(...coordinates.map(exp)));
  const constant = logGamma(shapes.reduce((sum, shape) => sum + shape)) / shapes.length;
  const reals = coordinates.map((coordinate, value) => {
    const [shape, logChance] = [shapes[value], subtract(coordinate, logTotal)];
    return declare(site, coordinate, {
      law: { family: 'logGamma', parameters: [shape] },
      logPrior: multiply(shape, logChance),
      reportedLogPrior: add(multiply(shape - 1, logChance), constant - logGamma(shape)),
      bound: LOG_CHANCE_BOUND,
    });
  });
  const chances = normalised(coordinates.map(exp));
  site.simplexes.push({ chances, shapes, reals, linked });
  return chances;
}

/** The splits of a binary tree are independent Betas, and stay nearly so in a posterior. */
function bySplits(site: Site, shapes: readonly number[], linked: Simplex['linked']): Expression[] {
  const chances: Expression[] = shapes.map(() => 1);
  const shapeOf = (values: readonly number[]): number =>
    values.reduce((sum, value) => sum + shapes[value], 0);
  for (const { left, right } of splitLabels(linked)) {
    const shares = bothChances(beta({ alpha: shapeOf(right), beta: shapeOf(left) })(site));
    [left, right].forEach((values, side) => {
      for (const value of values) chances[value] = multiply(chances[value], shares[side]);
    });
  }
  return chances;
}

export function normal(location: Expression, scale: Expression): Distribution {
  return (site) => {
    const coordinate = field(site.axis);
    // Standardised, so that a small scale does not swamp a draw's `logPosterior`.
    const reportedLogPrior = multiply(
      divide(-0.5, square(scale)),
      square(subtract(coordinate, location)),
    );
    const logPrior = subtract(reportedLogPrior, log(scale));
    const law = { family: 'normal', parameters: [location, scale] } as const;
    declare(site, coordinate, { law, logPrior, reportedLogPrior, normal: { location, scale } });
    return coordinate;
  };
}

export function halfNormal(scale: number): Distribution {
  return (site) => {
    const coordinate = field(site.axis);
    const reportedLogPrior = multiply(-0.5 / scale ** 2, square(exp(coordinate)));
    const law = { family: 'logHalfNormal', parameters: [scale] } as const;
    declare(site, coordinate, {
      law,
      logPrior: add(reportedLogPrior, coordinate),
      reportedLogPrior,
    });
    return exp(coordinate);
  };
}

export interface CategoricalOptions {
  /** For each value, data: whether a unit can have it. The chances are scaled to those that it can. */
  readonly offered?: readonly Expression[];
  /** Chances in place of the common ones. */
  readonly own?: ByUnit<readonly number[]>;
  /** Values that were drawn at the common chances, and then seen. */
  readonly observed?: ByUnit<number>;
}

export function categorical(
  weights: readonly Expression[],
  { offered = weights.map(() => 1), own = {}, observed = {} }: CategoricalOptions = {},
): Distribution {
  return (site) => {
    const { name, axis } = site;
    const isDrawn = withExceptions(site, 1, own, () => 0);
    const logOffered = offered.every((each) => each === 1)
      ? 0
      : log(add(...weights.map((weight, value) => multiply(offered[value], weight))));
    const logChances = weights.map((weight, value) =>
      add(
        multiply(isDrawn, subtract(log(weight), logOffered)),
        withExceptions(site, 0, own, (chances) => Math.max(IMPOSSIBLE, Math.log(chances[value]))),
        withExceptions(site, 0, observed, (seen) => (seen === value ? 0 : IMPOSSIBLE)),
        choose(offered[value], 0, IMPOSSIBLE),
      ),
    );
    const variable = field(axis);
    const logPrior = pick(variable, logChances);
    const chances = weights.map(() => field(axis));
    const prior = { logPrior, reportedLogPrior: logPrior, weights, offered, isDrawn };
    site.discretes.push({ name, axis, field: variable, chances, ...prior });
    return variable;
  };
}
