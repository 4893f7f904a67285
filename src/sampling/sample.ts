import type { Evidence } from '../diagnostics/assess.js';
import {
  addBlock,
  createRunningMoments,
  stretchAround,
  type RunningMoments,
} from '../diagnostics/running-moments.js';
import { stretchesPerChain } from '../diagnostics/streamed-summaries.js';
import { mostToSummarize } from '../diagnostics/summary/summarize.js';
import {
  MOVES,
  PROBABILITY_UNITS,
  type Block,
  type BlockResult,
  type Spacing,
} from '../engines/engine.js';
import { selectReals, thinBlock, type DrawBlock, type ScalarRun } from '../models/draws.js';
import { fewReals, type Model } from '../models/model.js';

export interface SampleSize {
  /** Planned for each chain. A sample that is kept whole can go on past them. */
  readonly draws: number;
  readonly thin: number;
  /** The most draws of each chain that memory holds. */
  readonly room: number;
  /** A time limit may end the sample long before the planned draws. */
  readonly isTimed?: boolean;
}

/** A sample as plain data, which a checkpoint holds. */
export interface SampleState {
  readonly chains: number;
  thin: number;
  /** One draw in this many, from the first, is in `blocks`. */
  keepEvery: number;
  sweeps: number;
  /** A block never changes, though the list does. */
  readonly blocks: DrawBlock[];
  /** The most draws that `blocks` holds, beside `running`. */
  readonly room: number;
  readonly running: RunningMoments | null;
  /** Beside `running`: every draw of the reals that `fewReals` names, for as long as there is room. */
  few?: FewDraws | undefined;
  /** `[probability][chain]` and `[move][chain]`. Whole numbers, so their sums are exact. */
  readonly probabilitySums: Float64Array;
  readonly accepted: Float64Array;
}

interface FewDraws {
  readonly runs: readonly ScalarRun[];
  readonly room: number;
  readonly blocks: DrawBlock[];
}

/** Those may take this much memory, beside the draws of all scalars. */
const FEW_SHARE = 0.25;

type SampleBlock = Pick<Block, 'sweeps' | 'keep' | 'stream'>;

/** @param allChains Of the whole run, of which `chains` may be a shard. */
export function emptySample(
  model: Model,
  chains: number,
  allChains: number,
  { draws, thin, room, isTimed = false }: SampleSize,
): SampleState {
  const { shape } = model;
  const stretches = stretchesPerChain(allChains);
  // A sample of unknown length starts out fine-grained, and gets coarser as it grows.
  const expected = isTimed ? stretches : draws;
  return {
    chains,
    thin,
    keepEvery: draws > room && !isTimed ? Math.ceil(draws / room) : 1,
    sweeps: 0,
    blocks: [],
    room,
    running: draws > room ? createRunningMoments(shape.reals, chains, expected, stretches) : null,
    ...(draws > room && { few: emptyFew(model, allChains, room) }),
    probabilitySums: new Float64Array(shape.probabilities * chains),
    accepted: new Float64Array(MOVES.length * chains),
  };
}

function emptyFew(model: Model, chains: number, room: number): FewDraws {
  const runs = fewReals(model).map(({ offset, size }) => ({ offset, size }));
  const share = runs.reduce((sum, { size }) => sum + size, 0) / model.shape.reals;
  return { runs, room: Math.min(mostToSummarize(chains), (FEW_SHARE * room) / share), blocks: [] };
}

/** What the chains have given since warm-up ended. */
export class Sample implements Evidence {
  readonly moves = MOVES;
  readonly chains: number;
  readonly blocks: readonly DrawBlock[];

  constructor(readonly state: SampleState) {
    ({ chains: this.chains, blocks: this.blocks } = state);
  }

  /** `null` while every draw has been kept. */
  get running(): RunningMoments | null {
    return this.state.keepEvery > 1 ? this.state.running : null;
  }

  get few(): FewDraws | undefined {
    return this.state.few;
  }

  get thin(): number {
    return this.state.thin;
  }

  get sweeps(): number {
    return this.state.sweeps;
  }

  /** Made by each chain. */
  get draws(): number {
    return Math.floor(this.sweeps / this.thin);
  }

