/** Long files: a row for each response. */
import { InputError } from '../../platform/errors.js';
import type { Collector } from '../collector.js';
import { BLANK } from '../formats/sheet.js';
import { matching } from '../matching.js';
import { flagForLong, flagForWide, groupColumn, type ReadOptions } from '../options.js';
import { counted, quote, quoteSome } from '../phrases.js';
import type { FileLayout } from '../source.js';
import { poleOf, valueKey } from '../values.js';
import { refuseDoubtfulRoles, repeats } from './long-doubts.js';
import { columnsFor, isIndex, mayNumberRows, type Role } from './names.js';
import { applyWhere, findColumn, findGroupColumn } from './select.js';
import { findSurveyHeader } from './survey-header.js';
import { type Grid, type Header, LEFT_COLUMNS, Table, TOP_ROWS } from './table.js';

const ROLES: readonly Role[] = ['respondent', 'item', 'response'];
const ADVICE = ' If this is the wrong column, use --columns RESPONDENT,ITEM,RESPONSE.';

/** The header of a long table, or `null` if the file is not one. */
export function findLongHeader(
  grid: Grid,
  options: ReadOptions,
  missing: ReadonlySet<string>,
): Header | null {
  // A survey has a row for each respondent, whatever its columns are called.
  const survey = options.header === false ? null : findSurveyHeader(grid);
  if (survey) return flagForLong(options) ? survey : null;

  const given = grid.givenHeader();
  const isLong = (names: readonly string[]): boolean =>
    options.columns
      ? options.columns.some((wanted) => isNamedIn(names, String(wanted)))
      : candidatesIn(names, options).every((columns) => columns.length > 0);

  let header = given && isLong(given.names) ? given : null;
  const top = given || options.header === false ? 0 : Math.min(TOP_ROWS, grid.rows.length);
  for (let index = 0; index < top && !header; index++) {
    const names = grid.namesAt(index, LEFT_COLUMNS);
    const filled = names.filter(Boolean);
    // The rows of a wide table repeat their cells, and need no closer look.
    const mayBeHeader = filled.length >= 3 && 2 * new Set(filled).size > filled.length;
    if (mayBeHeader && isLong(names)) header = grid.headerAt(index);
  }
  const comment = header || top === 0 ? null : grid.commentHeader();
  if (comment && isLong(comment.names)) header = comment;

  const wideFlag = flagForWide(options);
  if (wideFlag) {
    if (!header || options.layout === 'wide' || options.items) return null;
    throw new InputError(
      `${grid.sheet.file.name} seems to have a row for each response, and ${wideFlag} is for ` +
        'wide files. Use --columns RESPONDENT,ITEM,RESPONSE instead, or add --layout wide.',
    );
  }
  if (header || !flagForLong(options)) return header;
  return given ?? headerByPosition(grid, options, missing);
}

export function readLong(
  grid: Grid,
  header: Header,
  options: ReadOptions,
  collector: Collector,
): FileLayout {
  const table = new Table(grid, header, ADVICE);
  const { sheet } = table;
  table.keep((row) => sheet.extent(row) > 0);
  const where = applyWhere(table, options.where);
  const [respondent, item, [response]] = chooseColumns(table, options);
  const group = findGroupColumn(table, options);
  if (group !== null && [...item, response].includes(group))
    throw new InputError(
      `--group names ${quote(table.title(group))}, the column of the items or responses. Name one that describes the respondents.`,
    );
  if (!options.columns)
    refuseDoubtfulRoles(table, [...respondent, ...item, response], [...where.columns, group ?? -1]);
  const respondentOf = idReader(table, respondent, 'respondent');
  const itemOf = idReader(table, item, 'item');

  const { rows } = table;
  collector.mayRepeat = true;
  collector.begin(table, rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const who = collector.respondents.index(respondentOf(row));
    if (group !== null) collector.addMember(who, row, group);
    collector.add(
      who,
      collector.items.index(itemOf(row)),
      sheet.code(row, response),
      row,
      response,
    );
  }
  warnOfRejectedWork(table, collector);

  const used = [...respondent, ...item, response, group];
  const title = (columns: number[]): string => columns.map((c) => table.title(c)).join('+');
  return {
    layout: 'long',
    header: header.kind,
    columns: {
      respondent: title(respondent),
      item: title(item),
      response: title([response]),
      group: group === null ? null : title([group]),
    },
    ignoredColumns: table.names.filter((name, column) => name && !used.includes(column)),
    rows: rows.length,
    filteredRows: where.filteredRows,
  };
}

function isNamedIn(names: readonly string[], wanted: string): boolean {
  const parts = [wanted, ...wanted.split('+')].filter((part) => !/^\d*$/.test(part));
  return parts.some((part) => matching(names, part).length > 0);
}

/** The columns that may fill each role. Of just three columns, two known names settle the third. */
function candidatesIn(all: readonly string[], options: ReadOptions): number[][] {
  // The group's column has no role, even if it is called "subject".
  const group = groupColumn(options);
  const taken = group === undefined ? [] : matching(all, group);
  const spared = all.map((name, column) => (taken.includes(column) ? '' : name));
  const names = spared.filter(Boolean).length < ROLES.length ? all : spared;
  const candidates = ROLES.map((role) => columnsFor(role, names));
  const rest = [...names.keys()].filter(
    (column) => !isIndex(names[column]) && !candidates.flat().includes(column),
  );
  const settled = candidates.flat().length === 2 && candidates[1].length === 1 && rest.length === 1;
  return candidates.map((columns) => (settled && columns.length === 0 ? rest : columns));
}

