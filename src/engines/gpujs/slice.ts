import type { Block, BlockResult, Proposals } from '../engine.js';
import { ProgramSlice, type ProgramSetup } from '../program/slice.js';
import { LANES } from '../simd/image.js';
import type { SliceSetup } from '../threaded-chains.js';
import { GpuJsCohort } from './cohort.js';
import { createBundles, type Bundle } from './host.js';
import { Kernels } from './kernels.js';
import { CompiledPasses, type Passes } from './runtime/passes.js';
import { throughRelay } from './runtime/relay.js';
import { openRuntime } from './runtime/runtime.js';
import { WaitingClock } from './runtime/waiting-clock.js';

export interface SliceOptions extends ProgramSetup {
  readonly cohortBundles: number;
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
export class GpuJsSlice extends ProgramSlice<SliceOptions, Bundle> {
  private readonly kernels: Kernels;
  private readonly callers: GpuJsCohort[] = [];
  private passes: Passes | undefined;

  constructor(setup: SliceSetup<SliceOptions>) {
    super(setup);
    const { program, cohortBundles, kernels } = setup.extra;
    this.kernels = new Kernels(program);
    const bundles = createBundles(kernels.mode, program, setup.first, setup.end);
    this.cohorts.push(...bundles);
    while (bundles.length > 0)
      this.callers.push(new GpuJsCohort(this.kernels, bundles.splice(0, cohortBundles)));
  }

  protected start(bundle: Bundle): Promise<void> {
    return new GpuJsCohort(this.kernels, [bundle]).start();
  }

  protected useProposals(proposals: readonly Proposals[]): void {
    for (const { first, memory } of this.cohorts)
      this.forEachProposal(proposals, first, LANES, (field, chain, values) => {
        memory.write([field], chain, values);
      });
  }

  async advance(block: Block, result: BlockResult): Promise<number> {
    const began = performance.now();
    const { kernels } = this.setup.extra;
    let waited = 0;
    if (kernels.mode === 'webgpu') {
      // Side by side, so that the host works on one cohort while the GPU works on another.
      await throughRelay(channelName(kernels.relay, this.setup.first), async (passes) => {
        const clock = new WaitingClock(passes, this.callers.length);
        await Promise.all(this.callers.map((cohort) => cohort.advance(clock, block, result)));
        waited = clock.seconds;
      });
    } else {
      const { mode, maxBufferBytes } = kernels;
      this.passes ??= new CompiledPasses(
        await openRuntime(mode),
        this.kernels.passes,
        maxBufferBytes,
      );
      const clock = new WaitingClock(this.passes, 1);
      // One after another, so that a cohort stays in the cache for the whole block.
      for (const cohort of this.callers) await cohort.advance(clock, block, result);
      waited = clock.seconds;
    }
    return (performance.now() - began) / 1000 - waited;
  }
}
