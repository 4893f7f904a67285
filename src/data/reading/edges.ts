/** A small table of choices shows too few of its labels to tell them from names and ids. */
import { quoteSome } from '../phrases.js';
import { isIndex, rankOf } from '../tables/names.js';
import { valueKey } from '../values.js';
import { AmbiguityError } from './ambiguity.js';
import type { Evidence, Roles } from './reading.js';

/** More responses than this show all their usual labels. */
const MOST_DOUBTED_CELLS = 500;
/** Two numbers count up as often as not, and six never by chance. */
const [FEWEST_COUNTED, UNMISTAKABLE_COUNT] = [3, 6];

/** Stops if the first row or the first column could be read either way. */
export function refuseDoubtfulEdges({ table, census, options }: Evidence, roles: Roles): void {
  const { sheet, rows, names, header } = table;
  const responses = roles.columns('response');
  const id = [...roles.columns('respondent'), ...roles.columns('item')].at(0);
  const isIdNamed =
    id !== undefined &&
    header.kind !== 'none' &&
    (isIndex(names[id]) ||
      Math.min(rankOf('respondent', names[id]), rankOf('item', names[id])) < Infinity);
  if (isIdNamed) return;

  const isSmall = rows.length * responses.length <= MOST_DOUBTED_CELLS;
  const given = responses.flatMap((column) => census.values(column));
  /** Whether some texts are among the responses, or like them are all single letters or numbers. */
  const mayBeResponses = (texts: readonly string[]): boolean => {
    const keys = texts.map(valueKey).filter((key) => !census.missing.has(key));
    if (countsUp(texts, UNMISTAKABLE_COUNT)) return false;
    if (!isSmall) return keys.every((key) => given.includes(key));
    const areAlike = [/^\p{L}$/u, /^\d\d?$/].some((form) =>
      [...keys, ...given].every((key) => form.test(key)),
    );
    return areAlike || keys.some((key) => given.includes(key));
  };

  const items = responses.map((column) => names[column]);
  if (header.start > 0 && header.kind !== 'none' && !options.header && mayBeResponses(items))
    throw new AmbiguityError(
      `${sheet.file.name}: the first row, ${quoteSome(items)}, could be names or responses`,
      [
        ['they are names', { header: true }],
        ['they are responses', { header: false }],
      ],
    );

  if (options.id !== undefined || options.items || !isSmall) return;
  const column = id ?? responses[0];
  const texts = Array.from(rows, (row) => sheet.text(row, column));
  if (
    id === undefined
      ? header.kind === 'none' && countsUp(texts, FEWEST_COUNTED)
      : mayBeResponses(texts)
  )
    throw new AmbiguityError(
      `${sheet.file.name}: column ${column + 1}, ${quoteSome(texts)}, could be ids or responses`,
      [
        ['they are ids', { id: column + 1 }],
        ['they are responses', { items: [`${column + 1}-${responses[responses.length - 1] + 1}`] }],
      ],
    );
}

/** As 0, 1, 2… or 1, 2, 3… */
function countsUp(texts: readonly string[], fewest: number): boolean {
  const isFrom = (first: number): boolean => texts.every((text, at) => text === String(first + at));
  return texts.length >= fewest && (isFrom(0) || isFrom(1));
}
