/** The chains of one thread. Each bundle runs a whole block in turn, so that it stays in cache. */
import { runStart } from '../../models/draws.js';
import type { Block, BlockResult } from '../engine.js';
import { ProgramSlice, type Cohort, type ProgramSetup } from '../program/slice.js';
import { copyLanes, type SliceSetup } from '../threaded-chains.js';
import { LANES } from './image.js';
import { createBundle, Machine } from './machine.js';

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
