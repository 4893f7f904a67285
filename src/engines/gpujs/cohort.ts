/** Consecutive bundles that share each kernel call. */
import { MOVES, type Output, type ResponseLoop } from '../../model/sweep/program.js';
import { runStart } from '../../models/draws.js';
import { PROBABILITY_UNITS, type Block, type BlockResult } from '../engine.js';
import { Runner, type Task } from '../program/runner.js';
import { LANES } from '../simd/image.js';
import { copyLanes } from '../threaded-chains.js';
import type { Bundle } from './host.js';
import { kernelTask, Workspace } from './kernel-call.js';
import type { Kernels } from './kernels.js';
import type { Passes } from './runtime/passes.js';

/** The block in hand, and its sums as `[entry][chain]`. */
interface Turn {
  readonly result: BlockResult;
  readonly accepted: Uint32Array;
  readonly probabilities: Uint32Array;
}

export class GpuJsCohort {
  private readonly chains: number;
  private readonly runner: Runner;
  private readonly workspace = new Workspace();
  private passes: Passes | undefined;
  private turn: Turn | undefined;

  constructor(
    private readonly kernels: Kernels,
    private readonly bundles: readonly Bundle[],
  ) {
    this.chains = bundles.length * LANES;
    const memories = bundles.map(({ memory }) => memory);
    this.runner = new Runner(memories, (actions) => {
      const tasks: Task[] = [];
      // A bundle does all that it can before the next begins, and so stays in the cache.
      const waiting = bundles.map((): Task[] => []);
      for (const action of [...actions, null]) {
        if (action && action.kind !== 'responses')
          bundles.forEach((bundle, at) =>
            waiting[at].push(
              action.kind === 'units' ? bundle.taskOf(action) : this.outputTask(action, bundle),
            ),
          );
        else tasks.push(...waiting.flatMap((own) => own.splice(0)));
        if (action?.kind === 'responses') tasks.push(...this.kernelTasks(action));
      }
      return tasks;
    });
  }

  /** @param passes Only a probe's start has any. */
  start(passes?: Passes): Promise<void> {
    this.passes = passes;
    return this.runner.start();
  }

  async advance(passes: Passes, block: Block, result: BlockResult): Promise<void> {
    const { chains } = this;
    const [{ first }] = this.bundles;
    const jobChains = result.draws.chains;
    const accepted = new Uint32Array(MOVES.length * chains);
    const probabilities = new Uint32Array((result.probabilitySums.length / jobChains) * chains);
    this.passes = passes;
    this.turn = { result, accepted, probabilities };
    await this.runner.advance(block);
    this.turn = undefined;
    copyLanes(accepted, chains, result.accepted, jobChains, first);
    copyLanes(probabilities, chains, result.probabilitySums, jobChains, first);
  }

  private kernelTasks(loop: ResponseLoop): Task[] {
    const memories = this.bundles.map(({ memory }) => memory);
    return (this.kernels.calls.get(loop) ?? []).map((call) => {
      const task = kernelTask(memories, call, this.workspace);
      return async () => {
        await task(this.passes as Passes);
      };
    });
  }

  private outputTask({ source, target, offset }: Output, { memory, first }: Bundle): Task {
    const start = memory.startOf(source, 0);
    const values = memory.values.subarray(start, start + LANES * memory.program.units[source.over]);
    if (target === 'accepted' || target === 'probabilities') {
      const scale = target === 'accepted' ? 1 : PROBABILITY_UNITS;
      const { chains } = this;
      return () => {
        const sums = (this.turn as Turn)[target];
        let to = offset * chains + first - this.bundles[0].first;
        for (let from = 0; from < values.length; to += chains)
          for (let lane = 0; lane < LANES; lane++)
            sums[to + lane] += (values[from++] * scale + 0.5) | 0;
      };
    }
    return (draw) => {
      const { draws } = (this.turn as Turn).result;
      const { lanes, [target]: kept } = draws;
      let to = runStart(draws, target, Math.floor(first / lanes), offset);
      to += draw * lanes + (first % lanes);
      for (let from = 0; from < values.length; to += draws.draws * lanes)
        for (let lane = 0; lane < LANES; lane++) kept[to + lane] = values[from++];
    };
  }
}
