/** What sampling and diagnostics know of a model. */
import type { Responses } from '../data/responses.js';
import type { Random } from '../math/random.js';
import { fieldsOf, valueAt } from '../model/algebra.js';
import {
  hasPopulation,
  informationOf,
  isCountedShift,
  posteriorOf,
  type Block,
  type Posterior,
} from '../model/blocks.js';
import { GLOBAL, ITEMS, RESPONDENTS } from '../model/expression.js';
import type { Graph, Layout, Quantity, Real } from '../model/graph.js';
import { Kinds } from '../model/kinds.js';
import { parametersOf } from '../model/point.js';
import { lengthOf } from '../model/quantities.js';
import { drawStart } from '../model/start.js';
import { Statement } from '../model/statement.js';
import { countOperations } from '../model/sweep/cost.js';
import { planSweep, type SamplerName } from '../model/sweep/plan.js';
import type { Program } from '../model/sweep/program.js';
import { endToEnd, type DrawBlock, type DrawShape } from './draws.js';
import type { GcmConstraints } from './gcm/constraints.js';

/** A named run of the scalars in a draw, such as all abilities. */
export interface Variable extends Layout {
  readonly name: string;
  /** Whose ids name the scalars; `null` for a single number. */
  readonly over: 'respondents' | 'items' | null;
  readonly offset: number;
  readonly size: number;
}

/** The chains' own numbers for the places on an axis, in the order in which outputs list them. */
export interface Arrangement {
  readonly axis: string;
  readonly order: readonly number[];
}

/**
 * Units that are updated independently of each other, each by one Metropolis step on all its
 * coordinates at once. Coordinates are unconstrained (logits).
 */
