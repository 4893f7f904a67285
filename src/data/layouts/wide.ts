/** Wide files: a row for each respondent and a column for each item, or the other way round. */
import { InputError } from '../../platform/errors.js';
import type { Collector, Ids } from '../collector.js';
import { BLANK } from '../formats/sheet.js';
import type { ReadOptions } from '../options.js';
import { quote } from '../phrases.js';
import type { FileLayout } from '../source.js';
import { valueKey } from '../values.js';
import { applyWhere, findGroupColumn } from './select.js';
import { type Grid, Table } from './table.js';
import { chooseWideColumns, IF_LONG } from './wide-columns.js';
import { doubtfulEdges } from './wide-doubts.js';
import { findWideHeader } from './wide-header.js';

const ADVICE = ` If the column holds no responses, use --id or --items. ${IF_LONG}`;
const SUMMARY_ROW = /^((grand )?totals?|sum|mean|average):?$/i;

export function readWide(grid: Grid, options: ReadOptions, collector: Collector): FileLayout {
  const table = new Table(grid, findWideHeader(grid, options), ADVICE);
  const { sheet, header } = table;
  dropFooter(table, options, collector);
  const where = applyWhere(table, options.where);
  const group = findGroupColumn(table, options);
  const chosen = chooseWideColumns(table, options, where.columns, group);
  const { id, responses: columns } = chosen;
  if (columns.length === 0)
    throw new InputError(
      `${sheet.file.name}: no column looks like responses${options.multipleChoice ? '' : ', such as 0/1 or yes/no'}. ` +
        `Choose the columns with --items${options.multipleChoice ? '' : ', or use --multiple-choice'}. ${IF_LONG}`,
    );
  collector.warnings.push(...chosen.warnings, ...doubtfulEdges(table, chosen, options));
  if (header.kind === 'names-and-texts')
    collector.warnings.push({
      code: 'second-header',
      message: `${sheet.place(grid.rows[header.start - 1])} was read as the wording of the questions.`,
    });
  // Without ids, a row of blanks is a respondent: dropping it would renumber the rest.
  if (id !== null) table.keep((row) => sheet.extent(row) > 0);

  const { transpose = false } = options;
  const { respondents, items } = collector;
  const across = nameColumns(table, columns, transpose ? respondents : items);
  const down = nameRows(table, id, transpose ? items : respondents, options);
  if (header.texts && !transpose)
    for (const [index, column] of columns.entries())
      collector.itemTexts.set(across[index], header.texts[column]);

  const { rows } = table;
  const isTicked = Uint8Array.from(columns, (column) => Number(chosen.ticked.has(column)));
  collector.begin(table, rows.length * columns.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (group !== null) collector.addMember(down[index], row, group);
    for (let offset = 0; offset < columns.length; offset++) {
      const column = columns[offset];
      const code = isTicked[offset] ? tick(table, row, column, collector) : sheet.code(row, column);
      if (transpose) collector.add(across[offset], down[index], code, row, column);
      else collector.add(down[index], across[offset], code, row, column);
    }
  }

  const used = new Set([id, group, ...columns]);
  const idTitle = id === null ? null : table.title(id);
  return {
    layout: transpose ? 'transposed' : 'wide',
    header: header.kind,
    columns: {
      respondent: transpose ? null : idTitle,
      item: transpose ? idTitle : null,
      response: null,
      group: group === null ? null : table.title(group),
    },
    ignoredColumns: table.names.filter((name, column) => name && !used.has(column)),
    rows: rows.length,
    filteredRows: where.filteredRows,
  };
}

/** Drops what spreadsheets leave below the data: rows of bare separators, and totals. */
function dropFooter(table: Table, options: ReadOptions, collector: Collector): void {
  const { sheet, rows } = table;
  let end = rows.length;
  for (; end > 1; end--) {
    const row = rows[end - 1];
    // With checkboxes, or in JSON, a blank row may well be a respondent.
    const isPadding = options.blankIs !== 'no' && sheet.file.format !== 'json';
    if (SUMMARY_ROW.test(sheet.text(row, 0)) && !options.transpose)
      collector.warnings.push({
        code: 'summary-row',
        message: `${sheet.place(row)}: left out the row ${quote(sheet.text(row, 0))}. If it is a respondent, rename it.`,
      });
    else if (sheet.extent(row) > 0 || !isPadding) break;
  }
  table.rows = rows.subarray(0, end);
}

/** The index of each column's id. */
function nameColumns(table: Table, columns: number[], ids: Ids): Uint32Array {
  const { sheet, names, header } = table;
  const seen = new Map<string, number>();
  return Uint32Array.from(columns, (column, index) => {
    const name = header.kind === 'none' ? String(index + 1) : names[column];
    const earlier = seen.get(name);
    if (name === '' || earlier !== undefined) {
      const problem =
        earlier === undefined
          ? `column ${column + 1} has no name`
          : `columns ${earlier + 1} and ${column + 1} are both named ${quote(name)}`;
      throw new InputError(
        `${sheet.file.name}: in the header, ${problem}. Give each its own name, or choose the ` +
          'columns with --items. If the table has no header, use --no-header.',
      );
    }
    seen.set(name, column);
    return ids.index(sheet.dictionary.code(name));
  });
}

/** The index of each row's id. */
function nameRows(table: Table, id: number | null, ids: Ids, options: ReadOptions): Uint32Array {
  const { sheet, rows } = table;
  if (id === null) return rows.map(() => ids.addUnnamed());
  const mayRepeat = options.duplicates !== undefined && options.duplicates !== 'error';
  const seen = new Uint8Array(ids.names.length + rows.length);
  return rows.map((row) => {
    const code = sheet.code(row, id);
    if (code === BLANK)
      throw new InputError(
        `${table.place(row, id)}: the id is blank. Fill it in, name another column with --id, or remove the row if it is a total or a second header.`,
      );
    const index = ids.index(code);
    if (seen[index] && !mayRepeat) {
      const earlier = rows.find((other) => sheet.code(other, id) === code) ?? row;
      throw new InputError(
        `${table.place(row, id)}: the id ${quote(sheet.text(row, id))} is also on ` +
          `${sheet.unit} ${sheet.line(earlier)}. Give each row its own id, name another column with --id, ` +
          `or merge the rows with --duplicates first or last. ${IF_LONG}`,
      );
    }
    seen[index] = 1;
    return index;
  });
}

/** The code of a checkbox's cell: any text in it is Yes. */
function tick({ sheet }: Table, row: number, column: number, collector: Collector): number {
  const isUnlabelled = collector.unlabelledKeys.has(valueKey(sheet.text(row, column)));
  return isUnlabelled ? sheet.code(row, column) : sheet.dictionary.code('Yes');
}
