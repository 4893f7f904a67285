/** Runs of the methods other than MCMC. They have no chains, so each is saved once, whole. */
import type { RunWriter } from '../../store/run-writer.js';
import { readEstimate, type SavedEstimate } from '../../store/saved-run.js';
import type { FitOptions } from '../../options/fit.js';
import type { FitResult } from '../../findings/result.js';
import type { EstimateSettings } from '../../options/settings.js';
import { destinationOf, resultsOf } from './saving.js';

export type EstimatedRun = SavedEstimate<EstimateSettings, FitResult>;

/** Refuses a bad `out` at once. The folder is touched only by the function that this returns. */
export async function estimateSaver(
  out: string,
  source: unknown,
  options: Pick<FitOptions, 'force' | 'signal'>,
): Promise<(run: EstimatedRun) => Promise<void>> {
  const destination = await destinationOf(out, source, options);
  return async (run) => {
    const writer = await destination(run);
    await saveEstimates(writer, run).finally(() => writer.close());
  };
}

/**
 * It is quick, so no signal stops it.
 *
 * @returns Whether there was anything to write.
 */
export async function saveEstimates(writer: RunWriter, run: EstimatedRun): Promise<boolean> {
  const { warnings, hasWritten } = await writer.saveResults(await resultsOf(run));
  run.result.warnings.push(...warnings);
  return hasWritten || warnings.length > 0;
}

/** `null` for a run of MCMC, which `readFinishedRun` reads. */
export function readEstimatedRun(path: string, signal?: AbortSignal): Promise<EstimatedRun | null> {
  return readEstimate(path, signal);
}
