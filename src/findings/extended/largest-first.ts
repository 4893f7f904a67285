/**
 * Chains number their cultures after the pivot, and checkpoints keep that. Outputs number them
 * by size, which is known only once the run has ended.
 */
import { bundleCount, createDrawBlock, runStart, type DrawBlock } from '../../models/draws.js';
import type { ExtendedModel } from '../../models/extended/model.js';
import { variableNamed, type Variable } from '../../models/model.js';
import type { RunState } from '../../sampling/run-state.js';
import { Sample } from '../../sampling/sample.js';

/** For each culture, the number of its members that the posterior expects. */
export function expectedMembers(model: ExtendedModel, probabilities: Float64Array): number[] {
  const { data, knownCultures, specification } = model;
  const { offset } = variableNamed(model.probabilities, 'culture');
  const respondents = data.respondents.length;
  return Array.from({ length: specification.cultures }, (_, culture) => {
    if (knownCultures) return knownCultures.filter((own) => own === culture).length;
    const first = offset + culture * respondents;
    return probabilities.subarray(first, first + respondents).reduce((sum, each) => sum + each, 0);
  });
}

/** The same state if its cultures are in order already, as groups always are. */
export function largestFirst(model: ExtendedModel, state: RunState): RunState {
  if (model.pivot === null) return state;
  const sizes = expectedMembers(model, new Sample(state.sample).probabilities());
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

function reorderBlock(model: ExtendedModel, block: DrawBlock, order: readonly number[]): DrawBlock {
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
