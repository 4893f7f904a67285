import { FORMAT_VERSION } from '../findings/result.js';
import { isSamePath, joinPath } from '../platform/disk.js';
import type { Warning } from '../platform/errors.js';
import { BOOLEAN, TEXT } from '../platform/option-rules.js';
import { STANDARD_OUTPUT, writeOutputs } from '../platform/output.js';
import type { Block, Report } from '../report/document.js';
import { renderReport } from '../report/html.js';
import { readComparison } from '../report/saved-comparison.js';
import { claimFile } from '../store/destination.js';
import { REPORT, successorWarnings } from '../store/manifest.js';
import { ResultFolder } from '../store/result-folder.js';
import { checkArguments, reopenAny, type WorkOptions } from './steps/reopen.js';
import { draftOf } from './steps/present.js';

export interface ReportOptions extends WorkOptions {
  /** An HTML file; or a `.docx` or `.tex`, for the methods and tables of a paper. Default: `report.html` in the run's folder. */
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

const MOST_PAPER_ROWS = 200;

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
  const draft = await draftIn(path, options);

  const folder = new ResultFolder(path, force);
  if (file) await writeOutputs([{ ...file, pieces: [await render(draft, out)] }], signal);
  else {
    const results = { [REPORT]: () => ({ pieces: [renderReport(draft)] }) };
    await folder.refuseChanged(results);
    await folder.replace(results, signal);
  }
  const warnings = [...folder.warnings, ...(await successorWarnings([path]))];
  return { formatVersion: FORMAT_VERSION, out, warnings };
}

async function draftIn(path: string, options: WorkOptions): Promise<Report> {
  const comparison = await readComparison(path);
  if (!comparison) return (await draftOf(await reopenAny(path, options)))();
  return (await import('../report/sections/comparison.js')).comparisonReport(comparison);
}

async function render(report: Report, file: string): Promise<string | Uint8Array> {
  if (/\.tex$/i.test(file))
    return (await import('../report/latex.js')).renderLatex(forPaper(report));
  if (/\.docx$/i.test(file))
    return (await import('../report/word.js')).renderWord(forPaper(report));
  return renderReport(report);
}

/** Any doubt of the run; the methods and results, which are the last section; and each other table that fits a few pages. */
function forPaper({ sections, findings: [verdict] }: Report): Block[] {
  const blocks = [...sections.slice(-1), ...sections.slice(0, -1)].flatMap((each) => each.blocks);
  const warning: Block[] = verdict.isConcern
    ? [{ kind: 'paragraph', text: `${verdict.question} ${verdict.answer} ${verdict.detail}` }]
    : [];
  return [
    ...warning,
    ...blocks.filter((block) =>
      block.kind === 'table'
        ? block.grid.total <= MOST_PAPER_ROWS
        : ['prose', 'references'].includes(block.kind),
    ),
  ];
}