  /** How far it can go on. */
  get mostDraws(): number {
    return this.state.running ? Infinity : this.state.room;
  }

  /** For each draw in `blocks`, how many of the sample's sweeps had been made by then. */
  sweepsAtKeptDraws(): number[] {
    const { keepEvery } = this.state;
    return Array.from(
      { length: Math.ceil(this.draws / keepEvery) },
      (_, kept) => (kept * keepEvery + 1) * this.thin,
    );
  }

  /** The next block, of an engine that hands back every draw. */
  nextBlock(sweeps: number): SampleBlock {
    return { sweeps, keep: every(this.thin, this.sweeps) };
  }

  /** The same for one that accumulates them. The block ends early if its stretch does. */
  nextStreamedBlock(sweeps: number, running: RunningMoments): SampleBlock {
    const { thin } = this;
    const { first, end } = stretchAround(running, this.draws);
    // The first draw is kept, as if a kept one had come `period - thin` sweeps before the sample.
    const period = thin * this.state.keepEvery;
    return {
      sweeps: Math.min(sweeps, end * thin - this.sweeps),
      keep: every(period, this.sweeps + period - thin),
      stream: { ...every(thin, this.sweeps), drawsBefore: this.draws - first },
    };
  }

  /** A block that was streamed leaves `running` behind, until the engine's stretch is read. */
  add({ sweeps, stream }: SampleBlock, { draws, probabilitySums, accepted }: BlockResult): void {
    const { state } = this;
    if (state.running && !stream) addBlock(state.running, draws);
    this.keep(draws, this.draws, stream ? 1 : state.keepEvery);
    state.sweeps += sweeps;
    if (state.few && (stream || this.draws > state.few.room)) delete state.few;
    if (draws.draws > 0) state.few?.blocks.push(selectReals(draws, state.few.runs));
    while (state.running && this.draws > state.room * state.keepEvery) {
      this.halveBlocks(0);
      state.keepEvery *= 2;
    }
    addInto(state.probabilitySums, probabilitySums);
    addInto(state.accepted, accepted);
  }

  /** Makes a sample that is kept whole as if its draws had been twice as far apart. Returns the bytes let go. */
  doubleThin(): number {
    const bytes = this.blocks.reduce((sum, { reals }) => sum + reals.byteLength, 0);
    this.halveBlocks(1);
    this.state.thin *= 2;
    return bytes;
  }

  chainProbabilities(): Float32Array {
    const total = this.sweeps * PROBABILITY_UNITS;
    return new Float32Array(this.state.probabilitySums).map((sum) => sum / total);
  }

  /** Each conditional probability's mean over all sweeps of all chains. */
  probabilities(): Float64Array {
    return this.meanOverChains(this.state.probabilitySums, this.sweeps * PROBABILITY_UNITS);
  }

  /** For each move, its accepted proposals in an average sweep of an average chain. */
  acceptedPerSweep(): Float64Array {
    return this.meanOverChains(this.state.accepted, this.sweeps);
  }

  /** @param first The number, from 0, of the block's first draw. Multiples of `step` are kept. */
  private keep(block: DrawBlock, first: number, step: number): void {
    const kept = step > 1 ? thinBlock(block, (step - (first % step)) % step, step) : block;
    if (kept.draws > 0) this.state.blocks.push(kept);
  }

  /** Keeps the draws of even number, if the `first` has this one. */
  private halveBlocks(first: number): void {
    for (const block of this.state.blocks.splice(0)) {
      this.keep(block, first, 2);
      first += block.draws;
    }
  }

  private meanOverChains(sums: Float64Array, divisor: number): Float64Array {
    const { chains } = this;
    return Float64Array.from({ length: sums.length / chains }, (_, row) => {
      let total = 0;
      for (let chain = 0; chain < chains; chain++) total += sums[row * chains + chain];
      return total / (chains * divisor);
    });
  }
}

/** Each sweep that brings the count, now `made`, to a multiple of `period`. */
export function every(period: number, made: number): Spacing {
  return { first: period - 1 - (made % period), every: period };
}

function addInto(totals: Float64Array, counts: Uint32Array): void {
  for (let index = 0; index < counts.length; index++) totals[index] += counts[index];
}