export interface ProposalGroup {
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

/** What a model is made from, beside the responses. It is plain data, which a saved run holds. */
export interface Specification {
  readonly name: string;
  /** Absent when there are none. */
  readonly constraints?: GcmConstraints;
  /** Nobody stated the priors: they were fitted, since the base rate would have run away. */
  readonly isSteadied?: boolean;
  /** The base rate may have run away, though an answer is more likely rare. */
  readonly isDoubted?: boolean;
}

export interface Model {
  readonly name: string;
  readonly data: Responses;
  readonly posterior: Posterior;
  readonly sampler: SamplerName;
  readonly shape: DrawShape;
  /** The real scalars of a draw, in order, ending with `deviance` and `logPosterior`. */
  readonly reals: readonly Variable[];
  readonly parameters: ParameterCounts;
  /** The categorical scalars of a draw, in order. */
  readonly categories: readonly Variable[];
  /** The probabilities that are averaged over sweeps, in order. */
  readonly probabilities: readonly Variable[];
  readonly groups: readonly ProposalGroup[];
  /** For each kind of Metropolis move, how many proposals a sweep makes. */
  readonly proposalsPerSweep: Readonly<Record<string, number>>;
  /** The sweep, which is planned when it is first wanted. */
  program(): Program;
  /** The arithmetic in one chain's sweep. */
  operations(): number;
  /** A dispersed starting point. */
  drawStart(random: Random): Position;
  /** Rewrites new draws as equivalent ones, such as by a rotation, before anything else reads them. */
  readonly align?: (block: DrawBlock) => void;
}

/** All of it follows from the statement. */
export function createModel(
  name: string,
  data: Responses,
  sampler: SamplerName,
  state: (statement: Statement) => void,
): Model {
  const graph = Statement.trace(data, state);
  const posterior = posteriorOf(graph, new Kinds(graph, data));
  const { kept } = graph;
  const fit = ['deviance', 'logPosterior'].map((name): Quantity => ({
    name,
    axis: GLOBAL,
    values: [0],
  }));
  const [reals, categories, probabilities] = [
    [...kept.reals, ...fit],
    kept.categories,
    kept.probabilities,
  ].map((quantities) => layOut(graph, quantities));
  const sizeOf = (variables: readonly Variable[]): number =>
    variables.reduce((sum, { size }) => sum + size, 0);
  const tuned = posterior.blocks.filter((block) => block.reals.length > 0);
  // The paper's sampler proposes each real alone.
  const proposalsOn = (side: number): number =>
    tuned
      .filter((block) => block.side === side)
      .flatMap((block) =>
        sampler === 'adaptive' ? [block.reals] : block.reals.map((real) => [real]),
      )
      .reduce((sum, own) => sum + countFree(graph.units[side], own), 0);
  let counts: ParameterCounts | undefined;
  let planned: Program | undefined;
  const program = (): Program => (planned ??= planSweep(posterior, sampler));
  return {
    name,
    data,
    posterior,
    sampler,
    shape: {
      reals: sizeOf(reals),
      categories: sizeOf(categories),
      probabilities: sizeOf(probabilities),
    },
    reals,
    categories,
    probabilities,
    get parameters() {
      return (counts ??= countParameters(graph));
    },
    groups: tuned.map((block) => proposalGroup(posterior, block)),
    proposalsPerSweep: {
      respondents: proposalsOn(RESPONDENTS),
      items: proposalsOn(ITEMS),
      shift:
        sampler === 'adaptive'
          ? graph.shifts.filter(isCountedShift).reduce((sum, { count }) => sum + count, 0)
          : 0,
    },
    program,
    operations: () => countOperations(program()),
    drawStart: (random) => drawStart(posterior, random),
  };
}

/** Lays quantities end to end. */
function layOut({ units }: Graph, quantities: readonly Quantity[]): Variable[] {
  return endToEnd(
    quantities.map(({ axis, values, ...rest }) => ({
      ...rest,
      over: ([null, 'respondents', 'items'] as const)[axis],
      size: values.length * units[axis],
      offset: 0,
    })),
  );
}

/** The units at which any of some reals is free. */
function countFree(units: number, reals: readonly Real[]): number {
  if (reals.some(({ isFree }) => isFree === 1)) return units;
  let count = 0;
  for (let unit = 0; unit < units; unit++)
    count += Number(reals.some(({ isFree }) => valueAt(isFree, unit) === 1));
  return count;
}

function countParameters(graph: Graph): ParameterCounts {
  const { units, reals, kept } = graph;
  let [free, fixed] = [0, 0];
  for (const { axis, values } of parametersOf({ ...graph, kept: { ...kept, categories: [] } })) {
    for (const fields of values.map(fieldsOf)) {
      const own = countFree(
        units[axis],
        reals.filter(({ field }) => fields.has(field)),
      );
      free += own;
      fixed += units[axis] - own;
    }
  }
  return { free, fixed };
}

function proposalGroup(posterior: Posterior, { side, reals }: Block): ProposalGroup {
  const information = reals.map((real) => informationOf(posterior, real));
  return {
    units: posterior.graph.units[side],
    dimensions: reals.length,
    roughSpread(unit, dimension) {
      const real = reals[dimension];
      // Such proposals are stretched by the rough spread at the population's current scale.
      if (hasPopulation(real)) return 1;
      if (valueAt(real.isFree, unit) === 0) return 0;
      return 1 / Math.sqrt(valueAt(real.precision, unit) + valueAt(information[dimension], unit));
    },
  };
}

/** The global reals, and those of the side that has fewer units. Each of these has the most responses. */
export function fewReals({ data, reals }: Model): Variable[] {
  const many = data.respondents.length > data.items.length ? 'respondents' : 'items';
  return reals.filter(({ over }) => over !== many);
}

/** Each has its own key, if the model has keys. */
export function cultureCount({ posterior }: Model): number {
  return posterior.graph.scoring.classes;
}

/** The probabilities of the key, which come before all others; `null` if the model has none. */
export function keyOf({ probabilities }: Model): Variable | null {
  return probabilities.at(0)?.name === 'key' ? probabilities[0] : null;
}

/** A variable's axes, outermost first. One that is only counted has no ids. */
export function axesOf(
  { data, posterior }: Model,
  { by = [], over }: Variable,
): { axis: string; length: number; ids?: readonly string[] }[] {
  const axes = by.map((axis) => [axis, posterior.graph.axes[axis]] as const);
  return [...axes, ...(over ? [[over, data[over]] as const] : [])].map(([axis, ids]) => ({
    axis,
    length: lengthOf(ids),
    ...(typeof ids !== 'number' && { ids }),
  }));
}

export function variableNamed(variables: readonly Variable[], name: string): Variable {
  const variable = variables.find((candidate) => candidate.name === name);
  if (variable === undefined) throw new Error(`The model has no variable named ${name}.`);
  return variable;
}
