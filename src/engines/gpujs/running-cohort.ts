import { isWalk, keptSweeps, type Block, type BlockResult } from '../engine.js';
import type { Job, Moments, Proposals } from '../engine.js';
import { handOver, type Cohort } from './host/cohort.js';
import { Recorder } from './host/recorder.js';
import { Streams } from './host/streams.js';
import type { Passes } from './runtime/passes.js';
import type { Sampler, Sweep } from './sampler.js';

/** Drives any model's sweep for one cohort: blocks, draws, moments and saved state. */
export class RunningCohort {
  readonly cohort: Cohort;
  private readonly sweep: Sweep;

  constructor(job: Omit<Job, 'model'>, sampler: Sampler, first: number, chains: number) {
    const superchains = Int32Array.from({ length: chains }, (_, chain) =>
      Math.floor((first + chain) / job.superchainSize),
    );
    this.cohort = {
      chains,
      first,
      jobChains: job.starts.length * job.superchainSize,
      superchains,
      streams: new Streams(job.seed, job.firstChain + first, chains),
    };
    const starts = Array.from(superchains, (superchain) => job.starts[superchain]);
    this.sweep = sampler.createSweep(this.cohort, starts);
  }

  tune(proposals: readonly Proposals[]): void {
    this.sweep.proposers.forEach((proposer, group) => {
      proposer.tune(proposals[group]);
    });
  }

  async advance(passes: Passes, block: Block, result: BlockResult): Promise<void> {
    const { holdPopulation, gatherMoments } = block;
    const recorder = new Recorder(this.cohort, result);
    const kept = keptSweeps(block);
    for (let sweep = 0; sweep < block.sweeps; sweep++) {
      const turn = { passes, recorder, walk: isWalk(block, sweep), holdPopulation, gatherMoments };
      for (const step of this.sweep.steps) await step(turn);
      if (sweep === kept[recorder.draw]) {
        this.sweep.record(recorder);
        recorder.draw++;
      }
    }
    recorder.finish();
  }

  takeMoments(moments: readonly Moments[]): void {
    this.sweep.proposers.forEach(({ moments: { sums, products } }, group) => {
      handOver(this.cohort, sums, moments[group].sums);
      handOver(this.cohort, products, moments[group].products);
    });
  }

  /** How many numbers `save` writes for each chain. */
  savedLength(): number {
    const arrays = this.savedArrays(this.cohort.streams.save());
    return arrays.reduce((sum, array) => sum + array.length, 0) / this.cohort.chains;
  }

  /** Writes `[chain][entry]`, which does not depend on how chains are grouped. */
  save(saved: Float64Array): void {
    this.forEachSaved(this.cohort.streams.save(), (array, index, place) => {
      saved[place] = array[index];
    });
  }

  restore(saved: Float64Array): void {
    const streams = this.cohort.streams.save();
    this.forEachSaved(streams, (array, index, place) => {
      array[index] = saved[place];
    });
    this.cohort.streams.restore(streams);
  }

  private savedArrays(streams: Float64Array): (Float32Array | Float64Array)[] {
    const { proposers, state } = this.sweep;
    return [
      streams,
      ...state,
      ...proposers.flatMap(({ moments }) => [moments.sums, moments.products]),
    ];
  }

  private forEachSaved(
    streams: Float64Array,
    visit: (array: Float32Array | Float64Array, index: number, place: number) => void,
  ): void {
    const { chains } = this.cohort;
    const arrays = this.savedArrays(streams);
    let place = 0;
    for (let chain = 0; chain < chains; chain++) {
      for (const array of arrays)
        for (let index = chain; index < array.length; index += chains) visit(array, index, place++);
    }
  }
}
