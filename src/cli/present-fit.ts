/** Prints a fit, whether new, resumed or merged, and says how to go on with one that is stopped. */
import type { ModelFit } from '../findings/fit.js';
import { shellPath } from '../platform/shell.js';
import { printable } from '../report/terminal/printable.js';
import { EXIT, patiently } from './exit.js';
import type { OutputFlags } from './flags/common.js';
import { present } from './present.js';

export interface FitFlags extends OutputFlags {
  readonly strict?: boolean;
}

/** The run's folder, if it has one, and whether that holds the run before the work begins. */
interface Folder {
  readonly out?: string;
  readonly isSaved?: boolean;
}

export async function presentFit<Flags extends FitFlags>(
  { strict, ...flags }: Flags & { readonly signal: AbortSignal },
  work: (options: Omit<Flags, 'strict'>, onCheckpoint: () => void) => Promise<ModelFit>,
  { out, isSaved = false }: Folder,
): Promise<void> {
  const { signal } = flags;
  const run = { isSaved };
  const onCheckpoint = (): void => void (run.isSaved = true);
  let fit: ModelFit;
  try {
    const { convergence, search, warnings } = await present(
      flags,
      async (options) =>
        (fit = await patiently(work(options, onCheckpoint), () => run.isSaved)).result,
      async (result) => [
        ...(await (await import('../commands/steps/present.js')).summaryOf(fit)),
        ...(out === undefined
          ? []
          : (await import('./summary/saved.js')).savedSection(result, out)),
      ],
    );
    const isRough = warnings.some(({ code }) => code === 'evidence-unreliable');
    if (strict && ((convergence ?? search)?.converged === false || isRough))
      process.exitCode = EXIT.notConverged;
  } catch (error) {
    if (out !== undefined && run.isSaved && signal.aborted && error === signal.reason) {
      const command = `condorcet resume ${shellPath(out)}`;
      process.stderr.write(`Stopped, and saved. To go on: ${printable(command)}\n`);
    }
    throw error;
  }
}
