/** The small parts of messages about data. */

const LONGEST_QUOTE = 60;
const MOST_LISTED = 6;

/** A user's text, cut short and with its control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

export function quoteSome(texts: readonly string[]): string {
  const listed = texts.slice(0, MOST_LISTED).map(quote).join(', ');
  return texts.length > MOST_LISTED
    ? `${listed} and ${grouped(texts.length - MOST_LISTED)} more`
    : listed;
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Not `toLocaleString`, whose first call takes longer than reading a small file. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
