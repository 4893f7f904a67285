/** Signs that a header names the three roles of a long file only by chance. */
import { InputError } from '../../platform/errors.js';
import { BLANK } from '../formats/sheet.js';
import { quote, quoteSome } from '../phrases.js';
import { missingKeys, poleOf, valueKey } from '../values.js';
import type { Table } from './table.js';

const IF_WIDE =
  'If each row is a respondent, use --layout wide. If each is an item, use --transpose, ' +
  "with --items for the respondents' columns.";

/** Whether any value stands twice in the column. */
export function repeats({ sheet, rows }: Table, column: number): boolean {
  const seen = new Set<number>();
  return rows.some((row) => {
    const code = sheet.code(row, column);
    return code !== BLANK && seen.size === seen.add(code).size;
  });
}

/** Stops if the columns that were chosen by their names do not behave as a long file's do. */
export function refuseDoubtfulRoles(table: Table, chosen: number[], filters: number[]): void {
  const { sheet, rows, names } = table;
  const [respondent, item] = chosen;
  const refusal = (reason: string): InputError =>
    new InputError(
      `${sheet.file.name} has the names of a file with a row for each response, but ${reason}. ` +
        `If each row is one response, use --columns RESPONDENT,ITEM,RESPONSE. ${IF_WIDE}`,
    );
  const itemsAreLabels = holdsYesNo(table, item);
  const labelsInItems = `the column ${quote(names[item])} holds what look like responses`;
  if (repeats(table, respondent)) {
    // Two respondents and two items, numbered from 0, fill four rows at most.
    if (itemsAreLabels && rows.length > 4 && holdsYesNo(table, respondent))
      throw refusal(labelsInItems);
    return;
  }

  const unused = [...names.keys()].filter((c) => !chosen.includes(c) && !filters.includes(c));
  const hasOneItem = rows.every((row) => sheet.code(row, item) === sheet.code(rows[0], item));
  if (itemsAreLabels && (!hasOneItem || unused.some((column) => holdsYesNo(table, column))))
    throw refusal(labelsInItems);
  // In a poll on one item, no respondent should repeat.
  if (hasOneItem) return;
  const rivals = unused.filter((column) => repeats(table, column) || holdsYesNo(table, column));
  if (rivals.length > 0)
    throw refusal(
      `no value of ${quote(table.title(respondent))} repeats, so it may only number the rows, ` +
        `and ${quoteSome(rivals.map((column) => table.title(column)))} would go unread`,
    );
}

function holdsYesNo({ sheet, rows }: Table, column: number): boolean {
  const missing = missingKeys();
  const seen = new Set<number>();
  let hasLabel = false;
  for (const row of rows) {
    if (seen.size === seen.add(sheet.code(row, column)).size) continue;
    const key = valueKey(sheet.text(row, column));
    if (missing.has(key)) continue;
    if (poleOf(key) === undefined) return false;
    hasLabel = true;
  }
  return hasLabel;
}
