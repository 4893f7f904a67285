/** SPSS files. A value with a label is read as its label, and one declared missing as a blank. */
import { openSpss } from '../../platform/spss.js';
import type { ReadOptions } from '../options.js';
import { valueKey } from '../values.js';
import { cellText, cleanText, type Sheet } from './sheet.js';

export async function readSpss(
  bytes: Uint8Array,
  sheet: Sheet,
  { dontKnow = '', signal }: ReadOptions,
): Promise<void> {
  const { variables, cases } = await openSpss(bytes);
  sheet.names = variables.map(({ name }) => cleanText(name));
  if (variables.some(({ label }) => label !== ''))
    sheet.wordings = variables.map(({ label }) => cleanText(label));
  for await (const values of cases) {
    signal?.throwIfAborted();
    const cells = variables.map((variable, column) => {
      const code = cellText(values[column]);
      const label = variable.valueLabels.get(values[column]) ?? code;
      // "Don't know" is often declared missing, and may be named by its label or its code.
      const asked = [label, code].find((text) => valueKey(text) === valueKey(dontKnow));
      return asked ?? (variable.isMissing(values[column]) ? '' : label);
    });
    sheet.addRow(cells, sheet.rowCount + 1);
  }
}
