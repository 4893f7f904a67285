/** One thread's copy of the summary kernel, and the feeding of draws to it. */
import { type DrawBlock, drawCount, runStart } from '../../models/draws.js';
import type { ChainMoments } from '../chain-moments.js';
import { createSummaries, type Statistic, STATISTICS, type Summaries } from './statistics.js';

export interface SummarizerSetup {
  readonly module: WebAssembly.Module;
  readonly blocks: readonly DrawBlock[];
  readonly superchainSize: number;
  readonly moments?: ChainMoments | undefined;
}

/** The exports of `kernels/simd/summary`. */
interface Kernel extends Record<Statistic, { readonly value: number }> {
  prepare(chains: number, draws: number, superchainSize: number): number;
  summarize(): void;
  meansAddress(): number;
  squaresAddress(): number;
}

/** The kernel takes chains four abreast, as `[bundle][draw][lane]`. */
export const LANES = 4;

/** Enough for the kernel's constants. It grows the memory to suit the draws. */
const INITIAL_PAGES = 2;

export class Summarizer {
  private readonly memory = new WebAssembly.Memory({ initial: INITIAL_PAGES });
  private readonly kernel: Kernel;
  private readonly blocks: readonly DrawBlock[];
  private readonly moments: ChainMoments | undefined;
  private readonly draws: number;
  private readonly inputAddress: number;

  constructor({ module, blocks, superchainSize, moments }: SummarizerSetup) {
    const instance = new WebAssembly.Instance(module, { env: { memory: this.memory } });
    this.kernel = instance.exports as unknown as Kernel;
    this.blocks = blocks;
    this.moments = moments;
    this.draws = drawCount(blocks);
    this.inputAddress = this.kernel.prepare(blocks[0].chains, this.draws, superchainSize);
  }

  summarize(firstScalar: number, count: number): Summaries {
    const summaries = createSummaries(count);
    for (let index = 0; index < count; index++) {
      this.load(firstScalar + index);
      this.kernel.summarize();
      for (const name of STATISTICS) summaries[name][index] = this.kernel[name].value;
      if (this.moments) this.storeMoments(this.moments, firstScalar + index);
    }
    return summaries;
  }

  private storeMoments({ chains, means, variances }: ChainMoments, scalar: number): void {
    const { buffer } = this.memory;
    means.set(new Float64Array(buffer, this.kernel.meansAddress(), chains), scalar * chains);
    const squares = new Float64Array(buffer, this.kernel.squaresAddress(), chains);
    for (let chain = 0; chain < chains; chain++)
      variances[scalar * chains + chain] = Math.max(0, squares[chain] / this.draws);
  }

  private load(scalar: number): void {
    const input = new Float32Array(this.memory.buffer, this.inputAddress);
    let firstDraw = 0;
    for (const block of this.blocks) {
      for (let chain = 0; chain < block.chains; chain += LANES) {
        copyBundle(block, scalar, chain, input, chain * this.draws + firstDraw * LANES);
      }
      firstDraw += block.draws;
    }
  }
}

/** Copies up to four chains' draws of one scalar, as `[draw][lane]`. */
function copyBundle(
  block: DrawBlock,
  scalar: number,
  firstChain: number,
  target: Float32Array,
  start: number,
): void {
  const { reals, lanes, draws } = block;
  const width = Math.min(LANES, block.chains - firstChain);
  const end = start + draws * LANES;
  if (width === LANES && lanes === LANES) {
    const from = chainStart(block, scalar, firstChain);
    target.set(reals.subarray(from, from + draws * LANES), start);
    return;
  }
  if (width === LANES && lanes % LANES === 0) {
    for (
      let to = start, from = chainStart(block, scalar, firstChain);
      to < end;
      to += LANES, from += lanes
    ) {
      target[to] = reals[from];
      target[to + 1] = reals[from + 1];
      target[to + 2] = reals[from + 2];
      target[to + 3] = reals[from + 3];
    }
    return;
  }
  for (let lane = 0; lane < width; lane++) {
    let from = chainStart(block, scalar, firstChain + lane);
    for (let to = start + lane; to < end; to += LANES, from += lanes) target[to] = reals[from];
  }
}

function chainStart(block: DrawBlock, scalar: number, chain: number): number {
  return runStart(block, 'reals', Math.floor(chain / block.lanes), scalar) + (chain % block.lanes);
}
