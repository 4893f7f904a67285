/** Draws as engines hand them back, and the one place that knows their layout. */
import { copyRows } from '../math/copy-rows.js';
import { sharedArray } from '../platform/shared-memory.js';

/** How many scalars of each kind a model records. */
export interface DrawShape {
  readonly reals: number;
  readonly categories: number;
  /** Conditional probabilities, which are averaged over sweeps instead of being kept. */
  readonly probabilities: number;
}

/**
 * Consecutive draws of every chain, laid out as `[bundle][scalar][draw][lane]`, where chain `c` is
 * lane `c % lanes` of bundle `⌊c / lanes⌋`. An engine picks the width that it can write without
 * reordering. Lanes past the last chain are padding.
 */
export interface DrawBlock {
  readonly shape: DrawShape;
  readonly chains: number;
  readonly lanes: number;
  readonly draws: number;
  /** On their natural scale. A probability is rounded down to `LARGEST_PROBABILITY`, never up to 1. */
  readonly reals: Float32Array;
  readonly categories: Uint8Array;
}

export type ScalarKind = 'reals' | 'categories';

export function createDrawBlock(
  shape: DrawShape,
  chains: number,
  lanes: number,
  draws: number,
): DrawBlock {
  const slots = Math.ceil(chains / lanes) * lanes * draws;
  return {
    shape,
    chains,
    lanes,
    draws,
    reals: sharedArray(Float32Array, slots * shape.reals),
    categories: sharedArray(Uint8Array, slots * shape.categories),
  };
}

export function bundleCount(block: DrawBlock): number {
  return Math.ceil(block.chains / block.lanes);
}

/** Where a bundle's `draws × lanes` values of one scalar begin. */
export function runStart(
  block: DrawBlock,
  kind: ScalarKind,
  bundle: number,
  scalar: number,
): number {
  return (bundle * block.shape[kind] + scalar) * block.draws * block.lanes;
}

export function drawCount(blocks: readonly DrawBlock[]): number {
  return blocks.reduce((sum, block) => sum + block.draws, 0);
}

/** A block's draws `first`, `first + every`, and so on. */
export function thinBlock(block: DrawBlock, first: number, every: number): DrawBlock {
  const { shape, chains, lanes, draws } = block;
  // The largest runs have a draw to a block, and no room for copies.
  if (draws === 1 && first === 0) return block;
  const thinned = createDrawBlock(
    shape,
    chains,
    lanes,
    Math.max(0, Math.ceil((draws - first) / every)),
  );
  for (const kind of ['reals', 'categories'] as const) {
    const [source, target] = [block[kind], thinned[kind]];
    for (let draw = 0; draw < thinned.draws; draw++) {
      const from = source.subarray((first + draw * every) * lanes);
      copyRows(from, draws * lanes, target.subarray(draw * lanes), thinned.draws * lanes, lanes);
    }
  }
  return thinned;
}

/** Consecutive scalars of a draw. */
export interface ScalarRun {
  readonly offset: number;
  readonly size: number;
}

/** Where some runs lie once `selectReals` has taken them. */
export function endToEnd<Run extends ScalarRun>(runs: readonly Run[]): Run[] {
  let end = 0;
  return runs.map((run) => ({ ...run, offset: (end += run.size) - run.size }));
}

/** A copy of some runs of a block's real scalars, and nothing else. */
export function selectReals(block: DrawBlock, runs: readonly ScalarRun[]): DrawBlock {
  const reals = runs.reduce((sum, { size }) => sum + size, 0);
  const shape = { reals, categories: 0, probabilities: 0 };
  const selected = createDrawBlock(shape, block.chains, block.lanes, block.draws);
  for (let bundle = 0, to = 0; bundle < bundleCount(block); bundle++) {
    for (const { offset, size } of runs) {
      const [from, end] = [offset, offset + size].map((at) => runStart(block, 'reals', bundle, at));
      selected.reals.set(block.reals.subarray(from, end), to);
      to += end - from;
    }
  }
  return selected;
}

/** A copy of some of a block's chains, as a single bundle. */
export function selectChains(block: DrawBlock, chains: readonly number[]): DrawBlock {
  const { shape, lanes, draws } = block;
  const selected = createDrawBlock(shape, chains.length, chains.length, draws);
  for (const kind of ['reals', 'categories'] as const) {
    const [source, target] = [block[kind], selected[kind]];
    chains.forEach((chain, lane) => {
      const start = runStart(block, kind, Math.floor(chain / lanes), 0) + (chain % lanes);
      for (let row = 0; row < shape[kind] * draws; row++)
        target[row * chains.length + lane] = source[start + row * lanes];
    });
  }
  return selected;
}

