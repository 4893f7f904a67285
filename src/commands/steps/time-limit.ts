/** Holds a whole command to its time limit, or says that it could not. */
import { fixed } from '../../data/figures.js';
import type { ModelResult } from '../../findings/result.js';
import type { Model } from '../../models/model.js';
import { reserveFor, type Tasks } from '../../sampling/reserve.js';
import type { Context } from './stages.js';

export function withReserve(
  context: Context,
  model: Model,
  tasks: Omit<Tasks, 'threads'>,
): Context {
  const { timeLimit, threads } = context;
  if (timeLimit === Infinity) return context;
  const reserve = reserveFor(model, 1000 * timeLimit, { ...tasks, threads: threads.count });
  return { ...context, reserve };
}

/** A later call brings the warning up to date. */
export function warnIfLate(result: ModelResult, { timeLimit, deadline }: Context): void {
  const over = (performance.now() - deadline) / 1000;
  if (over <= 0) return;
  const code = 'time-limit-passed';
  const message =
    `--time-limit ${timeLimit} is too short to be kept with these data: it took ${fixed(timeLimit + over, 1)} seconds, ` +
    `since reading, the first sweeps or steps, summaries and saving cannot be cut short. Try ${Math.ceil(2 * (timeLimit + over))} or more.`;
  result.warnings = [...result.warnings.filter((each) => each.code !== code), { code, message }];
}
