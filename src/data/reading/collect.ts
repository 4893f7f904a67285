/** Carries out a reading: from a table's cells to the collector's responses. */
import { InputError } from '../../platform/errors.js';
import type { Collector, Ids } from '../collector.js';
import { BLANK, MOST_CELLS, tooLarge } from '../formats/sheet.js';
import { quote } from '../phrases.js';
import { byPlace, placesIn } from '../tables/orders.js';
import type { Table } from '../tables/table.js';
import { wordKey } from '../values.js';
import { namesKey } from './keys.js';
import type { Evidence, Reading, Roles } from './reading.js';
import { IF_LONG } from './wide.js';

const LONG_ADVICE = ' If this is the wrong column, use --columns RESPONDENT,ITEM,RESPONSE.';
const WIDE_ADVICE = ` If the column holds no responses, use --id or --items. ${IF_LONG}`;

/** @param fileId The id of the respondent or the item, if no column gives it. */
export function collect(
  evidence: Evidence,
  reading: Reading,
  fileId: string,
  collector: Collector,
): void {
  const { table, group } = evidence;
  const { layout, roles } = reading;
  if (group !== null && roles.of(group).role !== 'respondent')
    roles.claim([group], 'group', '--group names it');
  if (group !== null && ['item', 'response'].includes(roles.of(group).role))
    throw new InputError(
      `--group names ${quote(table.title(group))}, the column of the items or responses. Name one that describes the respondents.`,
    );
  for (const { option, column } of evidence.traits)
    roles.claim([column], 'trait', `--${option} names it`);
  const ids = [...roles.columns('respondent'), ...roles.columns('item')];
  // Without ids, a row of blanks is a respondent: dropping it would renumber the rest.
  if (ids.length > 0) table.keep((row) => table.sheet.extent(row) > 0);
  const respondents = roles.columns('respondent');
  if (respondents.length === 1) dropNonRespondents(evidence, respondents[0], collector);
  if (layout === 'long') collectLong(evidence, roles, fileId, collector);
  else collectWide(evidence, reading, collector);
}

function dropNonRespondents(
  { table, options }: Evidence,
  column: number,
  collector: Collector,
): void {
  for (const code of table.distinct(column)) {
    const id = table.textOf(code);
    const reason = collector.reasonToExclude(id, namesKey(id, options), table.sheet.file.name);
    if (reason) table.leaveOut(column, [code], reason);
  }
}

function collectLong(
  { table, group, traits, options }: Evidence,
  roles: Roles,
  fileId: string,
  collector: Collector,
): void {
  const { sheet } = table;
  const [response] = roles.columns('response');
  const [respondentOf, itemOf] = (['respondent', 'item'] as const).map((role) =>
    idReader(table, roles.columns(role), fileId),
  );
  if (roles.columns('respondent').length === 0) {
    const reason = collector.reasonToExclude(fileId, namesKey(fileId, options), sheet.file.name);
    if (reason)
      table.leaveOut(roles.columns('item')[0], table.distinct(roles.columns('item')[0]), reason);
  }

  const { rows } = table;
  collector.mayRepeat = true;
  collector.begin(table, rows.length, LONG_ADVICE);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const code = sheet.code(row, response);
    const who = respondentOf(row);
    // A labelling tool also exports the items that nobody has reached.
    if (who === BLANK && code === BLANK) continue;
    const respondent = collector.respondents.index(who || blankId(table, row, roles, 'respondent'));
    const item = collector.items.index(itemOf(row) || blankId(table, row, roles, 'item'));
    if (group !== null) collector.addMember(respondent, row, group);
    for (const trait of traits) collector.addTrait(respondent, row, trait);
    collector.add(respondent, item, code, row, response);
  }
}

function blankId(table: Table, row: number, roles: Roles, role: 'respondent' | 'item'): never {
  throw new InputError(
    `${table.place(row, roles.columns(role)[0])}: the ${role} has no id. Fill it in; or remove the row, if it is a total or a second header.`,
  );
}

/** Gives the code of a row's id. The parts of a joint id are escaped, so that no two collide. */
function idReader({ sheet }: Table, columns: number[], fileId: string): (row: number) => number {
  const [first] = columns;
  if (columns.length === 1) return (row) => sheet.code(row, first);
  if (columns.length === 0) return () => sheet.dictionary.code(fileId);
  return (row) => {
    const parts = columns.map((column) => sheet.text(row, column).replace(/[+\\]/g, '\\$&'));
    return parts.some(Boolean) ? sheet.dictionary.code(parts.join('+')) : BLANK;
  };
}

