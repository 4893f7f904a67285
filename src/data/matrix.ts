import { InputError } from '../platform/errors.js';
import { listLabels, splitDontKnow, tooManyLabels } from './choice-labels.js';
import { cleanText } from './formats/sheet.js';
import { MOST_SPELLINGS, type Labelling, type Spelling } from './labels.js';
import { LARGEST_NUMBER } from './numbers.js';
import type { MeaningOptions } from './options.js';
import { counted, quote } from './phrases.js';
import { createResponses, NO, YES, type Responses } from './responses.js';
import { warnOfThinData } from './thin-data.js';
import { missingKeys, poleOf, valueKey } from './values.js';
import { isAbstention } from './wordings.js';

type Cell = number | boolean | string | null;

/**
 * A row for each respondent and a column for each item: 0, 1, false or true, or any labels with
 * `multipleChoice`, or numbers with `continuous`; null if missing.
 */
export type ResponseMatrix = readonly ArrayLike<Cell>[];

/** Ids count from "1". Yes/no labels are "0" and "1", or "false" and "true" if no cell is a number. */
export function responsesFromMatrix(
  matrix: ResponseMatrix,
  options: Pick<MeaningOptions, 'multipleChoice' | 'ordinal' | 'continuous' | 'dontKnow'> = {},
): Responses {
  const width = checkShape(matrix);
  const respondent = new Uint32Array(matrix.length * width);
  const item = new Uint32Array(respondent.length);
  const spelled = new (options.continuous ? Float64Array : Uint8Array)(respondent.length);
  const spellings: Spelling[] = [];
  const indices = new Map<Cell, number>();
  let count = 0;
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < width; column++) {
      const cell = matrix[row][column];
      if (cell === null || (options.ordinal && declines(cell, options))) continue;
      respondent[count] = row;
      item[count] = column;
      if (options.continuous) {
        spelled[count++] = numberAt(cell, row, column);
        continue;
      }
      let index = indices.get(cell);
      if (index === undefined) {
        index = spellings.push(spell(cell, row, column, options)) - 1;
        if (index === MOST_SPELLINGS) throw new InputError(tooManyLabels(`over ${index}`));
        indices.set(cell, index);
      }
      spellings[index].count++;
      spelled[count++] = index;
    }
  }
  if (count === 0) throw new InputError('The matrix holds no responses.');
  const ids = { respondents: numbered(matrix.length), items: numbered(width) };
  const list = { respondent, item, label: spelled.subarray(0, count) };
  if (options.continuous) return warnOfThinData(createResponses({ ...ids, labels: [] }, list));

  const { answers, dontKnow } = splitDontKnow(
    spellings,
    options.ordinal ? undefined : options.dontKnow,
  );
  const labelling = options.multipleChoice ? listLabels(answers) : yesAndNo(answers);
  const labelOf = spellings.map((spelling) =>
    [...labelling.spellings, dontKnow].findIndex((group) => group.includes(spelling)),
  );
  const names = {
    ...ids,
    labels: labelling.labels,
    dontKnow: dontKnow.at(0)?.text,
  };
  const label = list.label.map((index) => labelOf[index]);
  return warnOfThinData(createResponses(names, { respondent, item, label }));
}

/** Among levels, "don't know" is missing. */
function declines(cell: NonNullable<Cell>, { ordinal, dontKnow }: MeaningOptions): boolean {
  if (typeof cell !== 'string') return cell === dontKnow;
  const isListed = typeof ordinal === 'object' && ordinal.includes(cell);
  return cell === dontKnow || (!isListed && isAbstention(valueKey(cell)));
}

function placeOf(row: number, column: number): string {
  return `Row ${row + 1}, column ${column + 1} of the matrix`;
}

function numberAt(cell: Cell, row: number, column: number): number {
  if (typeof cell === 'number' && Math.abs(cell) <= LARGEST_NUMBER) return cell;
  throw new InputError(
    `${placeOf(row, column)} is ${describe(cell)}. Use a number, and null for a missing response.`,
  );
}

function spell(
  cell: NonNullable<Cell>,
  row: number,
  column: number,
  { multipleChoice, dontKnow }: MeaningOptions,
): Spelling {
  const place = placeOf(row, column);
  const isYesNo = cell === 0 || cell === 1 || typeof cell === 'boolean';
  const key = isYesNo || typeof cell === 'string' || Number.isFinite(cell) ? valueKey(cell) : '';
  const isDontKnow = dontKnow !== undefined && key === valueKey(dontKnow);
  if (isYesNo || isDontKnow || (multipleChoice && !missingKeys().has(key)))
    return { text: cleanText(String(cell)), key, place, hint: '', count: 0 };
  throw new InputError(
    `${place} is ${describe(cell)}. ` +
      (multipleChoice
        ? 'Use a text or a number for each label, and null for a missing response.'
        : 'Use 0, 1, false or true, and null for a missing response. For other values, use multipleChoice or dontKnow.'),
  );
}

function yesAndNo(spellings: readonly Spelling[]): Omit<Labelling, 'warnings'> {
  const hasNumbers = spellings.some(({ key }) => key === '0' || key === '1');
  return {
    labels: hasNumbers ? ['0', '1'] : ['false', 'true'],
    spellings: [NO, YES].map((pole) => spellings.filter(({ key }) => poleOf(key) === pole)),
  };
}

/** @returns The number of columns. */
function checkShape(matrix: unknown): number {
  const expected = 'The matrix must be an array of rows, one for each respondent';
  if (!Array.isArray(matrix)) throw new InputError(`${expected}, not ${describe(matrix)}.`);
  let width: number | undefined;
  for (const [row, cells] of (matrix as unknown[]).entries()) {
    if (!Array.isArray(cells) && !ArrayBuffer.isView(cells))
      throw new InputError(`${expected}, but row ${row + 1} is ${describe(cells)}.`);
    const { length } = cells as ArrayLike<unknown>;
    width ??= length;
    if (length !== width)
      throw new InputError(
        `Row ${row + 1} of the matrix has ${counted(length, 'cell')}, but row 1 has ${width}. ` +
          'Use null for a missing response.',
      );
  }
  return width ?? 0;
}

function describe(value: unknown): string {
  if (typeof value === 'string') return `the text ${quote(value)}`;
  if (typeof value === 'number' || value === undefined || value === null) return String(value);
  return `of type ${typeof value}`;
}

function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, index) => String(index + 1));
}