/** With no names to go by, the first row is a header if its response is like no other. */
function headerByPosition(grid: Grid, options: ReadOptions, missing: ReadonlySet<string>): Header {
  const { sheet, rows } = grid;
  const isTitle = (index: number): boolean => grid.namesAt(index).filter(Boolean).length < 2;
  let start = 0;
  while (start < rows.length - 1 && isTitle(start)) start++;
  const column = Number(options.columns?.[2]) - 1;
  const first = valueKey(sheet.text(rows[start], column));
  const isNumbering = grid.namesAt(start).every((name, index) => name === String(index));
  const isData = (): boolean =>
    column >= 0 &&
    (missing.has(first) ||
      poleOf(first) !== undefined ||
      (/^-?\d+$/.test(first) && !isNumbering) ||
      rows
        .subarray(start + 1)
        .some((row) => sheet.code(row, column) === sheet.code(rows[start], column)));
  const hasHeader = options.header ?? (!grid.fits(rows[start]) || !isData());
  return hasHeader ? grid.headerAt(start) : grid.noHeader(start);
}

function chooseColumns(table: Table, options: ReadOptions): number[][] {
  const wanted = options.columns;
  if (!wanted) {
    const [respondents, ...others] = candidatesIn(table.names, options);
    const candidates = [withoutRowNumbers(table, respondents), ...others];
    return candidates.map((columns, role) => [only(table, columns, ROLES[role])]);
  }
  const columns = wanted.map((name, role) => {
    const whole = ROLES[role] === 'response' || matching(table.names, name).length > 0;
    const parts = whole || typeof name === 'number' ? [name] : name.split('+');
    return parts.map((part) => findColumn(table, part, '--columns'));
  });
  if (new Set(columns.flat()).size < columns.flat().length)
    throw new InputError('--columns names one column twice. Give RESPONDENT,ITEM,RESPONSE.');
  return columns;
}

/** An `id` that never repeats gives way to a column with a respondent's name that does. */
function withoutRowNumbers(table: Table, candidates: number[]): number[] {
  const numbersRows = (column: number): boolean =>
    mayNumberRows(table.names[column]) && !repeats(table, column);
  if (!candidates.some(numbersRows)) return candidates;
  const rest = table.names.map((name, column) => (numbersRows(column) ? '' : name));
  const others = columnsFor('respondent', rest).filter((column) => repeats(table, column));
  return others.length > 0 ? others : candidates;
}

/** The one column for a role. Two are no problem if one is empty, or if both say the same. */
function only(table: Table, candidates: number[], role: Role): number {
  if (candidates.length === 1) return candidates[0];
  const { sheet, rows, names } = table;
  const filled = candidates.filter((column) => rows.some((r) => sheet.code(r, column) !== BLANK));
  const [first, ...others] = filled;
  const agree = (other: number): boolean => role !== 'response' && correspond(table, first, other);
  if (filled.length > 0 && others.every(agree))
    return filled.find((column) => /id$/i.test(names[column])) ?? first;
  const problem =
    candidates.length === 0
      ? `no column has a usual name for the ${role}; the first row is ${quoteSome(names)}`
      : `the ${role} could be any of the columns ${quoteSome(candidates.map((c) => names[c]))}`;
  throw new InputError(
    `${sheet.file.name}: ${problem}. Choose with --columns RESPONDENT,ITEM,RESPONSE, by name or ` +
      'position; a+b makes one id of two columns.',
  );
}

/** Whether each value of one column always goes with the same value of the other, and vice versa. */
function correspond({ sheet, rows }: Table, first: number, second: number): boolean {
  const partners = new Map<number, number>();
  for (const row of rows) {
    const [key, partner] = [sheet.code(row, first), sheet.code(row, second)];
    if ((partners.get(key) ?? partner) !== partner) return false;
    partners.set(key, partner);
  }
  return new Set(partners.values()).size === partners.size;
}

/** Gives the code of a row's id. The parts of a joint id are escaped, so that no two collide. */
function idReader(table: Table, columns: number[], role: Role): (row: number) => number {
  const { sheet } = table;
  const [first] = columns;
  const joint = (row: number): number => {
    const parts = columns.map((column) => sheet.text(row, column).replace(/[+\\]/g, '\\$&'));
    return parts.some(Boolean) ? sheet.dictionary.code(parts.join('+')) : BLANK;
  };
  return (row) => {
    const code = columns.length === 1 ? sheet.code(row, first) : joint(row);
    if (code !== BLANK) return code;
    throw new InputError(
      `${table.place(row, first)}: the ${role} has no id. Fill it in; or remove the row, if it is a total or a second header.`,
    );
  };
}

function warnOfRejectedWork({ sheet, rows, names }: Table, collector: Collector): void {
  const column = names.indexOf('AssignmentStatus');
  if (column < 0) return;
  const { length } = rows.filter((row) => sheet.text(row, column) === 'Rejected');
  if (length > 0)
    collector.warnings.push({
      code: 'rejected-work',
      message:
        `${sheet.file.name} includes ${counted(length, 'row')} marked "Rejected". ` +
        'To leave them out, use --where AssignmentStatus=Approved.',
    });
}
