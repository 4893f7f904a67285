/** The draws that checks use: a share of every chain, chosen by the run's size alone. */
import { logit } from '../math/special.js';
import { drawCount, runStart, type DrawBlock, type ScalarKind } from '../models/draws.js';
import type { GcmState } from '../models/gcm/specification.js';
import { variableNamed, type Model } from '../models/model.js';

export interface DrawIndex {
  readonly chain: number;
  readonly draw: number;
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

/** What it takes to read a draw as a state. It is plain data, so it can go to a thread. */
export interface StateLayout extends Pick<Model, 'reals'> {
  readonly fixedBaseRate: number | null;
}

export function stateAt(
  blocks: readonly DrawBlock[],
  { reals, fixedBaseRate }: StateLayout,
  index: DrawIndex,
): GcmState {
  const values = readDraw(blocks, 'reals', index);
  const key = readDraw(blocks, 'categories', index);
  const logits = (name: string, length: number): Float64Array => {
    const { offset, size } = variableNamed(reals, name);
    const result = new Float64Array(length);
    for (let unit = 0; unit < size; unit++) result[unit] = logit(values[offset + unit]);
    return result;
  };
  const respondents = variableNamed(reals, 'ability').size;
  return {
    ability: logits('ability', respondents),
    bias: logits('bias', respondents),
    difficulty: logits('difficulty', key.length),
    key,
    baseRate: fixedBaseRate === null ? logits('baseRate', 1)[0] : logit(fixedBaseRate),
  };
}
