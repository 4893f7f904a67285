/** The small parts of messages about data. */

const LONGEST_QUOTE = 60;
const MOST_LISTED = 6;

/** A user's text, cut short and with its control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

export function quoteSome(texts: readonly string[]): string {
  const shown = texts.slice(0, MOST_LISTED).map(quote).join(', ');
  return texts.length > MOST_LISTED
    ? `${shown} and ${grouped(texts.length - MOST_LISTED)} more`
    : shown;
}

export function listed(names: readonly string[], conjunction: 'and' | 'or'): string {
  if (names.length < 2) return names.join('');
  return `${names.slice(0, -1).join(', ')} ${conjunction} ${names[names.length - 1]}`;
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : noun.endsWith('ss') ? 'es' : 's'}`;
}

/** Not `toLocaleString`, whose first call takes longer than reading a small file. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3}){1,9}$)/g, ',');
}
