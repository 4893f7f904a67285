/** Takes a program's steps in order. An engine supplies only the actions. */
import type { Action, Condition, Relabelling, Step } from '../../model/sweep/program.js';
import { takeTurns } from '../../platform/threads.js';
import { isWalk, keptSweeps, type Block } from '../engine.js';
import type { ChainMemory } from './memory.js';
import { relabeller } from './relabel.js';

/** @param draw Counted within the block. */
export type Task = (draw: number) => void | Promise<void>;

/** No more sets of conditions than this can hold. */
export const KINDS_OF_SWEEP = 32;

/** What holds in a block's sweep, which is counted from 0. */
export function conditionsOf(block: Block, sweep: number, isKept: boolean): Condition[] {
  const holding: Condition[] = [isWalk(block, sweep) ? 'walking' : 'jumping'];
  if (block.gatherMoments) holding.push('tuning');
  if (!block.holdPopulation) holding.push('released');
  if (block.keep) holding.push('averaging');
  if (isKept) holding.push('recording');
  return holding;
}

type Printed = Exclude<Action, Relabelling>;

export class Runner {
  /** By the conditions that hold. */
  private readonly sweeps = new Map<string, Task[]>();
  private opening: Task[] | undefined;

  /** @param compile Is given actions that follow each other. */
  constructor(
    private readonly memories: readonly ChainMemory[],
    private readonly compile: (actions: readonly Printed[]) => Task[],
  ) {}

  async start(): Promise<void> {
    this.opening ??= this.tasksOf(this.memories[0].program.start);
    for (const task of this.opening) await task(0);
  }

  async advance(block: Block): Promise<void> {
    const kept = keptSweeps(block);
    // Only these two things tell a block's sweeps apart.
    const tasks: Task[][] = [];
    for (let sweep = 0, draw = 0; sweep < block.sweeps; sweep++) {
      const isKept = kept.at(draw) === sweep;
      const kind = 2 * Number(isKept) + Number(isWalk(block, sweep));
      for (const task of (tasks[kind] ??= this.sweepOf(conditionsOf(block, sweep, isKept)))) {
        const pending = task(draw);
        if (pending) await pending;
      }
      if (isKept) draw++;
      await takeTurns();
    }
  }

  private sweepOf(holding: readonly Condition[]): Task[] {
    const name = holding.join();
    const isDue = ({ conditions }: Step): boolean =>
      conditions.every((each) => holding.includes(each));
    const tasks =
      this.sweeps.get(name) ?? this.tasksOf(this.memories[0].program.sweep.filter(isDue));
    this.sweeps.set(name, tasks);
    return tasks;
  }

  private tasksOf(steps: readonly Step[]): Task[] {
    const [tasks, waiting]: [Task[], Printed[]] = [[], []];
    for (const action of [...steps.map((step) => step.action), null]) {
      if (action && action.kind !== 'relabel') waiting.push(action);
      else if (waiting.length > 0) tasks.push(...this.compile(waiting.splice(0)));
      if (action?.kind === 'relabel')
        tasks.push(...this.memories.map((memory) => relabeller(memory, action)));
    }
    return tasks;
  }
}
