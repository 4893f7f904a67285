/** Takes a program's steps in order. An engine supplies only the actions. */
import type { Action, Condition, Relabelling, Step } from '../../model/sweep/program.js';
import { takeTurns } from '../../platform/threads.js';
import { isWalk, keptSweeps, type Block } from '../engine.js';
import type { ChainMemory } from './memory.js';
import { relabeller } from './relabel.js';

/** @param draw Counted within the block. */
export type Task = (draw: number) => void | Promise<void>;

/** What holds in a block's sweep, which is counted from 0. */
export function conditionsOf(block: Block, sweep: number, isKept: boolean): Condition[] {
  const holding: Condition[] = [isWalk(block, sweep) ? 'walking' : 'jumping'];
  if (block.gatherMoments) holding.push('tuning');
  if (!block.holdPopulation) holding.push('released');
  if (block.keep) holding.push('averaging');
  if (isKept) holding.push('recording');
  return holding;
}

export function dueSteps<Own extends Pick<Step, 'conditions'>>(
  steps: readonly Own[],
  holding: readonly Condition[],
): Own[] {
  return steps.filter(({ conditions }) => conditions.every((each) => holding.includes(each)));
}

export class Runner {
  private readonly tasks = new Map<Action, Task>();
  /** By the conditions that hold. */
  private readonly sweeps = new Map<string, Task[]>();

  constructor(
    private readonly memory: ChainMemory,
    private readonly compile: (action: Exclude<Action, Relabelling>) => Task,
  ) {}

  async start(): Promise<void> {
    for (const task of this.tasksOf(this.memory.program.start, [])) await task(0);
  }

  async advance(block: Block): Promise<void> {
    const kept = keptSweeps(block);
    for (let sweep = 0, draw = 0; sweep < block.sweeps; sweep++) {
      const isKept = kept.at(draw) === sweep;
      for (const task of this.sweepOf(conditionsOf(block, sweep, isKept))) {
        const pending = task(draw);
        if (pending) await pending;
      }
      if (isKept) draw++;
      await takeTurns();
    }
  }

  private sweepOf(holding: readonly Condition[]): Task[] {
    const name = holding.join();
    const tasks = this.sweeps.get(name) ?? this.tasksOf(this.memory.program.sweep, holding);
    this.sweeps.set(name, tasks);
    return tasks;
  }

  private tasksOf(steps: readonly Step[], holding: readonly Condition[]): Task[] {
    return dueSteps(steps, holding).map(({ action }) => {
      const task =
        this.tasks.get(action) ??
        (action.kind === 'relabel' ? relabeller(this.memory, action) : this.compile(action));
      this.tasks.set(action, task);
      return task;
    });
  }
}
