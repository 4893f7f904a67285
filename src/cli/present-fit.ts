/** Prints a fit, whether new, resumed or merged, and says how to go on with one that is stopped. */
import type { Fit } from '../findings/fit.js';
import type { FitOptions } from '../options/fit.js';
import { shellPath } from '../platform/shell.js';
import { printable } from '../report/terminal/printable.js';
import { EXIT, patiently } from './exit.js';
import type { OutputFlags } from './flags/common.js';
import { present } from './present.js';

export interface FitFlags extends OutputFlags {
  readonly strict?: boolean;
}

interface FitPresentation extends FitFlags {
  readonly signal: AbortSignal;
  /** The run's folder, if it has one. */
  readonly out?: string;
  /** Whether the folder holds the run before the work begins. */
  readonly isSaved?: boolean;
}

type Hooks = Pick<FitOptions, 'onProgress' | 'onCheckpoint'>;

export async function presentFit(
  work: (hooks: Hooks) => Promise<Fit>,
  { strict, out, isSaved = false, ...presentation }: FitPresentation,
): Promise<void> {
  const { signal } = presentation;
  const run = { isSaved };
  let fit: Fit;
  const onCheckpoint = (): void => void (run.isSaved = true);
  try {
    const { convergence, search, warnings } = await present(
      async (onProgress) => {
        fit = await patiently(work({ onProgress, onCheckpoint }), () => run.isSaved);
        return fit.result;
      },
      async (result) => [
        ...(await import('../report/terminal/fit.js')).summarizeFit(fit),
        ...(out === undefined
          ? []
          : (await import('./summary/saved.js')).savedSection(result, out)),
      ],
      presentation,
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
