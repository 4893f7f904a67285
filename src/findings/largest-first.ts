/**
 * Chains number their classes after the pivot, and checkpoints keep that. Outputs number them
 * by size, which is known only once the run has ended.
 */
import { mean } from '../math/vectors.js';
import {
  bundleCount,
  createDrawBlock,
  endToEnd,
  runStart,
  type DrawBlock,
} from '../models/draws.js';
import {
  fewReals,
  variableNamed,
  type Arrangement,
  type Model,
  type Variable,
} from '../models/model.js';
import type { RunState } from '../sampling/run-state.js';
import { Sample } from '../sampling/sample.js';
import { drawsOf } from '../sampling/short-run.js';

/** `null` if the classes are in order already, as groups always are. */
export function largestFirst(model: Model, state: RunState): Arrangement | null {
  const { classes, grades } = model.posterior.graph;
  if ((classes ?? grades) === null) return null;
  const share = variableNamed(model.reals, 'share');
  const [axis] = share.by ?? [];
  const sizes = classes
    ? memberShares(model, state, axis)
    : drawsOf(model, state.sample.blocks, share.name).map(mean);
  const order = [...sizes.keys()].sort((first, second) => sizes[second] - sizes[first]);
  return order.every((each, place) => each === place) ? null : { axis, order };
}

export function arranged(
  model: Model,
  state: RunState,
  arrangement?: Arrangement | null,
): RunState {
  if (!arrangement) return state;
  const { axis, order } = arrangement;
  const { sample, warmupDraws } = state;
  const { running, few, chains } = sample;
  const table = <Values extends Float32Array | Float64Array>(
    values: Values,
    variables: readonly Variable[],
  ): Values => {
    const target = values.slice() as Values;
    moveClasses(values, target, variables, axis, order, (scalar) => scalar * chains);
    return target;
  };
  const blocks = (all: readonly DrawBlock[], layout: Layout = model): DrawBlock[] =>
    all.map((block) => reorderBlock(layout, block, axis, order));
  const ofFew = { reals: endToEnd(fewReals(model)), categories: [] };
  return {
    ...state,
    sample: {
      ...sample,
      blocks: blocks(sample.blocks),
      few: few && { ...few, blocks: blocks(few.blocks, ofFew) },
      probabilitySums: table(sample.probabilitySums, model.probabilities),
      running: running && {
        ...running,
        stretches: running.stretches.map((stretch) => ({
          ...stretch,
          means: table(stretch.means, model.reals),
          squares: table(stretch.squares, model.reals),
        })),
      },
    },
    warmupDraws: warmupDraws && { ...warmupDraws, blocks: blocks(warmupDraws.blocks) },
  };
}

function memberShares(model: Model, { sample }: RunState, axis: string): number[] {
  const probabilities = new Sample(sample).probabilities();
  const { length } = model.data.respondents;
  return model.probabilities
    .filter(({ over, by }) => over === 'respondents' && by?.[0] === axis)
    .flatMap(({ offset, size }) =>
      Array.from({ length: size / length }, (_, each) =>
        mean(probabilities.subarray(offset + each * length, offset + (each + 1) * length)),
      ),
    );
}

type Layout = Pick<Model, 'reals' | 'categories'>;

function reorderBlock(
  model: Layout,
  block: DrawBlock,
  axis: string,
  order: readonly number[],
): DrawBlock {
  const copy = createDrawBlock(block.shape, block.chains, block.lanes, block.draws);
  copy.reals.set(block.reals);
  copy.categories.set(block.categories);
  const memberships = model.categories.filter(({ indexes }) => indexes === axis);
  const places = order.map((_, each) => order.indexOf(each));
  for (let bundle = 0; bundle < bundleCount(block); bundle++) {
    for (const kind of ['reals', 'categories'] as const)
      moveClasses(block[kind], copy[kind], model[kind], axis, order, (scalar) =>
        runStart(block, kind, bundle, scalar),
      );
    for (const { offset, size } of memberships) {
      const end = runStart(block, 'categories', bundle, offset + size);
      for (let at = runStart(block, 'categories', bundle, offset); at < end; at++)
        copy.categories[at] = places[block.categories[at]];
    }
  }
  return copy;
}

type Table = Uint8Array | Float32Array | Float64Array;

/** @param startOf Where a scalar's values begin. Those of consecutive scalars lie end to end. */
function moveClasses(
  source: Table,
  target: Table,
  variables: readonly Variable[],
  axis: string,
  order: readonly number[],
  startOf: (scalar: number) => number,
): void {
  for (const { by, offset, size } of variables) {
    if (by?.[0] !== axis) continue;
    const at = (each: number): number => startOf(offset + (each * size) / order.length);
    for (const [place, each] of order.entries())
      target.set(source.subarray(at(each), at(each + 1)), at(place));
  }
}
