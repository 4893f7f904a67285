/** Distributions. Each declares the coordinates of a variable, and gives its value in terms of them. */
import { logit } from '../math/special.js';
import { InputError } from '../platform/errors.js';
import { fieldsOf, substitution } from './algebra.js';
import {
  abs,
  add,
  bothChances,
  choose,
  data,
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
  pick,
  sigmoid,
  square,
  subtract,
  uniform,
  type Axis,
  type Expression,
  type Node,
} from './expression.js';
import { asinh, logGamma, logNormalCdf, sinh } from './functions.js';
import { IMPOSSIBLE, LOGIT_BOUND, type Discrete, type Real, type Simplex } from './graph.js';
import { splitLabels } from './splits.js';
import { NEAR_START } from './start.js';

/** Where a variable is being declared. */
export interface Site {
  readonly name: string;
  readonly axis: Axis;
  readonly units: number;
  /** Of a normal variable. */
  readonly bound: number;
  readonly reals: Real[];
  readonly discretes: Discrete[];
  readonly simplexes: Simplex[];
}

export interface Distribution<Value = Expression> {
  declare(site: Site): Value;
}

/** A distribution that responses can have, if they are labels. */
export interface OverLabels {
  readonly chances: readonly Expression[];
}

/** The same, if they are numbers. */
export interface OverNumbers {
  logDensity(value: Expression): Expression;
  /** A response, from standard normal noise. */
  draw(noise: Expression): Expression;
}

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

/** A draw holds a discrete variable in a byte. */
const MOST_VALUES = 256;

function declare(
  site: Site,
  coordinate: Node,
  rest: Pick<Real, 'law' | 'logPrior' | 'reportedLogPrior'> & Partial<Real>,
): Real {
  const { name, axis, reals, discretes } = site;
  const typical = (value: Expression): Expression =>
    typeof value === 'number'
      ? value
      : substitution(
          new Map([
            ...reals.map(({ field, centre }) => [field, centre] as const),
            ...discretes.map(({ field }) => [field, 0] as const),
          ]),
        )(value);
  const [centre, precision] = [rest.centre ?? 0, rest.precision ?? 1].map(typical);
  const defaults = { bound: LOGIT_BOUND, isFree: 1 };
  const real = { name, axis, field: coordinate, ...defaults, ...rest, centre, precision };
  reals.push(real);
  return real;
}

function requirePositive({ name }: Site, parameters: Record<string, Expression>): void {
  for (const [parameter, value] of Object.entries(parameters)) {
    if (typeof value === 'number' && !(value > 0 && value < Infinity))
      throw new InputError(`The prior of ${name} needs a positive ${parameter}, not ${value}.`);
  }
}

/** A density's constant is left out, unless it changes with another variable. */
function unlessConstant(term: Expression): Expression {
  return fieldsOf(term).size > 0 ? term : 0;
}

/** One value, but at the units that have an exception. */
function withExceptions<Value>(
  { axis, units }: Site,
  usual: Expression,
  exceptions: ByUnit<Value>,
  valueOf: (exception: Value) => number,
): Expression {
  const table = (filling: number, of: typeof valueOf): Expression => {
    const values = new Float64Array(units).fill(filling);
    for (const [unit, each] of Object.entries(exceptions)) values[Number(unit)] = of(each as Value);
    return data(axis, values);
  };
  if (Object.keys(exceptions).length === 0) return usual;
  if (typeof usual === 'number') return table(usual, valueOf);
  const isException = table(0, () => 1);
  return choose(isException, table(0, valueOf), usual);
}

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

/** @param priorOf It may use the values before its own. */
export function vector(
  length: number,
  priorOf: (index: number, earlier: readonly Expression[]) => Distribution,
): Distribution<Expression[]> {
  return {
    declare(site) {
      const values: Expression[] = [];
      while (values.length < length) values.push(priorOf(values.length, [...values]).declare(site));
      return values;
    },
  };
}

