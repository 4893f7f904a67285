/**
 * `condorcet-mcmc/model`: all that a user's model is written with. Every name here is a promise.
 *
 * These functions compute nothing. Each notes its own call, and `definitions/user` makes a statement
 * of the notes. So a model that was written against one copy of the package runs in any other.
 */

/** A noted call. `Result` is what it stands for. */
interface Term<Result> {
  readonly call: string;
  readonly args: readonly unknown[];
  /** Only for the types. */
  readonly result?: Result;
}

/** A number, a variable, or arithmetic on those. JavaScript's operators do not work on it. */
export type Value = number | Term<'value'>;

/** The distribution of one value, or of a list of them. */
export type Distribution<Of extends Value | Value[] = Value> = Term<{ readonly of: Of }>;

/** A list's further axes, outermost first: `labels`, or any that `axis` named. */
export interface Layout {
  readonly by?: readonly string[];
}

type Declare = <Of extends Value | Value[]>(
  name: string,
  prior: Distribution<Of>,
  layout?: Layout,
) => Of;

/** What a model's function is given. */
export interface Statement {
  /** The ids and labels of the responses, in the order in which they are counted. No, then Yes. */
  readonly respondents: readonly string[];
  readonly items: readonly string[];
  readonly labels: readonly string[];

  /** Declares a variable. The result has it as `parameters.NAME`. */
  readonly global: Declare;
  /** Declares one for each respondent: `respondents[].NAME`. */
  readonly respondent: Declare;
  /** Declares one for each item: `items[].NAME`. A discrete one named `key` is the answer key. */
  readonly item: Declare;
  /** Known numbers, such as a covariate. */
  byRespondent(numbers: readonly number[]): Value;
  byItem(numbers: readonly number[]): Value;
  /** Names an axis for layouts, by its length or its ids. */
  axis(name: string, ids: number | readonly string[]): void;

  /** The distribution of a response; or the chance of each label, counted from 0. */
  response(outcome: Distribution | ((label: number) => Value)): void;
  /** The same for labels in order. Items may differ in their `count` of levels. */
  levels(chanceOf: (level: number, count: number) => Value): void;
  /** Adds to the result a quantity that follows from the variables. */
  derive(name: string, value: Value | readonly Value[], layout?: Layout): void;

  /** No chance changes when one number is added to all of these, or to their logits or logarithms. */
  shift(variables: readonly Value[]): void;
  /** Nor when each is multiplied by one number to its own power. */
  stretch(powers: readonly (readonly [variable: Value, power: number])[]): void;
  /** The posterior is the same when these all change sign. Draws take the sign that makes `positive` so. */
  sign(variables: readonly Value[], positive: Value): void;
  /** Marginal maximum likelihood keeps the priors of these, without which it may have no finite maximum. */
  regularize(variables: readonly Value[]): void;
  /** The classes of `membership` can swap names. `owned` lists each one's variables. */
  exchangeable(membership: Value, owned: readonly (readonly Value[])[]): void;
}

export interface ModelOptions {
  /** Default: `binary`. */
  readonly responses?: 'binary' | 'labels' | 'levels' | 'numbers';
  /** A `consensus` model infers what is right. Default: `test`, whose responses come scored. */
  readonly kind?: 'consensus' | 'test';
}

/** What `fit`, `simulate`, `compare` and `bench` take as a `model`. */
export interface UserModel extends ModelOptions {
  readonly name: string;
  readonly state: (model: Statement) => void;
}

export function model(name: string, options: ModelOptions, state: UserModel['state']): UserModel {
  return { ...options, name, state };
}

/** @internal It marks a term, whichever copy of the package made it. */
export const TERM = Symbol.for('condorcet.term');

/** @internal */
export class Call {
  readonly [TERM] = true;

  /** @param variable The one that it is a value of. */
  constructor(
    readonly call: string,
    readonly args: readonly unknown[],
    readonly variable?: string,
  ) {}

  /** Every JavaScript operator but `===` comes here, and so does `Math`. */
  [Symbol.toPrimitive](): never {
    const names = variablesIn(this);
    throw new TypeError(
      `JavaScript's own arithmetic was used on ${names.join(' and ') || `the result of ${this.call}`}. ` +
        'Use add, subtract, multiply, divide, less, exp and the like, from condorcet-mcmc/model.',
    );
  }
}

function variablesIn(term: Call): string[] {
  const [names, seen] = [new Set<string>(), new Set<unknown>([term])];
  for (const each of seen) {
    const { variable, args = [] } = (each ?? {}) as Partial<Call>;
    if (variable !== undefined) names.add(variable);
    else for (const argument of args.flat()) seen.add(argument);
  }
  return [...names];
}

function noted(call: string): (...args: readonly unknown[]) => never {
  return (...args) => new Call(call, args) as never;
}

type Unary = (value: Value) => Value;
type Binary = (left: Value, right: Value) => Value;

export const add: (...terms: Value[]) => Value = noted('add');
export const multiply: (...factors: Value[]) => Value = noted('multiply');
export const subtract: Binary = noted('subtract');
export const divide: Binary = noted('divide');
export const min: Binary = noted('min');
export const max: Binary = noted('max');
export const negate: Unary = noted('negate');
export const square: Unary = noted('square');
export const sqrt: Unary = noted('sqrt');
export const abs: Unary = noted('abs');
export const exp: Unary = noted('exp');
export const log: Unary = noted('log');
/** 1 / (1 + e⁻ˣ) */
export const sigmoid: Unary = noted('sigmoid');
/** p / (1 − p) */
export const odds: Unary = noted('odds');
/** Φ */
export const normalCdf: Unary = noted('normalCdf');
/** Φ(upper) − Φ(lower), precise in both tails. */
export const normalBetween: (lower: Value, upper: Value) => Value = noted('normalBetween');
export const dot: (left: readonly Value[], right: readonly Value[]) => Value = noted('dot');

/** A condition is 1 or 0, so `multiply` is "and". */
export const less: Binary = noted('less');
export const equal: Binary = noted('equal');
export const choose: (condition: Value, ifSo: Value, ifNot: Value) => Value = noted('choose');
/** The option at `index`, counted from 0. */
export const pick: (index: Value, options: readonly Value[]) => Value = noted('pick');

export const normal: (mean: Value, sd: Value) => Distribution = noted('normal');
/** Its logarithm is `normal` with these arguments. */
export const logNormal: (mean: Value, sd: Value) => Distribution = noted('logNormal');
export const halfNormal: (scale: Value) => Distribution = noted('halfNormal');
export const gamma: (shape: Value, rate: Value) => Distribution = noted('gamma');
export const beta: (alpha: Value, beta: Value) => Distribution = noted('beta');
/** 1 with this chance, and else 0. */
export const bernoulli: (chance: Value) => Distribution = noted('bernoulli');
/** A whole number from 0, with chances in proportion to the weights. */
export const categorical: (weights: readonly Value[]) => Distribution = noted('categorical');
/** Chances that add up to 1. */
export const dirichlet: (shapes: readonly Value[]) => Distribution<Value[]> = noted('dirichlet');
/** Values that rise: the first, and then a positive gap to each of the others. */
export const ordered: (
  length: number,
  first: Distribution,
  gap: Distribution,
) => Distribution<Value[]> = noted('ordered');
/** Values with a prior each, which may use those before it. */
export const vector: (
  length: number,
  priorOf: (index: number, earlier: readonly Value[]) => Distribution,
) => Distribution<Value[]> = noted('vector');
