import type { Block, BlockResult } from '../engine.js';
import { ProgramSlice, type ProgramSetup } from '../program/slice.js';
import type { SliceSetup } from '../threaded-chains.js';
import { Compiled, GpuJsCohort } from './cohort.js';
import { CompiledPasses, type Passes } from './runtime/passes.js';
import { throughRelay } from './runtime/relay.js';
import { openRuntime } from './runtime/runtime.js';
import { WaitingClock } from './runtime/waiting-clock.js';

export interface SliceOptions extends ProgramSetup {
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
export class GpuJsSlice extends ProgramSlice<SliceOptions, GpuJsCohort> {
  private readonly compiled: Compiled;
  private passes: Passes | undefined;

  constructor(setup: SliceSetup<SliceOptions>) {
    super(setup);
    const { first, end, extra } = setup;
    this.compiled = new Compiled(extra.program);
    for (let chain = first; chain < end; chain += extra.cohortSize)
      this.cohorts.push(
        new GpuJsCohort(this.compiled, chain, Math.min(extra.cohortSize, end - chain)),
      );
  }

  protected start(cohort: GpuJsCohort): Promise<void> {
    return cohort.start();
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
        this.compiled.kernels.passes,
        maxBufferBytes,
      );
      const clock = new WaitingClock(this.passes, 1);
      // One after another, so that a cohort stays in the cache for the whole block.
      for (const cohort of this.cohorts) await cohort.advance(clock, block, result);
      waited = clock.seconds;
    }
    return (performance.now() - began) / 1000 - waited;
  }
}
