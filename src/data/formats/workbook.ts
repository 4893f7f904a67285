import { InputError } from '../../platform/errors.js';
import type { Chunks } from './bytes.js';
import type { Dictionary, Sheet } from './sheet.js';

export function readWorkbook(...given: [Chunks, string, Dictionary, unknown]): Promise<Sheet> {
  throw new InputError(`${given[1]} is a workbook or a zip archive. Save the table as CSV.`);
}