/** One block of `draws` draws, from draw `first` on, with the chains of each set in turn. */
export function joinChains(
  sets: readonly (readonly DrawBlock[])[],
  first: number,
  draws: number,
): DrawBlock {
  const chains = sets.reduce((sum, [block]) => sum + block.chains, 0);
  const joined = createDrawBlock(sets[0][0].shape, chains, chains, draws);
  let firstChain = 0;
  for (const blocks of sets) {
    let offset = -first;
    for (const block of blocks) {
      copyDraws(block, joined, offset, firstChain);
      offset += block.draws;
    }
    firstChain += blocks[0].chains;
  }
  return joined;
}

type Table = Float32Array | Float64Array | Uint32Array;

function tableLike<Values extends Table>(table: Values, length: number): Values {
  return sharedArray(table.constructor as Parameters<typeof sharedArray<Values>>[0], length);
}

/** Joins `[row][chain]` tables side by side. */
export function joinColumns<Values extends Table>(
  parts: readonly { values: Values; chains: number }[],
): Values {
  const width = parts.reduce((sum, { chains }) => sum + chains, 0);
  const joined = tableLike(parts[0].values, (parts[0].values.length / parts[0].chains) * width);
  let first = 0;
  for (const { values, chains } of parts) {
    copyRows(values, chains, joined.subarray(first), width, chains);
    first += chains;
  }
  return joined;
}

/** The chains from `first` up to `end`, of a table that is `[row][chain]`. */
export function someColumns<Values extends Table>(
  table: Values,
  chains: number,
  first: number,
  end: number,
): Values {
  const part = tableLike(table, (table.length / chains) * (end - first));
  copyRows(table.subarray(first), chains, part, end - first, end - first);
  return part;
}

/** Draw `d` goes to `target`'s draw `d + offset`, if it has one. `target` is a single bundle. */
function copyDraws(block: DrawBlock, target: DrawBlock, offset: number, firstChain: number): void {
  const { lanes, chains } = block;
  const [first, end] = [Math.max(0, -offset), Math.min(block.draws, target.draws - offset)];
  if (first >= end) return;
  for (const kind of ['reals', 'categories'] as const) {
    const [source, destination] = [block[kind], target[kind]];
    for (let bundle = 0; bundle < bundleCount(block); bundle++) {
      const width = Math.min(lanes, chains - bundle * lanes);
      for (let scalar = 0; scalar < block.shape[kind]; scalar++) {
        for (let draw = first; draw < end; draw++) {
          const from = runStart(block, kind, bundle, scalar) + draw * lanes;
          const to =
            runStart(target, kind, 0, scalar) +
            (draw + offset) * target.lanes +
            firstChain +
            bundle * lanes;
          for (let lane = 0; lane < width; lane++) destination[to + lane] = source[from + lane];
        }
      }
    }
  }
}

/** Copies every draw of one scalar into `target`, as `[draw][chain]`. */
export function gatherScalar(
  blocks: readonly DrawBlock[],
  kind: ScalarKind,
  scalar: number,
  target: Float32Array | Float64Array | Uint8Array,
): void {
  let firstRow = 0;
  for (const block of blocks) {
    const { chains, lanes, draws } = block;
    const source = block[kind];
    for (let bundle = 0; bundle * lanes < chains; bundle++) {
      const start = runStart(block, kind, bundle, scalar);
      const width = Math.min(lanes, chains - bundle * lanes);
      for (let draw = 0; draw < draws; draw++) {
        const from = start + draw * lanes;
        const to = firstRow + draw * chains + bundle * lanes;
        for (let lane = 0; lane < width; lane++) target[to + lane] = source[from + lane];
      }
    }
    firstRow += draws * chains;
  }
}

/** The reverse of `gatherScalar`. */
export function scatterScalar(
  blocks: readonly DrawBlock[],
  kind: ScalarKind,
  scalar: number,
  source: Float32Array | Uint8Array,
): void {
  let firstRow = 0;
  for (const block of blocks) {
    const { chains, lanes, draws } = block;
    const target = block[kind];
    for (let chain = 0; chain < chains; chain++) {
      const start = runStart(block, kind, Math.floor(chain / lanes), scalar) + (chain % lanes);
      for (let draw = 0; draw < draws; draw++)
        target[start + draw * lanes] = source[firstRow + draw * chains + chain];
    }
    firstRow += draws * chains;
  }
}
