/** Survey tools give each option a column, and write a tick in it as the option's own text. */
import { groupBy } from '../../math/group-by.js';
import { InputError } from '../../platform/errors.js';
import { BLANK } from '../formats/sheet.js';
import { quoteSome } from '../phrases.js';
import { Census } from '../tables/census.js';
import type { Header } from '../tables/grid.js';
import type { Table } from '../tables/table.js';
import type { ReadOptions } from '../options.js';
import type { Evidence } from './reading.js';

/**
 * SurveyMonkey does so even where only one option can be chosen. This moves such a question's
 * ticks into its first column.
 * @returns The header, with that column named for the question, and the others emptied.
 */
export function joinChoices({ sheet, rows, header }: Table, options: ReadOptions): Header {
  const census = new Census(sheet, rows, options);
  const names = [...header.names];
  const { questions = [] } = header;
  const ticksIn = (row: number, columns: number[]): number[] =>
    columns.map((column) => sheet.code(row, column)).filter((code) => code !== BLANK);

  /** @returns Whether the columns were the choices of one question. */
  const join = (name: string, columns: number[]): boolean => {
    const values = columns.map((column) => census.values(column));
    const isOneEach =
      values.every(({ length }) => length <= 1) &&
      new Set(values.flat()).size === values.flat().length;
    if (columns.length < 2 || !isOneEach || rows.some((row) => ticksIn(row, columns).length > 1))
      return false;
    for (const row of rows) {
      const tick = ticksIn(row, columns).at(0) ?? BLANK;
      for (const column of columns)
        if (column < sheet.length(row))
          sheet.setCode(row, column, column === columns[0] ? tick : BLANK);
    }
    for (const column of columns) names[column] = column === columns[0] ? name : '';
    return true;
  };
  const choices = [...names.keys()].filter(
    (c) => questions[c] && !names[c].endsWith(' - Other (please specify)'),
  );
  for (const [question, columns] of groupBy(choices, (column) => questions[column])) {
    // In a matrix, each part is a statement and then a choice.
    const statement = (column: number): string =>
      names[column].slice(0, names[column].indexOf(' - ', question.length + 1));
    if (!join(question, columns))
      for (const [name, some] of groupBy(columns, statement)) join(name, some);
  }
  return { ...header, names, texts: names };
}

/** The checkboxes among the columns: each holds only the text that ends its name. */
export function findCheckboxes(
  { table, census, options }: Evidence,
  columns: readonly number[],
): Set<number> {
  const wording = table.header.texts ?? table.names;
  const boxes = columns.filter((column) => {
    const values = census.values(column);
    const mayBeUnanimous =
      census.isYesNo(column) && !wording[column].toLowerCase().endsWith(` - ${values[0]}`);
    return (
      values.length === 1 && !mayBeUnanimous && wording[column].toLowerCase().endsWith(values[0])
    );
  });
  if (boxes.length < 2 || options.multipleChoice) return new Set();
  if (options.blankIs) return new Set(boxes);
  // Without a blank among them, they may be only constants.
  const hasBlank = boxes.some((column) =>
    table.rows.some((row) => census.key(row, column) === null),
  );
  if (columns.some((column) => census.isYesNo(column)) && !hasBlank && !options.items)
    return new Set();
  throw new InputError(
    `${table.sheet.file.name}: ${quoteSome(boxes.map((column) => table.title(column)))} look ` +
      'like checkboxes. Use --blank-is no to read a tick as Yes and a blank as No.',
  );
}
