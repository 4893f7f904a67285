/** A run's draws in the groups, dimensions and coordinates that ArviZ expects. */
import type { DrawBlock } from '../models/draws.js';
import type { Arrangement, Model } from '../models/model.js';
import type { RunState } from '../sampling/run-state.js';
import { Sample } from '../sampling/sample.js';
import { chunkWidth, gatherChunk } from './draw-chunks.js';
import { chainNumbers, namedVariables, snakeCase, type NamedVariable } from './draw-names.js';
import type { StoredVariable } from './schema.js';
import { integerVector, textVector, type ZarrArray, type ZarrGroup } from './zarr.js';

/** In the singular, unless something else has that name. */
function dimensionOf(axis: string, variables: readonly NamedVariable[]): string {
  const singular = snakeCase(axis).replace(/(?<=ss)es$|(?<!s)s$/, '');
  const names = variables.flatMap(({ name, axes }) => [
    name,
    ...axes.map((each) => snakeCase(each.axis)),
  ]);
  return [...names, ...COORDINATES].includes(singular) ? snakeCase(axis) : singular;
}

const COORDINATES = ['', 'chain', 'superchain', 'draw', 'sweep'];

export interface InferenceData {
  readonly groups: Record<string, ZarrGroup>;
  /** They get their checksums as their chunks are made. */
  readonly variables: readonly StoredVariable[];
}

/** @param state After the arrangement. */
export function inferenceData(
  model: Model,
  state: RunState,
  arrangement: Arrangement | null,
  about: Record<'seed' | 'verdict', string>,
): InferenceData {
  const chains = chainNumbers(state.plan);
  // ArviZ's `rhat_nested` counts them from 0, with no gaps, so a shard's begin there too.
  const superchains = chains.map((_, chain) => Math.floor(chain / state.plan.superchainSize));
  const named = namedVariables(model);
  const variables = named.map((variable) => ({
    ...variable,
    axes: variable.axes.map((each) => ({ ...each, axis: dimensionOf(each.axis, named) })),
  }));
  const attributes = {
    inference_library: 'condorcet',
    model: model.name,
    ...about,
    labels: model.data.labels,
  };
  const stored: StoredVariable[] = [];

  /** @param sweeps For each draw, how many its chain had made by then. */
  const groupsOf = (
    prefix: string,
    blocks: readonly DrawBlock[],
    sweeps: readonly number[],
  ): Record<string, ZarrGroup> => {
    const groupOf = (name: string, ofStatistics: boolean): [string, ZarrGroup] => {
      const arrays: Record<string, ZarrArray> = {
        chain: integerVector('chain', chains),
        superchain: integerVector('chain', superchains),
        draw: integerVector(
          'draw',
          Int32Array.from(sweeps, (_, draw) => draw + 1),
        ),
        sweep: integerVector('draw', Int32Array.from(sweeps)),
      };
      for (const variable of variables.filter(({ isStatistic }) => isStatistic === ofStatistics)) {
        const path = `${prefix}${name}/${variable.name}`;
        const own = storedVariable(path, variable, blocks, arrangement);
        stored.push(own);
        arrays[variable.name] = {
          dimensions: ['chain', 'draw', ...variable.axes.map(({ axis }) => axis)],
          shape: [chains.length, sweeps.length, ...own.lengths],
          dtype: own.kind === 'reals' ? '<f4' : '|u1',
          chunkLength: own.lengths.length > 0 ? own.width : sweeps.length,
          chunkFrom: (first) => gatherChunk(own, blocks, first),
          attributes: { coordinates: 'superchain sweep' },
        };
        for (const each of variable.axes) arrays[each.axis] = coordinates(each);
      }
      return [prefix + name, { arrays, attributes }];
    };
    if (sweeps.length === 0) return {};
    return Object.fromEntries([groupOf('posterior', false), groupOf('sample_stats', true)]);
  };

  const sample = new Sample(state.sample);
  const warmup = state.sampler.sweeps - sample.sweeps;
  const sweeps = sample.sweepsAtKeptDraws().map((sweep) => warmup + sweep);
  const groups = {
    ...groupsOf('', sample.blocks, sweeps),
    ...groupsOf('warmup_', state.warmupDraws?.blocks ?? [], state.warmupDraws?.sweeps ?? []),
  };
  return { groups, variables: stored };
}

function coordinates({ axis, length, ids }: NamedVariable['axes'][number]): ZarrArray {
  if (ids) return textVector(axis, ids);
  return integerVector(
    axis,
    Int32Array.from({ length }, (_, place) => place + 1),
  );
}

function storedVariable(
  path: string,
  { kind, offset, axes, by, indexes, origin }: NamedVariable,
  blocks: readonly DrawBlock[],
  arrangement: Arrangement | null,
): StoredVariable {
  const lengths = axes.map(({ length }) => length);
  const orderOf = (axis?: string): readonly number[] | undefined =>
    arrangement && arrangement.axis === axis ? arrangement.order : undefined;
  return {
    ...{ path, kind, offset, origin, lengths, width: chunkWidth(lengths, blocks), checksums: [] },
    order: orderOf(by?.[0]),
    values: orderOf(indexes),
  };
}
