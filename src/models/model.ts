/** What sampling and diagnostics know of a model. */
import type { Responses } from '../data/responses.js';
import type { Random } from '../math/random.js';
import type { DrawBlock, DrawShape } from './draws.js';

export type Axis = 'cultures' | 'labels' | 'respondents' | 'items';

/** A named run of the scalars in a draw, such as all abilities. */
export interface Variable {
  readonly name: string;
  /** Whose ids name the scalars; `null` for a single number. */
  readonly over: 'respondents' | 'items' | null;
  /** Further axes, outermost first, each outside `over`. */
  readonly by?: readonly ('cultures' | 'labels')[];
  /** Of a category whose values are places on an axis. */
  readonly indexes?: Axis;
  readonly offset: number;
  readonly size: number;
}

/**
 * Units that are updated independently of each other, each by one Metropolis step on all its
 * coordinates at once. Coordinates are unconstrained (logits).
 */
export interface ProposalGroup {
  readonly name: string;
  readonly units: number;
  readonly dimensions: number;
  /** A rough posterior standard deviation, from which tuning starts; 0 if it is fixed. */
  roughSpread(unit: number, dimension: number): number;
}

/** A point in a model's coordinates: for each proposal group, `[dimension][unit]`; then any others. */
export type Position = readonly Float32Array[];

/** How many of a draw's real parameters are sampled, and how many are constants. */
export interface ParameterCounts {
  readonly free: number;
  readonly fixed: number;
}

export interface Model {
  readonly name: string;
  readonly data: Responses;
  readonly shape: DrawShape;
  /** The real scalars of a draw, in order, ending with `deviance` and `logPosterior`. */
  readonly reals: readonly Variable[];
  readonly parameters: ParameterCounts;
  /** The categorical scalars of a draw, in order. */
  readonly categories: readonly Variable[];
  readonly groups: readonly ProposalGroup[];
  /** For each kind of Metropolis move, how many proposals a sweep makes. */
  readonly proposalsPerSweep: Readonly<Record<string, number>>;
  /** Roughly the work in a sweep, beside the yes/no model's on the same responses. */
  readonly relativeCost: number;
  /** A dispersed starting point. */
  drawStart(random: Random): Position;
  /** Fills in the scalars that follow from the others, which engines leave unwritten. */
  derive(block: DrawBlock): void;
}

/** Lays variables end to end. */
export function layOut(variables: readonly Omit<Variable, 'offset'>[]): Variable[] {
  let end = 0;
  return variables.map((variable) => {
    end += variable.size;
    return { ...variable, offset: end - variable.size };
  });
}

/** Each has its own key. */
export function cultureCount({ categories, data }: Model): number {
  return variableNamed(categories, 'key').size / data.items.length;
}

/** A variable's axes, outermost first. */
export function axesOf(
  model: Model,
  { by = [], over }: Variable,
): { axis: Axis; length: number }[] {
  return [...by, ...(over ? [over] : [])].map((axis) => ({
    axis,
    length: axis === 'cultures' ? cultureCount(model) : model.data[axis].length,
  }));
}

export function variableNamed(variables: readonly Variable[], name: string): Variable {
  const variable = variables.find((candidate) => candidate.name === name);
  if (variable === undefined) throw new Error(`The model has no variable named ${name}.`);
  return variable;
}
