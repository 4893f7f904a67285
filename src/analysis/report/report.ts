import { joinPath } from '../../platform/disk.js';
import { BOOLEAN, TEXT } from '../../platform/option-rules.js';
import { STANDARD_OUTPUT } from '../../platform/output.js';
import { checkExportDestination } from '../../store/destination.js';
import { REPORT } from '../../store/manifest.js';
import {
  checkArguments,
  concludeSaved,
  readFinishedRun,
  withModel,
  type WorkOptions,
} from '../saved/reopen.js';
import { FORMAT_VERSION } from '../result.js';
import { readComparison } from '../compare/saved.js';
import { readEstimatedRun } from '../saved/estimates.js';
import type { Subject } from './subject.js';

export interface ReportOptions extends WorkOptions {
  /** An HTML file. Default: `report.html` in the run's folder. */
  readonly out?: string;
  /** Replaces a file at `out` that is not an earlier report. */
  readonly force?: boolean;
}

/** What `report` returns, and `condorcet report --json` prints. */
export interface ReportResult {
  formatVersion: number;
  /** The file that was written. */
  out: string;
}

const RULES = {
  out: [(value: unknown) => TEXT[0](value) && value !== STANDARD_OUTPUT, "a file's name"],
  force: BOOLEAN,
} as const;

/**
 * Writes the report of a saved run or comparison: one HTML file, which works offline.
 *
 * @throws InputError if the run is damaged or unfinished, or the file cannot be written.
 */
export async function report(path: string, options: ReportOptions = {}): Promise<ReportResult> {
  checkArguments([path], options, RULES);
  const { out = joinPath(path, REPORT), force = false, signal } = options;
  const [{ writeReport }, { REPORT_START }] = await Promise.all([
    import('./write.js'),
    import('../../report/html.js'),
  ]);
  if (options.out !== undefined) await checkExportDestination(out, [REPORT_START], force, 'report');
  const subject =
    (await readComparison(path)) ??
    (await readEstimatedRun(path, signal)) ??
    (await readChains(path, options));
  await writeReport(out, subject, signal);
  return { formatVersion: FORMAT_VERSION, out };
}

async function readChains(path: string, options: WorkOptions): Promise<Subject> {
  const saved = await readFinishedRun(path, options);
  const { result, settings, model, run } = await withModel(
    saved,
    performance.now(),
    options,
    (reopened, context) => concludeSaved(reopened, saved, context),
  );
  return { result, data: saved.data, settings, chains: { model, run } };
}
