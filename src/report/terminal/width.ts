/** Measures, cuts and wraps printable text by the columns that it takes on a terminal. */
import { eastAsianWidth } from 'get-east-asian-width';

const ASCII = /^[ -~]*$/;
const TAKES_NO_ROOM = /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;

export function widthOf(text: string): number {
  if (ASCII.test(text)) return text.length;
  let width = 0;
  for (const character of text)
    if (!TAKES_NO_ROOM.test(character)) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

/** Cuts from the middle, because long ids often differ only at one end. */
export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const characters = Array.from(text);
  const tail = takeUpTo(characters.toReversed(), Math.floor(width / 3));
  const head = takeUpTo(characters, width - 1 - widthOf(tail.join('')));
  return `${head.join('')}…${tail.reverse().join('')}`;
}

/** Texts that `shorten` would make alike lose the words with which they all begin. */
export function shortenApart(texts: readonly string[], width: number): string[] {
  const cut = texts.map((text) => shorten(text, width));
  return texts.map((text, index) => {
    const twins = texts.filter((other, at) => cut[at] === cut[index] && other !== text);
    if (twins.length === 0) return cut[index];
    let shared = 0;
    while (twins.every((twin) => twin[shared] === text[shared])) shared++;
    const start = text.slice(0, shared).search(/(?<![^ /])[^ /]*$/);
    return start === 0 ? cut[index] : shorten(`…${text.slice(start)}`, width);
  });
}

/** Breaks at spaces. A word that is longer than a line, such as a path, is left whole, unless its script has no spaces. */
export function wrap(text: string, width: number): string[] {
  const [first, ...words] = text.split(' ').flatMap((word) => piecesOf(word, width));
  const lines = [first];
  for (const word of words) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

function piecesOf(word: string, width: number): string[] {
  if (widthOf(word) <= Math.max(width, word.length) || word.includes('/')) return [word];
  const pieces = [''];
  for (const { segment } of new Intl.Segmenter().segment(word)) {
    if (widthOf(pieces[pieces.length - 1] + segment) > width) pieces.push('');
    pieces[pieces.length - 1] += segment;
  }
  return pieces;
}

function takeUpTo(characters: readonly string[], width: number): string[] {
  let used = 0;
  const end = characters.findIndex((character) => (used += widthOf(character)) > width);
  return characters.slice(0, end < 0 ? undefined : end);
}
