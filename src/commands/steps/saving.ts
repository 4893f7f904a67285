/** Saves a fit. This, and the store, are loaded only when there is one to save. */
import type { ModelFit } from '../../findings/fit.js';
import type { RunOutput } from '../../options/save.js';
import {
  itemsTable,
  modeItemsTable,
  modeRespondentsTable,
  respondentsTable,
  summaryText,
} from '../../report/result-tables.js';
import type { SavedEstimate, SavedRun } from '../../store/conversion.js';
import { checkFolder, RUN_FOLDER } from '../../store/destination.js';
import { inferenceData } from '../../store/inference-data.js';
import { DRAWS, REPORT } from '../../store/manifest.js';
import type { Results } from '../../store/result-folder.js';
import { RunWriter } from '../../store/run-writer.js';
import { zarrFiles } from '../../store/zarr.js';
import { reportOf } from './present.js';
import type { Context } from './stages.js';

/** A new run's folder, which is not touched until there is something to put in it. */
export class Saver {
  private writer: RunWriter | undefined;

  private constructor(private readonly output: RunOutput) {}

  /** @throws InputError for a bad `out`, before any work is done. */
  static async claim(output: RunOutput): Promise<Saver> {
    await checkFolder(output.out, RUN_FOLDER, output);
    return new Saver(output);
  }

  async begin(run: SavedRun | SavedEstimate): Promise<RunWriter> {
    return (this.writer = await RunWriter.create(this.output.out, run, this.output));
  }

  /** A method without chains has no checkpoints, so its run begins only now. */
  async finish(fit: ModelFit, context: Context): Promise<void> {
    await saveResults(this.writer ?? (await this.begin(fit as SavedEstimate)), fit, context);
  }

  async close(): Promise<void> {
    await this.writer?.close();
  }
}

/** @returns Whether there was anything to write. */
export async function saveResults(
  writer: RunWriter,
  fit: ModelFit,
  { signal, began }: Pick<Context, 'signal' | 'began'>,
): Promise<boolean> {
  const { result, chains } = fit;
  const reportText = await reportOf(fit);
  const about = { seed: result.seed, verdict: result.trust.verdict };
  const draws = chains && inferenceData(chains.model, chains.run.state, chains.arrangement, about);
  const results: Results = {
    'summary.json': () => ({ pieces: [summaryText(result)] }),
    'items.csv': () => ({ pieces: itemsTable(result) }),
    'respondents.csv': () => ({ pieces: respondentsTable(result) }),
    ...(result.modes && {
      'mode-items.csv': () => ({ pieces: modeItemsTable(result) }),
      'mode-respondents.csv': () => ({ pieces: modeRespondentsTable(result) }),
    }),
    [REPORT]: () => ({ pieces: [reportText()] }),
    ...(draws && { [DRAWS]: () => ({ files: zarrFiles(draws.groups) }) }),
  };
  // Without draws it is quick: no signal stops it, and its time is not counted.
  const { warnings, hasWritten } = await writer.saveResults(
    results,
    draws?.variables ?? [],
    chains && signal,
  );
  result.warnings.push(...warnings);
  if (chains) result.seconds.total = (performance.now() - began) / 1000;
  return hasWritten || warnings.length > 0;
}
