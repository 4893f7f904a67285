/** Users' text may hold anything. These make it safe to show on a terminal. */

/** Control characters, line separators, and the marks that reverse the direction of a line. */
// eslint-disable-next-line no-control-regex -- finding them is the point
const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Writes each unsafe character as its `\uXXXX` escape, which JSON reads back. */
export function escapeUnsafe(text: string): string {
  return text.replace(
    UNSAFE,
    (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One line, in which nothing can move the cursor or change the colours. */
export function printable(text: string): string {
  return escapeUnsafe(text.replace(/[\t\r\n]+/g, ' '));
}
