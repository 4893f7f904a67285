/** Consecutive chains that share each kernel call. Each has its numbers to itself, end to end. */
import { MOVES, type Output, type Program, type UnitLoop } from '../../model/sweep/program.js';
import { runStart } from '../../models/draws.js';
import { PROBABILITY_UNITS, type Block, type BlockResult } from '../engine.js';
import { ChainMemory, RANDOM_WORDS } from '../program/memory.js';
import { Runner, type Task } from '../program/runner.js';
import { copyLanes } from '../threaded-chains.js';
import { compileUnitLoop } from './host-loops.js';
import { kernelTask, Workspace } from './kernel-call.js';
import { Kernels } from './kernels.js';
import type { Passes } from './runtime/passes.js';

type HostLoop = ReturnType<typeof compileUnitLoop>;

/** A program's code, which all of a thread's cohorts share. */
export class Compiled {
  readonly kernels: Kernels;
  private readonly loops = new Map<UnitLoop, HostLoop>();

  constructor(readonly program: Program) {
    this.kernels = new Kernels(program);
  }

  loopOf(action: UnitLoop): HostLoop {
    const loop = this.loops.get(action) ?? compileUnitLoop(this.program, action);
    this.loops.set(action, loop);
    return loop;
  }
}

/** The block in hand, and its sums as `[entry][chain]`. */
interface Turn {
  readonly result: BlockResult;
  readonly accepted: Uint32Array;
  readonly probabilities: Uint32Array;
}

export class GpuJsCohort {
  readonly memory: ChainMemory;
  private readonly runner: Runner;
  private readonly workspace = new Workspace();
  private passes: Passes | undefined;
  private turn: Turn | undefined;

  /** @param first The place of its first chain in the job. */
  constructor(
    private readonly compiled: Compiled,
    readonly first: number,
    chains: number,
  ) {
    const { program } = compiled;
    // An odd number of cache lines, so that the chains' numbers do not crowd one set of the cache.
    const chain = 8 * (Math.ceil(program.memory.end / 8) | 1);
    const values = new Float64Array(chains * chain);
    this.memory = new ChainMemory(program, values, new Uint32Array(RANDOM_WORDS * chains), {
      chain,
      unit: 1,
    });
    this.runner = new Runner(this.memory, (actions) =>
      actions.flatMap((action): Task[] => {
        if (action.kind === 'units') return [compiled.loopOf(action)(this.memory)];
        if (action.kind === 'output') return [this.outputTask(action)];
        return (compiled.kernels.calls.get(action) ?? []).map((call) => {
          const task = kernelTask(this.memory, call, this.workspace);
          return async () => {
            await task(this.passes as Passes);
          };
        });
      }),
    );
  }

  /** @param passes Only a probe's start has any. */
  start(passes?: Passes): Promise<void> {
    this.passes = passes;
    return this.runner.start();
  }

  async advance(passes: Passes, block: Block, result: BlockResult): Promise<void> {
    const { chains } = this.memory;
    const jobChains = result.draws.chains;
    const accepted = new Uint32Array(MOVES.length * chains);
    const probabilities = new Uint32Array((result.probabilitySums.length / jobChains) * chains);
    this.passes = passes;
    this.turn = { result, accepted, probabilities };
    await this.runner.advance(block);
    this.turn = undefined;
    copyLanes(accepted, chains, result.accepted, jobChains, this.first);
    copyLanes(probabilities, chains, result.probabilitySums, jobChains, this.first);
  }

  private outputTask({ source, target, offset }: Output): Task {
    const { memory, first } = this;
    if (target === 'accepted' || target === 'probabilities') {
      const scale = target === 'accepted' ? 1 : PROBABILITY_UNITS;
      return () => {
        addRounded(
          memory,
          source,
          scale,
          (this.turn as Turn)[target].subarray(offset * memory.chains),
        );
      };
    }
    return (draw) => {
      const { draws } = (this.turn as Turn).result;
      const { lanes } = draws;
      const starts = new Float64Array(memory.chains).map((_, chain) => {
        const place = first + chain;
        return (
          runStart(draws, target, Math.floor(place / lanes), offset) +
          draw * lanes +
          (place % lanes)
        );
      });
      copyDraw(memory, source, draws[target], starts, runStart(draws, target, 0, 1));
    };
  }
}

function addRounded(
  memory: ChainMemory,
  source: Output['source'],
  scale: number,
  sums: Uint32Array,
): void {
  const { values, chains, strides } = memory;
  const [first, units] = [memory.startOf(source, 0), memory.program.units[source.over]];
  for (let unit = 0, to = 0; unit < units; unit++) {
    for (let chain = 0; chain < chains; chain++)
      sums[to++] += (values[first + unit + chain * strides.chain] * scale + 0.5) | 0;
  }
}

/** @param starts Where each chain's first unit goes. */
function copyDraw(
  memory: ChainMemory,
  source: Output['source'],
  target: Float32Array | Uint8Array,
  starts: Float64Array,
  stride: number,
): void {
  const { values, chains, strides } = memory;
  const [first, units] = [memory.startOf(source, 0), memory.program.units[source.over]];
  for (let unit = 0; unit < units; unit++) {
    for (let chain = 0; chain < chains; chain++)
      target[starts[chain] + unit * stride] = values[first + unit + chain * strides.chain];
  }
}
