import { InputError } from '../platform/errors.js';
import { counted, quote } from './phrases.js';
import { createResponses, type Responses } from './responses.js';
import { warnOfThinData } from './thin-data.js';

/** A row for each respondent and a column for each item: 0, 1, false, true, or null if missing. */
export type ResponseMatrix = readonly ArrayLike<number | boolean | null>[];

/** Ids count from "1". The labels are "0" and "1", or "false" and "true" if no cell is a number. */
export function responsesFromMatrix(matrix: ResponseMatrix): Responses {
  const width = checkShape(matrix);
  const respondent = new Uint32Array(matrix.length * width);
  const item = new Uint32Array(respondent.length);
  const label = new Uint8Array(respondent.length);
  let [count, hasNumbers] = [0, false];
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < width; column++) {
      const cell = matrix[row][column];
      if (cell === null) continue;
      if (cell === 0 || cell === 1) hasNumbers = true;
      else if (typeof cell !== 'boolean')
        throw new InputError(
          `Row ${row + 1}, column ${column + 1} of the matrix is ${describe(cell)}. ` +
            'Use 0, 1, false or true, and null for a missing response.',
        );
      respondent[count] = row;
      item[count] = column;
      label[count++] = Number(cell);
    }
  }
  if (count === 0) throw new InputError('The matrix holds no responses.');

  const names = {
    respondents: numbered(matrix.length),
    items: numbered(width),
    labels: hasNumbers ? ['0', '1'] : ['false', 'true'],
  };
  return warnOfThinData(
    createResponses(names, { respondent, item, label: label.subarray(0, count) }),
  );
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
