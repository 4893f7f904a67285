/** The chains of one thread. Each bundle runs a whole block in turn, so that it stays in cache. */
import { planSweep } from '../../model/sweep/plan.js';
import { PROGRAM_VERSION } from '../../model/sweep/program.js';
import { runStart } from '../../models/draws.js';
import type { Threads } from '../../platform/threads.js';
import type { Block, BlockResult, Chains, Job } from '../engine.js';
import { ProgramSlice, type Cohort, type ProgramSetup } from '../program/slice.js';
import { copyLanes, startThreadedChains, type SliceSetup } from '../threaded-chains.js';
import { LANES } from './image.js';
import { createBundle, Machine } from './machine.js';

export function startProgram(job: Job, threads: Threads): Promise<Chains> {
  return startThreadedChains(job, threads, {
    service: { module: 'engines/simd/slice.js', type: SimdSlice },
    lanes: LANES,
    version: PROGRAM_VERSION,
    extra: { program: planSweep(job.model.posterior, job.model.sampler), lanes: LANES },
  });
}

export class SimdSlice extends ProgramSlice<ProgramSetup, Cohort> {
  private readonly machine: Machine;

  constructor(setup: SliceSetup<ProgramSetup>) {
    super(setup);
    const { program } = setup.extra;
    this.machine = new Machine(program);
    for (let first = setup.first; first < setup.end; first += LANES)
      this.cohorts.push({ first, memory: createBundle(program) });
  }

  protected start({ memory }: Cohort): Promise<void> {
    return this.machine.holding(memory, () => this.machine.runner.start());
  }

  async advance(block: Block, { draws, probabilitySums, accepted }: BlockResult): Promise<number> {
    const { machine, jobChains } = this;
    for (const { first, memory } of this.cohorts) {
      const results = machine.expect(draws.shape, draws.draws);
      await machine.holding(memory, () => machine.runner.advance(block));
      for (const kind of ['reals', 'categories'] as const)
        draws[kind].set(results[kind], runStart(draws, kind, first / LANES, 0));
      copyLanes(results.accepted, LANES, accepted, jobChains, first);
      copyLanes(results.probabilities, LANES, probabilitySums, jobChains, first);
    }
    return 0;
  }
}
