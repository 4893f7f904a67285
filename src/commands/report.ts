import { FORMAT_VERSION } from '../findings/result.js';
import { isSamePath, joinPath } from '../platform/disk.js';
import type { Warning } from '../platform/errors.js';
import { BOOLEAN, TEXT } from '../platform/option-rules.js';
import { STANDARD_OUTPUT, writeOutputs } from '../platform/output.js';
import { readComparison } from '../report/saved-comparison.js';
import { claimFile } from '../store/destination.js';
import { REPORT, successorWarnings } from '../store/manifest.js';
import { ResultFolder } from '../store/result-folder.js';
import { checkArguments, reopenAny, type WorkOptions } from './steps/reopen.js';
import { reportOf } from './steps/present.js';

export interface ReportOptions extends WorkOptions {
  /** An HTML file. Default: `report.html` in the run's folder. */
  readonly out?: string;
  /** Replaces a file at `out` that is not this run's own unedited report. */
  readonly force?: boolean;
}

/** What `report` returns, and `condorcet report --json` prints. */
export interface ReportResult {
  formatVersion: number;
  /** The file that was written. */
  out: string;
  warnings: Warning[];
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
  const own = joinPath(path, REPORT);
  const { out = own, force, signal } = options;
  const file = (await isSamePath(out, own))
    ? null
    : await claimFile('--out', out, { force }, { folder: path, kind: 'report' });
  const content = { pieces: [await pageOf(path, options)] };

  const folder = new ResultFolder(path, force);
  if (file) await writeOutputs([{ ...file, ...content }], signal);
  else {
    const results = { [REPORT]: () => content };
    await folder.refuseChanged(results);
    await folder.replace(results, signal);
  }
  const warnings = [...folder.warnings, ...(await successorWarnings([path]))];
  return { formatVersion: FORMAT_VERSION, out, warnings };
}

async function pageOf(path: string, options: WorkOptions): Promise<string> {
  const comparison = await readComparison(path);
  if (comparison) return (await import('./compare/saving.js')).comparisonPage(comparison);
  return (await reportOf(await reopenAny(path, options)))();
}
