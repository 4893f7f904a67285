/**
 * Chains number their cultures after the pivot, and checkpoints keep that. Outputs number them
 * by size, which is known only once the run has ended.
 */
import { bundleCount, createDrawBlock, runStart, type DrawBlock } from '../../models/draws.js';
import { cultureCount, variableNamed, type Model, type Variable } from '../../models/model.js';
import type { RunState } from '../../sampling/run-state.js';
import { Sample } from '../../sampling/sample.js';

/** The same state if its cultures are in order already, as groups always are. */
export function largestFirst(model: Model, state: RunState): RunState {
  if (model.posterior.graph.classes === null) return state;
  const probabilities = new Sample(state.sample).probabilities();
  const { offset } = variableNamed(model.probabilities, 'culture');
  const respondents = model.data.respondents.length;
  const sizes = Array.from({ length: cultureCount(model) }, (_, culture) => {
    const first = offset + culture * respondents;
    return probabilities.subarray(first, first + respondents).reduce((sum, each) => sum + each, 0);
  });
  const order = [...sizes.keys()].sort((first, second) => sizes[second] - sizes[first]);
  if (order.every((culture, place) => culture === place)) return state;

  const { sample, warmupDraws } = state;
  const { running, chains } = sample;
  const table = <Values extends Float32Array | Float64Array>(
    values: Values,
    variables: readonly Variable[],
  ): Values => {
    const target = values.slice() as Values;
    moveCultures(values, target, variables, order, (scalar) => scalar * chains);
    return target;
  };
  const blocks = (all: readonly DrawBlock[]): DrawBlock[] =>
    all.map((block) => reorderBlock(model, block, order));
  return {
    ...state,
    sample: {
      ...sample,
      blocks: blocks(sample.blocks),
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

function reorderBlock(model: Model, block: DrawBlock, order: readonly number[]): DrawBlock {
  const copy = createDrawBlock(block.shape, block.chains, block.lanes, block.draws);
  copy.reals.set(block.reals);
  copy.categories.set(block.categories);
  const { offset, size } = variableNamed(model.categories, 'culture');
  const places = order.map((_, culture) => order.indexOf(culture));
  for (let bundle = 0; bundle < bundleCount(block); bundle++) {
    for (const kind of ['reals', 'categories'] as const)
      moveCultures(block[kind], copy[kind], model[kind], order, (scalar) =>
        runStart(block, kind, bundle, scalar),
      );
    const end = runStart(block, 'categories', bundle, offset + size);
    for (let at = runStart(block, 'categories', bundle, offset); at < end; at++)
      copy.categories[at] = places[block.categories[at]];
  }
  return copy;
}

type Table = Uint8Array | Float32Array | Float64Array;

/** @param startOf Where a scalar's values begin. Those of consecutive scalars lie end to end. */
function moveCultures(
  source: Table,
  target: Table,
  variables: readonly Variable[],
  order: readonly number[],
  startOf: (scalar: number) => number,
): void {
  for (const { by, offset, size } of variables) {
    if (by?.[0] !== 'cultures') continue;
    const at = (culture: number): number => startOf(offset + (culture * size) / order.length);
    for (const [place, culture] of order.entries())
      target.set(source.subarray(at(culture), at(culture + 1)), at(place));
  }
}
