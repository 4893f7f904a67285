/** What every distribution does: it declares the coordinates of a variable, and gives its value in terms of them. */
import { InputError } from '../../platform/errors.js';
import { fieldsOf, substitution } from '../algebra.js';
import { add, choose, data, type Axis, type Expression, type Node } from '../expression.js';
import { LOGIT_BOUND, type Discrete, type Real, type Simplex } from '../graph.js';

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

/** By a respondent's or an item's index. */
export type ByUnit<Value> = Readonly<Partial<Record<number, Value>>>;

export function declare(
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

export function requirePositive({ name }: Site, parameters: Record<string, Expression>): void {
  for (const [parameter, value] of Object.entries(parameters)) {
    if (typeof value === 'number' && !(value > 0 && value < Infinity))
      throw new InputError(`The prior of ${name} needs a positive ${parameter}, not ${value}.`);
  }
}

/** A density's constant is left out, unless it changes with another variable. */
export function unlessConstant(term: Expression): Expression {
  return fieldsOf(term).size > 0 ? term : 0;
}

/** One value, but at the units that have an exception. */
export function withExceptions<Value>(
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
