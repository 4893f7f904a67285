/** The chains of one thread. Each bundle runs a whole block in turn, so that it stays in cache. */
import { runStart } from '../../models/draws.js';
import type { Block, BlockResult, Moments, Proposals } from '../engine.js';
import { ProgramSlice, type Cohort, type ProgramSetup } from '../program/slice.js';
import { copyLanes, type SliceSetup } from '../threaded-chains.js';
import { LANES } from './image.js';
import { createBundle, Machine } from './machine.js';

export class SimdSlice extends ProgramSlice<ProgramSetup, Cohort> {
  private built: Machine | undefined;
  private proposals: readonly Proposals[] = [];

  constructor(setup: SliceSetup<ProgramSetup>) {
    super(setup);
    for (let first = setup.first; first < setup.end; first += LANES)
      this.cohorts.push({ first, memory: createBundle(setup.extra.program) });
  }

  private get machine(): Machine {
    const { extra, job } = this.setup;
    return (this.built ??= new Machine(extra.program, job.superchainSize % LANES === 0));
  }

  protected start({ memory }: Cohort): Promise<void> {
    return this.machine.holding(memory, false, () => this.machine.runner.start());
  }

  protected useProposals(proposals: readonly Proposals[]): void {
    this.proposals = proposals;
  }

  async advance(block: Block, { draws, probabilitySums, accepted }: BlockResult): Promise<number> {
    const { machine, jobChains } = this;
    for (const { first, memory } of this.cohorts) {
      const results = machine.expect(draws.shape, draws.draws);
      this.forEachProposal(this.proposals, first, LANES, machine.setProposals);
      await machine.holding(memory, block.gatherMoments, () => machine.runner.advance(block));
      for (const kind of ['reals', 'categories'] as const)
        draws[kind].set(results[kind], runStart(draws, kind, first / LANES, 0));
      copyLanes(results.accepted, LANES, accepted, jobChains, first);
      copyLanes(results.probabilities, LANES, probabilitySums, jobChains, first);
    }
    return 0;
  }

  override takeMoments(moments: readonly Moments[]): void {
    super.takeMoments(moments);
    // Zeros that were never written take no memory, and these may never be written again.
    this.cohorts.forEach(({ first, memory }, at) => {
      this.cohorts[at] = { first, memory: createBundle(memory.program, memory) };
    });
  }

  override rest(): void {
    this.built = undefined;
  }
}