/** Values that rise: the first, and then a positive gap to each of the others. */
export function ordered(
  length: number,
  first: Distribution,
  gapTo: (index: number) => Distribution,
): Distribution<Expression[]> {
  return vector(length, (index, earlier) =>
    index === 0
      ? first
      : { declare: (site) => add(earlier[index - 1], gapTo(index).declare(site)) },
  );
}

export interface CategoricalOptions {
  /** For each value, data: whether a unit can have it. The chances are scaled to those that it can. */
  readonly offered?: readonly Expression[];
  /** Chances in place of the common ones. */
  readonly own?: ByUnit<readonly number[]>;
  /** Values that were drawn at the common chances, and then seen. */
  readonly observed?: ByUnit<number>;
  /** How many values it may have, where no draw keeps it as it is. */
  readonly most?: number;
}

/** A whole number from 0, with chances in proportion to the weights. */
export function categorical(
  weights: readonly Expression[],
  {
    offered = weights.map(() => 1),
    own = {},
    observed = {},
    most = MOST_VALUES,
  }: CategoricalOptions = {},
): Distribution & OverLabels {
  const areGiven = (chances: readonly Expression[]): boolean =>
    weights.every((weight, value) => offered[value] === 1 && weight === chances[value]);
  const isBinary = weights.length === 2 && areGiven(bothChances(weights[1]));
  const sum = isBinary ? 1 : add(...weights.map((each, value) => multiply(offered[value], each)));
  return {
    chances: weights.map((weight) => divide(weight, sum)),
    declare(site) {
      const { name, axis, simplexes } = site;
      if (weights.length > most)
        throw new InputError(`${name} has ${weights.length} values; the most is ${most}.`);
      const isDrawn = withExceptions(site, 1, own, () => 0);
      const logSum = simplexes.some(({ chances }) => areGiven(chances)) ? 0 : log(sum);
      const logOf = (chance: number): number => Math.max(IMPOSSIBLE, Math.log(chance));
      const logChances = weights.map((weight, value) =>
        add(
          multiply(isDrawn, weight === 0 ? IMPOSSIBLE : subtract(log(weight), logSum)),
          withExceptions(site, 0, own, (chances) => logOf(chances[value])),
          withExceptions(site, 0, observed, (seen) => logOf(Number(seen === value))),
          choose(offered[value], 0, IMPOSSIBLE),
        ),
      );
      const variable = field(axis);
      const logPrior = pick(variable, logChances);
      const chances = weights.map(() => field(axis));
      const prior = { logPrior, reportedLogPrior: logPrior, weights, offered, isDrawn };
      site.discretes.push({ name, axis, field: variable, chances, ...prior });
      return variable;
    },
  };
}

/** 1 with this chance, and else 0. */
export function bernoulli(
  chance: Expression,
  options?: CategoricalOptions,
): Distribution & OverLabels {
  return categorical(bothChances(chance), options);
}

/** The same, at the log odds that some terms add up to. Their exponentials are often at hand. */
export function logistic(...terms: Expression[]): Distribution {
  const odds = multiply(...terms.map(exp));
  // Weights need not add up to 1, and these take no division.
  return {
    declare(site) {
      const variable = categorical([1, odds]).declare(site);
      const logPrior = subtract(multiply(variable, add(...terms)), log(add(1, odds)));
      const declared = site.discretes.pop() as Discrete;
      site.discretes.push({ ...declared, logPrior, reportedLogPrior: logPrior });
      return variable;
    },
  };
}

/**
 * A few values of 0 or 1 that are summed out and drawn together.
 *
 * @param weights For each pattern, whose lowest bit is the first value.
 */
export function patterns(weights: readonly Expression[]): Distribution<Expression[]> {
  return {
    declare(site) {
      const length = Math.log2(weights.length);
      if (!Number.isInteger(length))
        throw new InputError(`${site.name} needs a weight for each pattern: 2, 4, 8 or more.`);
      const pattern = categorical(weights).declare(site);
      const bitsAt = (place: number): number[] => weights.map((_, each) => (each >> place) & 1);
      return Array.from({ length }, (_, place) => pick(pattern, bitsAt(place)));
    },
  };
}
