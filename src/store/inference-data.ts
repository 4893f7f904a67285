/** A run's draws in the groups, dimensions and coordinates that ArviZ expects. */
import { gatherScalar, type DrawBlock } from '../models/draws.js';
import type { Model } from '../models/model.js';
import type { RunState } from '../sampling/run-state.js';
import { Sample } from '../sampling/sample.js';
import { chainNumbers, namedVariables, snakeCase, type NamedVariable } from './draw-names.js';
import {
  evenChunkLength,
  integerVector,
  textVector,
  type ZarrArray,
  type ZarrGroup,
} from './zarr.js';

/** A chunk holds this many values, or else the draws of one scalar. */
const CHUNK_VALUES = 1 << 21;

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

export function inferenceData(
  model: Model,
  state: RunState,
  seed: string,
): Record<string, ZarrGroup> {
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
    seed,
    labels: model.data.labels,
  };

  /** @param sweeps For each draw, how many its chain had made by then. */
  const groupsOf = (
    prefix: string,
    blocks: readonly DrawBlock[],
    sweeps: readonly number[],
  ): Record<string, ZarrGroup> => {
    const groupOf = (members: readonly NamedVariable[]): ZarrGroup => {
      const arrays: Record<string, ZarrArray> = {
        chain: integerVector('chain', chains),
        superchain: integerVector('chain', superchains),
        draw: integerVector(
          'draw',
          Int32Array.from(sweeps, (_, draw) => draw + 1),
        ),
        sweep: integerVector('draw', Int32Array.from(sweeps)),
      };
      for (const variable of members) {
        arrays[variable.name] = drawsArray(variable, blocks, chains.length, sweeps.length);
        for (const each of variable.axes) arrays[each.axis] = coordinates(each);
      }
      return { arrays, attributes };
    };
    if (sweeps.length === 0) return {};
    return {
      [`${prefix}posterior`]: groupOf(variables.filter(({ isStatistic }) => !isStatistic)),
      [`${prefix}sample_stats`]: groupOf(variables.filter(({ isStatistic }) => isStatistic)),
    };
  };

  const sample = new Sample(state.sample);
  const warmup = state.sampler.sweeps - sample.sweeps;
  const sweeps = sample.sweepsAtKeptDraws().map((sweep) => warmup + sweep);
  return {
    ...groupsOf('', sample.blocks, sweeps),
    ...groupsOf('warmup_', state.warmupDraws?.blocks ?? [], state.warmupDraws?.sweeps ?? []),
  };
}

function coordinates({ axis, length, ids }: NamedVariable['axes'][number]): ZarrArray {
  if (ids) return textVector(axis, ids);
  return integerVector(
    axis,
    Int32Array.from({ length }, (_, place) => place + 1),
  );
}

/** Fortran order is `[scalar][draw][chain]`, which is nearly how the blocks hold the draws. */
function drawsArray(
  { kind, axes, offset, origin }: NamedVariable,
  blocks: readonly DrawBlock[],
  chains: number,
  draws: number,
): ZarrArray {
  const perScalar = chains * draws;
  const lengths = axes.map(({ length }) => length);
  const last = lengths.at(-1) ?? 1;
  const rows = fortranOrder(lengths.slice(0, -1));
  const width = evenChunkLength(last, Math.floor(CHUNK_VALUES / (rows.length * perScalar)));
  const chunkFrom = (first: number): Float32Array | Uint8Array => {
    const chunk = new (kind === 'reals' ? Float32Array : Uint8Array)(
      width * rows.length * perScalar,
    );
    let end = 0;
    for (let place = first; place < Math.min(first + width, last); place++) {
      for (const row of rows) {
        gatherScalar(blocks, kind, offset + row * last + place, chunk.subarray(end));
        end += perScalar;
      }
    }
    if (origin !== 0) for (let at = 0; at < end; at++) chunk[at] += origin;
    return chunk;
  };
  return {
    dimensions: ['chain', 'draw', ...axes.map(({ axis }) => axis)],
    shape: [chains, draws, ...lengths],
    dtype: kind === 'reals' ? '<f4' : '|u1',
    chunkLength: axes.length > 0 ? width : draws,
    chunkFrom,
    attributes: { coordinates: 'superchain sweep' },
  };
}

/** The cells of a table that is laid out with its last axis fastest, listed with its first fastest. */
function fortranOrder(lengths: readonly number[]): number[] {
  return lengths.reduce(
    (cells, length) =>
      Array.from({ length }, (_, place) => cells.map((cell) => cell * length + place)).flat(),
    [0],
  );
}
