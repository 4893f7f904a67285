/** SPSS files. A value is read as its label, and one declared missing as a blank. */
import { groupBy } from '../../math/group-by.js';
import { openSpss, type SpssValue, type SpssVariable } from '../../platform/spss.js';
import type { ReadOptions } from '../options.js';
import { valueKey } from '../values.js';
import { cellText, cleanText, type Sheet } from './sheet.js';

export async function readSpss(
  bytes: Uint8Array,
  sheet: Sheet,
  options: ReadOptions,
): Promise<void> {
  const { variables, cases } = await openSpss(bytes);
  const rows: SpssValue[][] = [];
  for await (const values of cases) {
    options.signal?.throwIfAborted();
    rows.push(values);
  }
  sheet.names = variables.map(({ name }) => cleanText(name));
  if (variables.some(({ label }) => label !== ''))
    sheet.wordings = variables.map(({ label }) => cleanText(label));

  const readers: ((value: SpssValue) => string)[] = [];
  const scales = groupBy(variables.keys(), (column) =>
    JSON.stringify([...variables[column].valueLabels]),
  );
  for (const columns of scales.values()) {
    // A scale with labels at its ends alone is read by its codes.
    const isLabelled = columns.every((column) => {
      const variable = variables[column];
      return rows.every(
        ({ [column]: value }) =>
          value === null ||
          value === '' ||
          variable.valueLabels.has(value) ||
          variable.isMissing(value),
      );
    });
    for (const column of columns)
      readers[column] = readerOf(variables[column], isLabelled, options);
  }
  for (const [index, values] of rows.entries())
    sheet.addRow(
      values.map((value, column) => readers[column](value)),
      index + 1,
    );
}

/** A flag may name a value by its label or by its code. */
function readerOf(
  variable: SpssVariable,
  isLabelled: boolean,
  options: ReadOptions,
): (value: SpssValue) => string {
  const { yes = [], missing = [], dontKnow = '', where = {} } = options;
  const filter = Object.entries(where).find(
    ([name]) => name.toLowerCase() === variable.name.toLowerCase(),
  );
  const asked = new Set([...yes, ...[filter?.[1] ?? []].flat()].map(valueKey));
  const entries = [...variable.valueLabels].map(([code, label]) =>
    [cellText(code), label].map(valueKey),
  );
  const [asksCode, asksLabel] = [0, 1].map((side) =>
    entries.some((entry) => asked.has(entry[side])),
  );
  const byLabel = asksLabel || (isLabelled && !asksCode);
  const missingKeys = new Set(missing.map(valueKey));

  const texts = new Map<SpssValue, string>();
  const read = (value: SpssValue): string => {
    const code = cellText(value);
    const label = variable.valueLabels.get(value) ?? code;
    // "Don't know" is often declared missing.
    const unknown = [label, code].find((text) => valueKey(text) === valueKey(dontKnow));
    const isMissing =
      variable.isMissing(value) ||
      (label !== code && [label, code].some((text) => missingKeys.has(valueKey(text))));
    return unknown ?? (isMissing ? '' : byLabel ? label : code);
  };
  return (value) => texts.get(value) ?? (texts.set(value, read(value)).get(value) as string);
}
