/** The draws that checks use: a share of every chain, chosen by the run's size alone. */
import { drawCount, runStart, type DrawBlock, type ScalarKind } from '../models/draws.js';
import type { Values } from '../model/point.js';
import type { Model } from '../models/model.js';
import type { Layout } from './layout.js';

export interface DrawIndex {
  readonly chain: number;
  readonly draw: number;
}

/** Plain data, so that it can go to a thread. */
export interface PickedDraws {
  readonly blocks: readonly DrawBlock[];
  readonly layout: Layout;
  readonly picks: readonly DrawIndex[];
}

/** At most `most` draws, evenly spaced along each chain and evenly shared among the chains. */
export function pickDraws(blocks: readonly DrawBlock[], most: number): DrawIndex[] {
  const { chains } = blocks[0];
  const draws = drawCount(blocks);
  const count = Math.min(most, chains * draws);
  return Array.from({ length: count }, (_, pick) => {
    const position = Math.floor(((pick + 0.5) * chains * draws) / count);
    return { chain: Math.floor(position / draws), draw: position % draws };
  });
}

/** Where one draw's scalars of one kind are: scalar `s` is `source[start + s * stride]`. */
export function locateDraw<Kind extends ScalarKind>(
  blocks: readonly DrawBlock[],
  kind: Kind,
  { chain, draw }: DrawIndex,
): { source: DrawBlock[Kind]; start: number; stride: number } {
  let index = 0;
  let within = draw;
  while (within >= blocks[index].draws) within -= blocks[index++].draws;
  const block = blocks[index];
  const start =
    runStart(block, kind, Math.floor(chain / block.lanes), 0) +
    within * block.lanes +
    (chain % block.lanes);
  return { source: block[kind], start, stride: block.draws * block.lanes };
}

/** Every scalar of one kind in one draw. */
export function readDraw(
  blocks: readonly DrawBlock[],
  kind: ScalarKind,
  index: DrawIndex,
): Float32Array {
  const { source, start, stride } = locateDraw(blocks, kind, index);
  const values = new Float32Array(blocks[0].shape[kind]);
  for (let scalar = 0; scalar < values.length; scalar++)
    values[scalar] = source[start + scalar * stride];
  return values;
}

export function valuesInDraw(model: Model, blocks: readonly DrawBlock[], index: DrawIndex): Values {
  const entries = (['reals', 'categories'] as const).flatMap((kind) => {
    const draw = readDraw(blocks, kind, index);
    return model[kind].map(
      ({ name, offset, size }) => [name, draw.subarray(offset, offset + size)] as const,
    );
  });
  return Object.fromEntries(entries);
}