function collectWide(
  evidence: Evidence,
  { layout, roles, ticked }: Reading,
  collector: Collector,
): void {
  const { table, census, group, traits, options } = evidence;
  const { sheet, header } = table;
  const transpose = layout === 'transposed';
  const { respondents, items } = collector;
  const columns = roles
    .columns('response')
    .filter(
      (column) =>
        !transpose || !collector.reasonToExclude(table.names[column], false, sheet.file.name),
    );
  const addOrder =
    options.ranked === 'order'
      ? orderReader(evidence, byPlace(columns, table.names), collector)
      : null;
  const across = addOrder ? [] : nameColumns(table, columns, transpose ? respondents : items);
  const id = roles.columns(transpose ? 'item' : 'respondent').at(0);
  const count = roles.columns('count').at(0);
  const rows = count === undefined ? table.rows : repeatRows(table, count, columns.length);
  const down =
    id === undefined || count !== undefined
      ? rows.map(() => (transpose ? items : respondents).addUnnamed())
      : nameRows(evidence, id, transpose ? items : respondents);
  if (header.texts && !transpose && !addOrder)
    for (const [index, column] of columns.entries())
      collector.itemTexts.set(across[index], header.texts[column]);

  const isTicked = Uint8Array.from(columns, (column) => Number(ticked?.has(column) ?? 0));
  const yes = sheet.dictionary.code('Yes');
  collector.begin(table, rows.length * columns.length, WIDE_ADVICE);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (group !== null) collector.addMember(down[index], row, group);
    for (const trait of traits) collector.addTrait(down[index], row, trait);
    addOrder?.(down[index], row);
    for (let offset = 0; offset < across.length; offset++) {
      const column = columns[offset];
      const code =
        isTicked[offset] && census.key(row, column) !== null ? yes : sheet.code(row, column);
      if (transpose) collector.add(across[offset], down[index], code, row, column);
      else collector.add(down[index], across[offset], code, row, column);
    }
  }
  if (transpose) return;
  for (const column of [
    ...roles.columns('other'),
    ...roles.columns('metadata'),
    ...roles.columns('group'),
  ])
    if (table.names[column] !== '' && !census.isEmpty(column))
      collector.addColumn(table.names[column], down, (index) => sheet.text(rows[index], column));
}

/** Gives what adds one row's items, each with its place as the response. */
function orderReader(
  { table, census }: Evidence,
  columns: readonly number[],
  collector: Collector,
): (respondent: number, row: number) => void {
  const { sheet } = table;
  // Where each place has a column, a cell holds several items only if they are tied.
  const isWhole = (text: string): boolean => columns.length > 1 && !text.includes('=');
  const codes = new Map<string, number>();
  return (respondent, row) => {
    const places = columns.flatMap((column) =>
      census.key(row, column) === null
        ? []
        : placesIn(sheet.text(row, column), isWhole).map((tied) => ({ column, tied })),
    );
    const listed = new Set<string>();
    for (const [place, { column, tied }] of places.entries())
      for (const name of tied) {
        const key = wordKey(name);
        if (listed.has(key))
          throw new InputError(
            `${table.place(row, column)}: ${quote(name)} is in this ranking twice. Keep one, or choose the columns of one ranking with --items.`,
          );
        listed.add(key);
        const code = codes.get(key) ?? sheet.dictionary.code(name);
        codes.set(key, code);
        collector.reserve(1);
        collector.add(
          respondent,
          collector.items.index(code),
          sheet.dictionary.code(String(place + 1)),
          row,
          column,
        );
      }
  };
}

/** Each row, as many times as its count says. */
function repeatRows(table: Table, column: number, width: number): Uint32Array {
  const counts = Array.from(table.rows, (row) => {
    const text = table.sheet.text(row, column);
    if (/^\d{1,12}(\.0*)?$/.test(text)) return Number(text);
    throw new InputError(
      `${table.place(row, column)}: ${quote(text)} is no count. Give each row a whole number of respondents.`,
    );
  });
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (total * width > MOST_CELLS) throw tooLarge(table.sheet.file.name, MOST_CELLS, 'cell');
  const rows = new Uint32Array(total);
  let end = 0;
  for (const [index, count] of counts.entries()) rows.fill(table.rows[index], end, (end += count));
  return rows;
}

/** The index of each column's id. */
function nameColumns({ sheet, names, header }: Table, columns: number[], ids: Ids): Uint32Array {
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
function nameRows({ table, options }: Evidence, id: number, ids: Ids): Uint32Array {
  const { sheet, rows } = table;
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
