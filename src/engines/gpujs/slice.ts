import type { AnyModel, Block, BlockResult, Moments, Proposals } from '../engine.js';
import type { ChainSlice, SliceSetup } from '../threaded-chains.js';
import { RunningCohort } from './running-cohort.js';
import { CompiledPasses, type Passes } from './runtime/passes.js';
import { throughRelay } from './runtime/relay.js';
import { openRuntime } from './runtime/runtime.js';
import { WaitingClock } from './runtime/waiting-clock.js';
import type { Sampler } from './sampler.js';
import { samplerFor } from './samplers.js';

export interface SliceOptions {
  readonly lanes: number;
  readonly cohortSize: number;
  /** A CPU's kernels run on the slice's own thread, and a GPU's through a relay. */
  readonly kernels:
    | { readonly mode: 'webasm' | 'cpu'; readonly maxBufferBytes: number }
    | { readonly mode: 'webgpu'; readonly relay: string };
}

/** The relay's channel for the slice that begins at chain `first`. */
export function channelName(relay: string, first: number): string {
  return `${relay} ${first}`;
}

/** One thread's chains. */
export class GpuJsSlice implements ChainSlice {
  private readonly sampler: Sampler;
  private readonly cohorts: RunningCohort[] = [];
  private passes: Passes | undefined;

  constructor(private readonly setup: SliceSetup<SliceOptions, AnyModel>) {
    const { job, first, end, extra } = setup;
    this.sampler = samplerFor(job.model);
    for (let chain = first; chain < end; chain += extra.cohortSize) {
      const chains = Math.min(extra.cohortSize, end - chain);
      this.cohorts.push(new RunningCohort(job, this.sampler, chain, chains));
    }
  }

  tune(proposals: readonly Proposals[]): void {
    for (const cohort of this.cohorts) cohort.tune(proposals);
  }

  async advance(block: Block, result: BlockResult): Promise<number> {
    const began = performance.now();
    const { kernels } = this.setup.extra;
    let waited = 0;
    if (kernels.mode === 'webgpu') {
      // Side by side, so that the host works on one cohort while the GPU works on another.
      await throughRelay(channelName(kernels.relay, this.setup.first), async (passes) => {
        const clock = new WaitingClock(passes, this.cohorts.length);
        await Promise.all(this.cohorts.map((cohort) => cohort.advance(clock, block, result)));
        waited = clock.seconds;
      });
    } else {
      const { mode, maxBufferBytes } = kernels;
      this.passes ??= new CompiledPasses(
        await openRuntime(mode),
        this.sampler.passes,
        maxBufferBytes,
      );
      const clock = new WaitingClock(this.passes, 1);
      // One after another, so that a cohort stays in the cache for the whole block.
      for (const cohort of this.cohorts) await cohort.advance(clock, block, result);
      waited = clock.seconds;
    }
    return (performance.now() - began) / 1000 - waited;
  }

  takeMoments(moments: readonly Moments[]): void {
    for (const cohort of this.cohorts) cohort.takeMoments(moments);
  }

  save(): Uint8Array {
    const saved = this.blankState();
    for (const cohort of this.cohorts) cohort.save(this.partOf(saved, cohort));
    return new Uint8Array(saved.buffer);
  }

  restore(state: Uint8Array): void {
    const saved = this.blankState();
    if (state.length !== saved.byteLength)
      throw new Error('The saved state is not of this job on the gpujs engine.');
    new Uint8Array(saved.buffer).set(state);
    for (const cohort of this.cohorts) cohort.restore(this.partOf(saved, cohort));
  }

  /** Room for whole bundles. */
  private blankState(): Float64Array {
    const { first, end, extra } = this.setup;
    const chains = Math.ceil((end - first) / extra.lanes) * extra.lanes;
    return new Float64Array(chains * this.cohorts[0].savedLength());
  }

  private partOf(saved: Float64Array, running: RunningCohort): Float64Array {
    return saved.subarray((running.cohort.first - this.setup.first) * running.savedLength());
  }
}
