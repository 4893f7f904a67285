/**
 * Between blocks of draws and the chunks of `draws.zarr`, both ways. A chunk is in Fortran order,
 * `[scalar][draw][chain]`, which is nearly how the blocks hold the draws.
 */
import {
  createDrawBlock,
  drawCount,
  gatherScalar,
  scatterScalar,
  type DrawBlock,
} from '../models/draws.js';
import { fileSize, joinPath, readInto, sha256 } from '../platform/disk.js';
import { InputError } from '../platform/errors.js';
import { bytesOf } from './documents.js';
import { DRAWS, REPORT } from './manifest.js';
import type { StoredState, StoredVariable } from './schema.js';
import { chunkPath, evenChunkLength } from './zarr.js';

type Chunk = Float32Array | Uint8Array;

/** A chunk holds this many values, or else the draws of one place on the last axis. */
const CHUNK_VALUES = 1 << 21;

export function chunkWidth(lengths: readonly number[], blocks: readonly DrawBlock[]): number {
  const most = Math.floor(CHUNK_VALUES / valuesPerPlace(lengths, blocks));
  return evenChunkLength(lengths.at(-1) ?? 1, most);
}

/** Notes its checksum too. @param blocks In the store's order. */
export function gatherChunk(
  variable: StoredVariable,
  blocks: readonly DrawBlock[],
  first: number,
): Chunk {
  const { kind, origin, width, checksums } = variable;
  const chunk = emptyChunk(variable, blocks);
  const length = blocks[0].chains * drawCount(blocks);
  const scalars = scalarsIn({ ...variable, order: undefined }, first);
  scalars.forEach((scalar, at) => {
    gatherScalar(blocks, kind, scalar, chunk.subarray(at * length));
  });
  if (origin !== 0) for (let at = 0; at < scalars.length * length; at++) chunk[at] += origin;
  checksums[first / width] = sha256(bytesOf(chunk));
  return chunk;
}

/** Gives a checkpoint's blocks their arrays back, just as they were. */
export async function readDraws(
  run: string,
  { sample, warmupDraws }: StoredState,
  variables: readonly StoredVariable[],
  signal?: AbortSignal,
): Promise<void> {
  for (const block of [...sample.blocks, ...(warmupDraws?.blocks ?? [])])
    Object.assign(block, createDrawBlock(block.shape, block.chains, block.lanes, block.draws));

  for (const variable of variables) {
    const { path, kind, lengths, width, origin, values, checksums } = variable;
    const { blocks } = warmupDraws && path.startsWith('warmup_') ? warmupDraws : sample;
    const chunk = emptyChunk(variable, blocks);
    const length = blocks[0].chains * drawCount(blocks);
    for (const [index, checksum] of checksums.entries()) {
      signal?.throwIfAborted();
      await readChunk(chunk, run, chunkPath(path, 2 + lengths.length, index), checksum);
      if (origin !== 0)
        for (let at = 0; at < chunk.length; at++)
          chunk[at] = values ? values[chunk[at] - origin] : chunk[at] - origin;
      scalarsIn(variable, index * width).forEach((scalar, at) => {
        scatterScalar(blocks, kind, scalar, chunk.subarray(at * length));
      });
    }
  }
}

async function readChunk(chunk: Chunk, run: string, name: string, checksum: string): Promise<void> {
  const fault = (what: string): Error =>
    new InputError(
      `The run in ${run} has its only copy of the draws in ${DRAWS}, where ${name} ${what}. ` +
        `Put that folder back as it was written, or fit again. The run's summary.json, tables and ${REPORT} still hold.`,
    );
  if (/\.\.|\\/.test(name)) throw fault('cannot be');
  const path = joinPath(run, DRAWS, name);
  const size = await fileSize(path);
  if (size === null) throw fault('is missing');
  if (size < chunk.byteLength) throw fault('is cut short');
  await readInto(bytesOf(chunk), path, 0);
  if (sha256(bytesOf(chunk)) !== checksum) throw fault('does not match its checksum');
}

function emptyChunk({ kind, lengths, width }: StoredVariable, blocks: readonly DrawBlock[]): Chunk {
  return new (kind === 'reals' ? Float32Array : Uint8Array)(
    width * valuesPerPlace(lengths, blocks),
  );
}

function valuesPerPlace(lengths: readonly number[], blocks: readonly DrawBlock[]): number {
  const perScalar = blocks[0].chains * drawCount(blocks);
  return lengths.slice(0, -1).reduce((product, length) => product * length, perScalar);
}

/** Those of the chunk that begins at `first` on the last axis, with the first axis fastest. */
function scalarsIn({ offset, lengths, width, order }: StoredVariable, first: number): number[] {
  const cells = lengths.reduce(
    (outer, length, axis) => {
      const [from, to] = axis < lengths.length - 1 ? [0, length] : [first, first + width];
      const inner: number[] = [];
      for (let place = from; place < Math.min(to, length); place++)
        for (const cell of outer)
          inner.push(cell * length + (order && axis === 0 ? order[place] : place));
      return inner;
    },
    [0],
  );
  return cells.map((cell) => offset + cell);
}
