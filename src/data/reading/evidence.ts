/** From a sheet to the table that is to be read: its header, and only the rows that may be responses. */
import type { Warning } from '../../platform/errors.js';
import { InputError } from '../../platform/errors.js';
import type { Sheet } from '../formats/sheet.js';
import { groupColumn, type Purpose, type ReadOptions } from '../options.js';
import { counted, listed, quote } from '../phrases.js';
import { Census } from '../tables/census.js';
import { Grid } from '../tables/grid.js';
import { findHeader } from '../tables/header.js';
import { applyWhere, findColumn } from '../tables/select.js';
import { Table } from '../tables/table.js';
import { findTool, type Tool } from '../tables/tools.js';
import { findTraits } from '../traits.js';
import { valueKey } from '../values.js';
import { joinChoices } from './boxes.js';
import type { Evidence } from './reading.js';

const SUMMARY_ROW = /^((grand )?totals?|sum|mean|average):?$/i;

export function gatherEvidence(
  sheet: Sheet,
  options: ReadOptions,
  warnings: Warning[],
  ofRun?: Purpose['ofRun'],
): Evidence {
  const grid = new Grid(sheet);
  let table = new Table(grid, findHeader(grid, options));
  const { header } = table;
  if (header.kind === 'surveymonkey' && !options.blankIs)
    table = new Table(grid, joinChoices(table, options));
  warnings.push(...grid.doubtfulComments());
  if (header.kind === 'names-and-texts')
    warnings.push({
      code: 'second-header',
      message: `${sheet.place(grid.rows[header.start - 1])} was read as the wording of the questions.`,
    });

  warnings.push(...dropFooter(table, options));
  const filters = applyWhere(table, options.where);
  const tool = findTool(header);
  if (tool) warnings.push(...dropMarkedRows(table, tool, filters));
  const wanted = groupColumn(options);
  const group = wanted === undefined ? null : findColumn(table, wanted, '--group');
  const census = new Census(sheet, table.rows, options);
  const traits = findTraits(table, options, ofRun);
  return { table, census, tool, filters, group, traits, options };
}

/** Drops what spreadsheets leave below the data: rows of bare separators, and totals. */
function dropFooter(table: Table, options: ReadOptions): Warning[] {
  const { sheet, rows } = table;
  // With checkboxes, or in records, a blank row may well be a respondent.
  const isPadded = options.blankIs !== 'no' && !sheet.names && sheet.file.format !== 'json';
  const warnings: Warning[] = [];
  let end = rows.length;
  for (; end > 1; end--) {
    const [row, first] = [rows[end - 1], sheet.text(rows[end - 1], 0)];
    const isOnly = (): boolean =>
      rows.findIndex((other) => sheet.text(other, 0) === first) === end - 1;
    if (
      SUMMARY_ROW.test(first) &&
      !options.transpose &&
      !options.include?.includes(first) &&
      isOnly()
    ) {
      table.leftOut.push({ count: 1, reason: `${quote(first)} sums up the others` });
      warnings.push({
        code: 'summary-row',
        message: `${sheet.place(row)}: left out the row ${quote(first)}. If it is a respondent, name it in --include.`,
      });
    } else if (sheet.extent(row) > 0 || !isPadded) break;
  }
  table.rows = rows.subarray(0, end);
  return warnings;
}

/** Previews, spam and rejected work. A `--where` on the tool's column decides instead. */
function dropMarkedRows(
  table: Table,
  { name, marks = [] }: Tool,
  filters: readonly number[],
): Warning[] {
  const columns = marks.map(([pattern]) => table.names.findIndex((title) => pattern.test(title)));
  if (columns.some((column) => filters.includes(column))) return [];
  return marks.flatMap(([, mark], index) => {
    const column = columns[index];
    const codes =
      column < 0
        ? []
        : table.distinct(column).filter((code) => mark.test(valueKey(table.textOf(code))));
    if (codes.length === 0) return [];
    const before = table.rows.length;
    const reason = `${quote(table.names[column])} is ${listed(
      codes.map((code) => quote(table.textOf(code))),
      'or',
    )}`;
    table.leaveOut(column, codes, reason);
    const message =
      `${table.sheet.file.name}: left out ${counted(before - table.rows.length, 'row')} that ${name} marks as no response: ` +
      `${reason}. To choose the rows yourself, use --where on that column.`;
    if (table.rows.length === 0) throw new InputError(`${message} No other rows are left.`);
    return [{ code: 'rejected-work', message }];
  });
}
