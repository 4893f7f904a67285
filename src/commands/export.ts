import { definitionOf } from '../definitions/registry.js';
import { arranged } from '../findings/largest-first.js';
import { FORMAT_VERSION } from '../findings/result.js';
import { RUN_RULES } from '../options/fit.js';
import { InputError, type Warning } from '../platform/errors.js';
import { BOOLEAN, flagOf, isListOf, TEXT, type Rules } from '../platform/option-rules.js';
import { writeOutputs } from '../platform/output.js';
import { cellColumns, cellRows } from '../report/cells-table.js';
import type { SavedRun } from '../store/conversion.js';
import { claimFile } from '../store/destination.js';
import { drawsTable, type DrawChoice } from '../store/draws-table.js';
import { successorWarnings } from '../store/manifest.js';
import {
  checkArguments,
  modelOf,
  readFinishedRun,
  reopenFit,
  type WorkOptions,
} from './steps/reopen.js';

export interface ExportOptions extends WorkOptions, DrawChoice {
  /** A CSV file; `-` is standard output. */
  readonly out: string;
  /** A row for each response, with its fitted probability and p-value, in place of the draws. */
  readonly cells?: boolean;
  /** Replaces a file at `out` that is not this run's own unedited export. */
  readonly force?: boolean;
}

/** What `exportDraws` returns, and `condorcet export --json` prints. */
export interface ExportResult {
  formatVersion: number;
  out: string;
  table: 'draws' | 'cells';
  /** Beside the header. */
  rows: number;
  columns: number;
  warnings: Warning[];
}

interface Table extends Omit<ExportResult, 'formatVersion' | 'out'> {
  readonly pieces: Iterable<string>;
}

const CHOICE_RULES: Rules<DrawChoice> = {
  thin: RUN_RULES.thin,
  variables: [isListOf(TEXT[0]), 'a list of names'],
  ids: BOOLEAN,
};

/**
 * Writes a saved run's draws as the CSV that R's `posterior::as_draws_df` takes.
 *
 * @throws InputError if the run is damaged or unfinished, or the file cannot be written.
 */
export async function exportDraws(path: string, options: ExportOptions): Promise<ExportResult> {
  const began = performance.now();
  checkArguments([path], options, { ...CHOICE_RULES, out: TEXT, cells: BOOLEAN, force: BOOLEAN });
  const { out, cells, force, signal } = options as Partial<ExportOptions>;
  if (out === undefined) throw new InputError('Add --out and a name for the CSV file.');
  const choice = (Object.keys(CHOICE_RULES) as (keyof DrawChoice)[]).find((name) => options[name]);
  if (cells && choice)
    throw new InputError(`${flagOf(choice)} is for the draws, and --cells writes none. Drop one.`);
  const file = await claimFile('--out', out, { force }, { folder: path, kind: 'export' });

  const saved = await readFinishedRun(path, options);
  const { pieces, ...table } = cells
    ? await tableOfCells(saved, began, options)
    : await tableOfDraws(saved, options);
  await writeOutputs([{ ...file, pieces }], signal);
  table.warnings.push(...(await successorWarnings([path])));
  return { formatVersion: FORMAT_VERSION, out, ...table };
}

async function tableOfDraws(saved: SavedRun, choice: DrawChoice): Promise<Table> {
  const definition = await definitionOf(saved.settings.specification);
  const model = await modelOf(saved);
  const { keepEvery } = saved.state.sample;
  const message = `The run's draws did not fit in --memory, so only one in ${keepEvery} of them was kept. Its own estimates used all.`;
  return {
    table: 'draws',
    ...drawsTable(
      model,
      arranged(model, saved.state, definition.arrange?.(model, saved.state)),
      choice,
    ),
    warnings: keepEvery > 1 ? [{ code: 'draws-not-kept', message }] : [],
  };
}

async function tableOfCells(saved: SavedRun, began: number, options: WorkOptions): Promise<Table> {
  const checked = { ...saved, settings: { ...saved.settings, checks: true } };
  const fitted = await reopenFit(checked, began, options);
  return {
    table: 'cells',
    rows: saved.data.count,
    columns: cellColumns(fitted).length,
    warnings: fitted.result.warnings.filter(({ code }) =>
      ['not-converged', 'shard'].includes(code),
    ),
    pieces: cellRows(fitted),
  };
}
