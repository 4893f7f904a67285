/** Tells the columns that a survey tool added from items that only have such names. */
import type { ReadOptions } from '../options.js';
import { Census } from './census.js';
import { isIndex, isMetadata } from './names.js';
import { isSurveyHeader } from './survey-header.js';
import type { Table } from './table.js';

export interface Metadata {
  readonly columns: ReadonlySet<number>;
  /** Whether the file is so plainly a survey's export that they may go without a word. */
  readonly isCertain: boolean;
}

export function findMetadata(
  { sheet, rows, names, header }: Table,
  options: ReadOptions,
): Metadata {
  const all = [...names.keys()];
  const named = new Set(all.filter((column) => isMetadata(names[column])));
  if (named.size === 0 || isSurveyHeader(header)) return { columns: named, isCertain: true };
  const census = new Census(sheet, rows, all, options, (column) => !named.has(column));
  const signs = [...named].filter((c) => !census.isOnlyLabels(c) && !isIndex(names[c]));
  if (signs.length > 0) return { columns: named, isCertain: signs.length >= 3 };
  const unread = [...named].filter((column) => census.isEmpty(column) || isIndex(names[column]));
  return { columns: new Set(unread), isCertain: false };
}
