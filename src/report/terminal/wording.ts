/** How summaries write figures, names and lists. */
import type { Estimate, Figure } from '../../findings/result.js';
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import { printable } from './printable.js';
import { shorten, widthOf } from './width.js';

export { fixed, percent, probability } from '../../data/figures.js';

const WIDEST_NAME = 36;
/** About four lines. */
const WIDEST_LIST = 240;

export function interval({ lower, upper }: Pick<Estimate, 'lower' | 'upper'>): string {
  return lower === null || upper === null ? '' : `${fixed(lower, 2)} to ${fixed(upper, 2)}`;
}

export function withError(value: number, error: Figure, digits: number): string {
  return fixed(value, digits) + (error === null ? '' : ` ± ${fixed(error, digits)}`);
}

/** A user's id or label, short enough for a sentence. */
export function name(text: string): string {
  return shorten(printable(text), WIDEST_NAME);
}

/** As many names as fit in a few lines, and the number of the rest. */
export function names(texts: readonly string[], width = WIDEST_LIST): string {
  const shown: string[] = [];
  let used = 0;
  for (const text of texts) {
    used += widthOf(name(text)) + ', '.length;
    if (used > width) break;
    shown.push(name(text));
  }
  const rest = texts.length - shown.length;
  return shown.join(', ') + (rest > 0 ? ` and ${grouped(rest)} more` : '');
}

/** Joins those that are there. */
export function clauses(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('; ');
}

export function hiddenRows(count: number): string {
  return `${grouped(count)} more not shown; --json has them all.`;
}

export function dataSize(data: Record<'respondents' | 'items' | 'responses', number>): string {
  const nouns = ['respondent', 'item', 'response'] as const;
  return nouns.map((noun) => counted(data[`${noun}s`], noun)).join(', ');
}
