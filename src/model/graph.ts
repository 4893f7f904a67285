/** What a statement leaves behind: a model as plain data. docs/internals/statements.md explains it. */
import type { Axis, Expression, Node } from './expression.js';

/** A real coordinate stays within this of 0, which keeps a product of two odds inside float32. */
export const LOGIT_BOUND = 20;

/** Where responses are numbers, a normal variable may be in their units. Its square still fits float32. */
export const NUMBER_BOUND = 1e15;

/** The largest float32 under 1. */
export const LARGEST_PROBABILITY = 1 - 2 ** -24;

/** The logarithm of a chance of 0. Unlike −∞, it can be subtracted, and multiplied by 0. */
export const IMPOSSIBLE = -1e30;

interface Unknown {
  /** For messages. The coordinates of a vector share it. */
  readonly name: string;
  /** It holds the variable, for each unit of its axis. */
  readonly field: Node;
  readonly axis: Axis;
  /** The log density of the field, with its Jacobian, up to a constant. */
  readonly logPrior: Expression;
  /** Its term in a draw's `logPosterior`, on the scale that the variable is read on. */
  readonly reportedLogPrior: Expression;
}

/** The distribution of a coordinate, by which to draw it. */
export interface Law {
  readonly family: 'logitBeta' | 'wideBeta' | 'logGamma' | 'logHalfNormal' | 'normal';
  readonly parameters: readonly Expression[];
}

/** One unconstrained coordinate, such as a probability's logit. */
export interface Real extends Unknown {
  readonly law: Law;
  /** A proposal further than this from 0 is rejected, never clamped. */
  readonly bound: number;
  /** Data: 0 for a unit that stays at its `centre`. */
  readonly isFree: Expression;
  /** Data: roughly the prior's centre and precision. They place the starts and the first steps. */
  readonly centre: Expression;
  readonly precision: Expression;
  /** Where the prior is normal. */
  readonly normal?: { readonly location: Expression; readonly scale: Expression };
  /** Whether the responses say so much of each unit that its own steps are enough. */
  readonly isPinned?: boolean;
  /** For a prior with modes far apart: one like it that is cheap to draw from, up to a constant. */
  readonly roughPrior?: { readonly logDensity: Expression; readonly draw: () => Expression };
  /** Units whose values must descend. */
  readonly order?: readonly number[];
}

export interface Discrete extends Unknown {
  /** For each value, a field for its conditional probability when the variable was last drawn. */
  readonly chances: readonly Node[];
  /** Where `isDrawn`, the prior is in proportion to `weights`, among the values that are `offered`. */
  readonly weights: readonly Expression[];
  readonly offered: readonly Expression[];
  readonly isDrawn: Expression;
}

/** Global chances under a Beta or Dirichlet prior. */
export interface Simplex {
  readonly chances: readonly Expression[];
  readonly shapes: readonly number[];
  /** One logit, or a logarithm for each chance. */
  readonly reals: readonly Real[];
  /** Sets of values, such that no unit is offered values of two. */
  readonly linked: readonly (readonly number[])[];
}

/** A Metropolis step of many units at once, along a ridge that single units cross slowly. */
export interface Move {
  /** The field that stands for the step's size. */
  readonly step: Node;
  /** The opposite step must undo them. */
  readonly changes: ReadonlyMap<Node, Expression>;
  readonly logJacobian: Expression;
  /** Whether it changes the likelihood. If not, it needs no pass over the responses. */
  readonly isFelt: boolean;
}

/** Given the other side, a coordinate is about `centre` + `stretch` × something that hardly depends on that side. */
export interface Frame {
  readonly centre: Expression;
  readonly stretch: Expression;
}

/** Coordinates that can all change sign. A draw has the sign at which `orientation` is positive. */
export interface Sign {
  readonly fields: readonly Node[];
  readonly orientation: Expression;
}

/** Sets of units, such that nothing in the posterior joins two, and each can have a verdict of its own. */
export interface Parts {
  readonly count: number;
  /** For some fields, the set that each unit is in. */
  readonly of: ReadonlyMap<Node, Expression>;
}

/** A respondent's discrete variable whose values are classes that can swap names. */
export interface Classes {
  readonly membership: Discrete;
  /** For each class, the fields that belong to it, in the same order. */
  readonly fields: readonly (readonly Node[])[];
  /** `[class][respondent]`: a guess at the chance of belonging. Chains start near it, and take its names. */
  readonly pivot: readonly number[];
  /** It may change too, for someone who is alone in a class. */
  readonly skill: Real | null;
}

/** Classes that can swap names, and that each respondent belongs to in part. */
export interface Grades {
  /** For each class, how far a respondent belongs to it. */
  readonly weights: readonly Expression[];
  /** The quantities that are laid out by this axis first belong to the classes. */
  readonly axis: string;
  /** As that of `Classes`, or empty. */
  readonly pivot: readonly number[];
}

/** What the checks hold a response against. */
export interface Scoring {
  /** The label that is right for a respondent on an item. */
  readonly answer: Expression;
  /** The chance that they know it, and need not guess. */
  readonly knowing: Expression;
  /** It ranks the respondents. */
  readonly skill: Expression;
  /** A respondent's class, from 0: a discrete variable, or data. Items are checked in each. */
  readonly membership: Expression;
  readonly classes: number;
}

/** How a quantity's values are laid out, beside its axis. */
export interface Layout {
  /** Further axes, outermost first: `labels`, or any that the model names. */
  readonly by?: readonly string[];
  /** Of a category whose values are places on an axis. */
  readonly indexes?: string;
}

/** Something that a run keeps. With no values it is absent, but still has its name. */
export interface Quantity extends Layout {
  readonly name: string;
  readonly axis: Axis;
  readonly values: readonly Expression[];
  /** It follows from the other quantities, and so is no parameter. */
  readonly isDerived?: boolean;
}

export interface Graph {
  /** How many units each axis has. */
  readonly units: readonly [1, number, number];
  readonly reals: readonly Real[];
  readonly discretes: readonly Discrete[];
  readonly simplexes: readonly Simplex[];
  /** The chance of each label; or just the density of a number. */
  readonly response: readonly Expression[];
  /** Of numbers: a response, if standard normal noise stands in for the `number`. */
  readonly draw: Expression | null;
  /** The likelihood stays the same when one number is added to all of a part's coordinates. */
  readonly shifts: readonly Parts[];
  readonly moves: readonly Move[];
  readonly frames: ReadonlyMap<Node, Frame>;
  readonly signs: readonly Sign[];
  readonly classes: Classes | null;
  readonly grades: Grades | null;
  /** Each gives some fields' values, as data, for a start to lie near. */
  readonly guesses: readonly ReadonlyMap<Node, Expression>[];
  /** Fields whose priors count in marginal maximum likelihood too. */
  readonly regularized: readonly Node[];
  /** The items whose maximum is known to lie at infinity. It keeps a weak prior on those. */
  readonly unbounded: ReadonlySet<number>;
  readonly scoring: Scoring;
  /** Those that layouts name, each with its ids or its length. */
  readonly axes: Readonly<Record<string, number | readonly string[]>>;
  /** Draws hold the first two, and the last are averaged over sweeps. */
  readonly kept: Readonly<Record<'reals' | 'categories' | 'probabilities', readonly Quantity[]>>;
}
