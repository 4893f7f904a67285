/** Right-to-left text among left-to-right, by the isolates of Unicode's bidirectional algorithm (UAX #9). */

const [LEFT_TO_RIGHT, RIGHT_TO_LEFT, END] = ['\u2066', '\u2067', '\u2069'];
const MARKS = /[\u2066-\u2069]/g;

/** What `isolated` makes, or else any other mark that would reorder its neighbours. */
const ISOLATE_OR_STRAY = /([\u2066\u2067][^\u2066-\u2069]*\u2069)|[\u202a-\u202c\u2066-\u2069]/g;

const LETTER = /\p{L}/gu;
/** Those in the blocks whose default direction is right to left: Hebrew, Arabic, Thaana, Adlam… */
const RIGHT_TO_LEFT_LETTER =
  /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;

/** By most of its letters. A browser goes by the first, which may be of “Q1” or “COVID”. */
export function isRightToLeft(text: string): boolean {
  if (!hasRightToLeft(text)) return false;
  const count = (pattern: RegExp): number =>
    text.replace(ISOLATE_OR_STRAY, '').match(pattern)?.length ?? 0;
  return 2 * count(RIGHT_TO_LEFT_LETTER) > count(LETTER);
}

/** So that it keeps its own order, and leaves alone that of the words and figures around it. */
export function isolated(text: string): string {
  if (!hasRightToLeft(text)) return text;
  const plain = withoutIsolates(text);
  return `${isRightToLeft(plain) ? RIGHT_TO_LEFT : LEFT_TO_RIGHT}${plain}${END}`;
}

/** Every line reads in the direction of the whole, whatever it holds itself. */
export function directed(lines: readonly string[], whole: string): readonly string[] {
  return isRightToLeft(whole) ? lines.map((line) => `${RIGHT_TO_LEFT}${line}${END}`) : lines;
}

export function withoutStrayMarks(text: string): string {
  return text.replace(ISOLATE_OR_STRAY, '$1');
}

export function withoutIsolates(text: string): string {
  return text.replace(MARKS, '');
}

function hasRightToLeft(text: string): boolean {
  return text.search(RIGHT_TO_LEFT_LETTER) >= 0;
}
