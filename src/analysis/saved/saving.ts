/** Saves a fit. This, and the store, are loaded only when there is one to save. */
import { writeDurably } from '../../platform/disk.js';
import { chunks } from '../../platform/output.js';
import { checkDestination } from '../../store/destination.js';
import { inferenceData } from '../../store/inference-data.js';
import { RunWriter, type Results } from '../../store/run-writer.js';
import type { SavedRun } from '../../store/saved-run.js';
import { writeZarr } from '../../store/zarr.js';
import type { FitOptions } from '../options/fit.js';
import { addReport } from '../report/add.js';
import type { FitResult } from '../result.js';
import type { RunSettings } from '../settings.js';
import type { Context, Fitted } from '../stages.js';
import { itemsTable, respondentsTable, summaryText } from './result-tables.js';

/** Refuses a bad `out` at once. The folder is touched only by the function that this returns. */
export async function destinationOf(
  out: string,
  options: Pick<FitOptions, 'force' | 'signal' | 'onCheckpoint'>,
): Promise<(run: SavedRun<RunSettings>) => Promise<RunWriter>> {
  await checkDestination(out, options.force ?? false);
  return (run) => RunWriter.create(out, run, options);
}

export async function saveResults(
  writer: RunWriter,
  { result, model, run, settings }: Fitted,
  { signal, began }: Context,
): Promise<void> {
  await writer.saveResults({
    ...tableWriters(result, signal),
    'draws.zarr': (path) => writeZarr(path, inferenceData(model, run.state, result.seed), signal),
  });
  const subject = { result, data: model.data, settings, chains: { model, run } };
  await addReport(writer.path, subject, result.warnings);
  result.seconds.total = (performance.now() - began) / 1000;
}

export function tableWriters(result: FitResult, signal?: AbortSignal): Results {
  const text = (pieces: Iterable<string>) => (path: string) =>
    writeDurably(path, chunks(pieces, signal));
  return {
    'summary.json': text([summaryText(result)]),
    'items.csv': text(itemsTable(result)),
    'respondents.csv': text(respondentsTable(result)),
  };
}
