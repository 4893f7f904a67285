/** One thread's chains of a program: their starts, proposals, moments and saved state. */
import { chainKey } from '../../math/random.js';
import type { Node } from '../../model/expression.js';
import type { Program } from '../../model/sweep/program.js';
import type { Block, BlockResult, Moments, Proposals } from '../engine.js';
import type { ChainSlice, SliceSetup } from '../threaded-chains.js';
import { RANDOM_WORDS, type ChainMemory } from './memory.js';

export interface ProgramSetup {
  readonly program: Program;
  /** Chains to a bundle. */
  readonly lanes: number;
}

/** Consecutive chains that go through a sweep together. Spare ones past the job's end are never read. */
export interface Cohort {
  /** The place of its first chain in the job. */
  readonly first: number;
  readonly memory: ChainMemory;
}

export abstract class ProgramSlice<
  Extra extends ProgramSetup,
  Own extends Cohort,
> implements ChainSlice {
  protected readonly cohorts: Own[] = [];
  protected readonly jobChains: number;
  /** Until then, what follows from the starts has not been worked out. */
  private hasStarted = false;

  constructor(protected readonly setup: SliceSetup<Extra>) {
    this.jobChains = setup.job.starts.length * setup.job.superchainSize;
  }

  /** Runs the program's `start`. */
  protected abstract start(cohort: Own): Promise<void>;

  abstract advance(block: Block, result: BlockResult): Promise<number>;

  protected abstract useProposals(proposals: readonly Proposals[]): void;

  async tune(proposals: readonly Proposals[]): Promise<void> {
    if (!this.hasStarted) await this.placeStarts();
    this.useProposals(proposals);
  }

  /** Gives each field of the proposals its values, for some consecutive chains. */
  protected forEachProposal(
    proposals: readonly Proposals[],
    first: number,
    chains: number,
    write: (field: Node, chain: number, values: Float32Array) => void,
  ): void {
    const { groups, units } = this.setup.extra.program;
    groups.forEach((group, index) => {
      for (const part of ['location', 'spread', 'step'] as const) {
        group.proposals[part].forEach((field, entry, { length }) => {
          for (let chain = 0; chain < chains; chain++) {
            const start = (this.superchainOf(first + chain) * length + entry) * units[field.over];
            write(field, chain, proposals[index][part].subarray(start, start + units[field.over]));
          }
        });
      }
    });
  }

  rest(): void {
    // Only some engines hold anything that they can make again.
  }

  takeMoments(moments: readonly Moments[]): void {
    const { jobChains } = this;
    this.forEachChain(({ memory }, chain, place) => {
      const { values } = memory;
      this.setup.extra.program.groups.forEach((group, index) => {
        for (const part of ['sums', 'products'] as const) {
          const whole = moments[index][part];
          memory.forEach(group.moments[part], chain, (at, entry) => {
            if (place < jobChains) whole[entry * jobChains + place] = values[at];
            values[at] = 0;
          });
        }
      });
    });
  }

  save(): Uint8Array {
    return this.exchange((saved, entry, own, at) => (saved[entry] = own[at]));
  }

  async restore(state: Uint8Array): Promise<void> {
    if (!this.hasStarted) await this.placeStarts();
    this.exchange((saved, entry, own, at) => (own[at] = saved[entry]), state);
  }

  private async placeStarts(): Promise<void> {
    const { job, extra } = this.setup;
    const { groups, otherStarts } = extra.program;
    const fields = [
      ...groups.map((group) => group.coordinates),
      ...otherStarts.map((field) => [field]),
    ];
    this.hasStarted = true;
    this.forEachChain(({ memory }, chain, place) => {
      chainKey(job.seed, job.firstChain + place).forEach((bits, word) => {
        memory.random[word * memory.chains + chain] = bits;
      });
      job.starts[this.superchainOf(place)].forEach((values, index) => {
        memory.write(fields[index], chain, values);
      });
    });
    for (const cohort of this.cohorts) await this.start(cohort);
  }

  /** Pairs each number of the state with its place in a saved one: chain by chain, in whole bundles. */
  private exchange(
    copy: (saved: Numbers, entry: number, own: Numbers, at: number) => void,
    state?: Uint8Array,
  ): Uint8Array {
    const { first, end, extra } = this.setup;
    const { stateEnd } = extra.program.memory;
    const Values =
      this.cohorts[0].memory.values instanceof Float32Array ? Float32Array : Float64Array;
    const chainBytes =
      RANDOM_WORDS * Uint32Array.BYTES_PER_ELEMENT + stateEnd * Values.BYTES_PER_ELEMENT;
    const bytes = new Uint8Array(Math.ceil((end - first) / extra.lanes) * extra.lanes * chainBytes);
    if (state && state.length !== bytes.length)
      throw new Error('The saved state belongs to another job.');
    if (state) bytes.set(state);

    this.forEachChain(({ memory: { random, values, strides, chains } }, chain, place) => {
      const words = new Uint32Array(bytes.buffer, (place - first) * chainBytes, RANDOM_WORDS);
      const numbers = new Values(bytes.buffer, words.byteOffset + words.byteLength, stateEnd);
      for (let word = 0; word < RANDOM_WORDS; word++)
        copy(words, word, random, word * chains + chain);
      for (let entry = 0; entry < stateEnd; entry++)
        copy(numbers, entry, values, chain * strides.chain + entry * strides.unit);
    });
    return bytes;
  }

  private superchainOf(place: number): number {
    return Math.floor(Math.min(place, this.jobChains - 1) / this.setup.job.superchainSize);
  }

  /** `chain` is counted within the cohort, and `place` within the job. */
  private forEachChain(visit: (cohort: Own, chain: number, place: number) => void): void {
    for (const cohort of this.cohorts)
      for (let chain = 0; chain < cohort.memory.chains; chain++)
        visit(cohort, chain, cohort.first + chain);
  }
}

type Numbers = Float32Array | Float64Array | Uint32Array;
