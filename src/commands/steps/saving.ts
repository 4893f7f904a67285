/** Saves a fit. This, and the store, are loaded only when there is one to save. */
import { checkFolder, RUN_FOLDER } from '../../store/destination.js';
import { inferenceData } from '../../store/inference-data.js';
import { REPORT } from '../../store/manifest.js';
import type { Results } from '../../store/result-folder.js';
import { RunWriter } from '../../store/run-writer.js';
import type { SavedEstimate, SavedRun } from '../../store/saved-run.js';
import { zarrFiles } from '../../store/zarr.js';
import type { FitOptions } from '../../options/fit.js';
import { inputsOf } from '../../options/save.js';
import type { Subject } from '../../report/subject.js';
import type { Context, Fitted } from './stages.js';
import { itemsTable, respondentsTable, summaryText } from '../../report/result-tables.js';

/** Refuses a bad `out` at once. The folder is touched only by the function that this returns. */
export async function destinationOf(
  out: string,
  source: unknown,
  options: Pick<FitOptions, 'force' | 'signal' | 'onCheckpoint'>,
): Promise<(run: SavedRun<unknown> | SavedEstimate<object, unknown>) => Promise<RunWriter>> {
  const claim = { ...options, inputs: inputsOf(source, options) };
  await checkFolder(out, RUN_FOLDER, claim);
  return (run) => RunWriter.create(out, run, claim);
}

export async function saveResults(
  writer: RunWriter,
  { result, model, run, settings }: Fitted,
  { signal, began }: Context,
): Promise<void> {
  const results: Results = {
    ...(await resultsOf({ result, data: model.data, settings, chains: { model, run } })),
    'draws.zarr': () => ({ files: zarrFiles(inferenceData(model, run.state, result.seed)) }),
  };
  result.warnings.push(...(await writer.saveResults(results, signal)).warnings);
  result.seconds.total = (performance.now() - began) / 1000;
}

/** Those that every method has. */
export async function resultsOf(subject: Subject): Promise<Results> {
  const { result } = subject;
  const { reportText } = await import('../../report/text.js');
  return {
    'summary.json': () => ({ pieces: [summaryText(result)] }),
    'items.csv': () => ({ pieces: itemsTable(result) }),
    'respondents.csv': () => ({ pieces: respondentsTable(result) }),
    [REPORT]: () => ({ pieces: [reportText(subject)] }),
  };
}
