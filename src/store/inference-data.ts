/** A run's draws in the groups, dimensions and coordinates that ArviZ expects. */
import { gatherScalar, type DrawBlock } from '../models/draws.js';
import type { Model } from '../models/model.js';
import type { RunState } from '../sampling/run-state.js';
import { Sample } from '../sampling/sample.js';
import { chainNumbers, namedVariables, type NamedVariable } from './draw-names.js';
import {
  evenChunkLength,
  integerVector,
  textVector,
  type ZarrArray,
  type ZarrGroup,
} from './zarr.js';

/** A chunk holds this many values, or else the draws of one scalar. */
const CHUNK_VALUES = 1 << 21;

const DIMENSIONS = { respondents: 'respondent', items: 'item' } as const;

export function inferenceData(
  model: Model,
  state: RunState,
  seed: string,
): Record<string, ZarrGroup> {
  const { chains, superchains } = chainNumbers(state.plan);
  const variables = namedVariables(model);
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
        const { name, over } = variable;
        arrays[name] = drawsArray(variable, blocks, chains.length, sweeps.length);
        if (over) arrays[DIMENSIONS[over]] = textVector(DIMENSIONS[over], model.data[over]);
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

/** Fortran order is `[scalar][draw][chain]`, which is nearly how the blocks hold the draws. */
function drawsArray(
  { kind, over, offset, size }: NamedVariable,
  blocks: readonly DrawBlock[],
  chains: number,
  draws: number,
): ZarrArray {
  const perScalar = chains * draws;
  const scalars = evenChunkLength(size, Math.floor(CHUNK_VALUES / perScalar));
  function* chunks(): Generator<Float32Array | Uint8Array> {
    const chunk = new (kind === 'reals' ? Float32Array : Uint8Array)(scalars * perScalar);
    for (let first = 0; first < size; first += scalars) {
      const count = Math.min(scalars, size - first);
      for (let scalar = 0; scalar < count; scalar++)
        gatherScalar(blocks, kind, offset + first + scalar, chunk.subarray(scalar * perScalar));
      yield chunk.fill(0, count * perScalar);
    }
  }
  return {
    dimensions: ['chain', 'draw', ...(over ? [DIMENSIONS[over]] : [])],
    shape: [chains, draws, ...(over ? [size] : [])],
    dtype: kind === 'reals' ? '<f4' : '|u1',
    chunkLength: over ? scalars : draws,
    chunks: chunks(),
    attributes: { coordinates: 'superchain sweep' },
  };
}
