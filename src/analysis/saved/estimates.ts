/** Runs of the methods other than MCMC. They have no chains, so each is saved once, whole. */
import { checkDestination } from '../../store/destination.js';
import { RunWriter } from '../../store/run-writer.js';
import { readEstimate, type SavedEstimate } from '../../store/saved-run.js';
import type { FitOptions } from '../options/fit.js';
import { addReport } from '../report/add.js';
import type { FitResult } from '../result.js';
import type { EstimateSettings } from '../settings.js';
import { tableWriters } from './saving.js';

export type EstimatedRun = SavedEstimate<EstimateSettings, FitResult>;

/** Refuses a bad `out` at once. The folder is touched only by the function that this returns. */
export async function estimateSaver(
  out: string,
  { force = false, signal }: Pick<FitOptions, 'force' | 'signal'>,
): Promise<(run: EstimatedRun) => Promise<void>> {
  await checkDestination(out, force);
  return async (run) => {
    const writer = await RunWriter.create(out, run, { force, signal });
    try {
      // Such a run cannot be resumed, so a signal must not leave it without its tables.
      await writer.saveResults(tableWriters(run.result));
      await addReport(out, run, run.result.warnings);
    } finally {
      await writer.close();
    }
  };
}

/** `null` for a run of MCMC, which `readFinishedRun` reads. */
export function readEstimatedRun(path: string, signal?: AbortSignal): Promise<EstimatedRun | null> {
  return readEstimate(path, signal);
}
