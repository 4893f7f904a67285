/** What the text of a response means. */
import { cleanText } from './formats/sheet.js';
import { NO, YES } from './responses.js';

/** No, then Yes. The later ones are mostly how spreadsheets in other languages write them. */
const PAIRS = [
  ['0', '1'],
  ['-1', '1'],
  ['no', 'yes'],
  ['n', 'y'],
  ['false', 'true'],
  ['f', 't'],
  ['nein', 'ja'],
  ['non', 'oui'],
  ['no', 'sí'],
  ['falsch', 'wahr'],
  ['faux', 'vrai'],
  ['falso', 'verdadero'],
];

const POLES = new Map<string, number>(
  PAIRS.flatMap(([no, yes]) => [[no, NO] as const, [yes, YES] as const]),
);

/**
 * Also No, then Yes, but only when they stand together: "pass" may be a skipped question, and
 * "right" the other side of "left". An ending of -d or -ed makes no difference.
 */
const OPPOSITES = new Set(
  (
    'reject accept,reject approve,fail pass,failure success,disagree agree,incorrect correct,wrong correct,' +
    'wrong right,absent present,negative positive,neg pos,- +,invalid valid,irrelevant relevant,bad good,' +
    'exclude include,unchecked checked,against for,oppose support,off on'
  ).split(','),
);

const DONT_KNOW = /^(dk|idk|(i )?do ?n[o']?t know|not sure|unsure|no idea|can'?t tell|\?)$/;

const MISSING = ['', 'na', 'n/a', 'nan', 'null', '.', '#n/a', '<na>', '#null!'];

/** Not `007`, which is a code, nor `1,000`, which may be a thousand. */
const NUMBER = /^[+-]?(0|[1-9]\d{0,14})(\.\d*|,\d{1,2})?(e[+-]?\d{1,2})?$/;

/** A list of one label, or of none, as pandas writes it in a cell. */
export function withoutBrackets(text: string): string {
  if (!text.startsWith('[')) return text;
  const [, quoted, bare] = /^\[(?:['"]([^'"]*)['"]|(-?\d*))\]$/.exec(text) ?? ['', text];
  return quoted || bare || '';
}

/** One key for all the spellings of a value: `Yes` and `yes`; `1`, `+1` and `1.0`. */
export function valueKey(value: string | number | boolean): string {
  const key = withoutBrackets(cleanText(String(value)))
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^[−–]/, '-')
    .replaceAll('’', "'")
    // As CSV files, ours too, guard text that looks like a formula.
    .replace(/^'(?=[=+\-@])/, '');
  return NUMBER.test(key) ? String(Number(key.replace(',', '.'))) : key;
}

/** The same for what people type, where a final stop makes no difference. */
export function wordKey(text: string): string {
  return valueKey(text).replace(/(?<=\p{L})[.,;:!]$/u, '');
}

/** Orders two keys as people would: numbers by value, then words, with `q2` before `q10`. */
export function compareValues(first: string, second: string): number {
  const [isFirstNumber, isSecondNumber] = [NUMBER.test(first), NUMBER.test(second)];
  if (isFirstNumber && isSecondNumber) return Number(first) - Number(second);
  if (isFirstNumber !== isSecondNumber) return isFirstNumber ? -1 : 1;
  const padded = (key: string): string =>
    `${key.replace(/\d+/g, (digits) => digits.padStart(16, '0'))}\0${key}`;
  return Number(padded(first) > padded(second)) - Number(padded(first) < padded(second));
}

export function missingKeys(codes: readonly (string | number | boolean)[] = []): Set<string> {
  return new Set([...MISSING, ...codes.map(valueKey)]);
}

/** Whether the key is a usual way to say "don't know". */
export function meansDontKnow(key: string): boolean {
  return DONT_KNOW.test(key);
}

/** `YES` or `NO`, if the key is a usual way to say one. */
export function poleOf(key: string): number | undefined {
  return POLES.get(key);
}

/** Whether the second key is plainly the Yes to the first one's No. */
export function areNoAndYes(no: string, yes: string): boolean {
  if (poleOf(no) === NO && poleOf(yes) === YES) return true;
  return [/$/, /d$/, /ed$/].some((first, _, endings) =>
    endings.some((second) => OPPOSITES.has(`${no.replace(first, '')} ${yes.replace(second, '')}`)),
  );
}

/** The usual opposite of a word for Yes or No, in the same letter case. */
export function oppositeOf(text: string): string | undefined {
  const key = valueKey(text);
  const opposite = PAIRS.find((pair) => pair.includes(key))?.find((word) => word !== key);
  if (opposite === undefined || text === text.toLowerCase()) return opposite;
  if (text === text.toUpperCase()) return opposite.toUpperCase();
  return opposite[0].toUpperCase() + opposite.slice(1);
}

/** Whether two keys say the same: they are equal, or both words for Yes, or both for No. */
export function sameMeaning(first: string, second: string): boolean {
  if (first === second) return true;
  const bothNumbers = NUMBER.test(first) && NUMBER.test(second);
  return !bothNumbers && POLES.has(first) && poleOf(first) === poleOf(second);
}
