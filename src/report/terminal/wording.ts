/** How a terminal cuts what is too long for it. */
import { counted, grouped } from '../../data/phrases.js';
import { printable } from './printable.js';
import { shorten, widthOf } from './width.js';

const WIDEST_NAME = 36;
/** About four lines. */
const WIDEST_LIST = 240;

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

export function hiddenRows(count: number): string {
  return `${grouped(count)} more not shown; --json has them all.`;
}

export function dataSize(data: Record<'respondents' | 'items' | 'responses', number>): string {
  const nouns = ['respondent', 'item', 'response'] as const;
  return nouns.map((noun) => counted(data[`${noun}s`], noun)).join(', ');
}
