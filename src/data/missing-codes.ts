/** Codes for a missing response that nobody declared: a value far from the labels is no choice. */
import type { Spelling } from './labels.js';
import type { ReadOptions } from './options.js';
import { quote, quoteSome } from './phrases.js';
import { AmbiguityError } from './reading/ambiguity.js';
import { poleOf, valueKey } from './values.js';

/** As codebooks write them: 9, 99, 998, 88, 77, −1, −9, and words for nothing. */
const CODE =
  /^(9{1,6}|9{1,5}[678]|8{2,6}|7{2,6}|-([1-9]|9{1,5}\d|8{2,6}|7{2,6})|none|nil|missing|-{1,3}|—)$/;
/** Standard errors by which a real choice gathers on the items that it is the answer to. */
const GATHERED = 4;

/** @param gathering How unevenly a value's responses fall on the items, as a z-score. */
export function findMissingCodes(
  spellings: readonly Spelling[],
  options: ReadOptions,
  gathering: (key: string) => number,
): Spelling[] {
  const { include = [], yes = [], dontKnow = '', choices = 'seen', multipleChoice } = options;
  if (choices !== 'seen') return [];
  const told = new Set([...include, ...yes, dontKnow, ''].map(valueKey));
  const keys = [...new Set(spellings.map(({ key }) => key))].filter(
    (key) => key !== valueKey(dontKnow) && key !== '',
  );
  const labels = keys.filter((key) => !CODE.test(key) || told.has(key));
  // A scale takes in the codes that continue it: 7, 8, 9, or 1, 0, −1, −2.
  for (let count = 0; count < labels.length; count++)
    labels.push(
      ...keys.filter(
        (key) =>
          !labels.includes(key) &&
          key !== '-1' &&
          Math.abs(Number(key) - Number(labels[count])) === 1,
      ),
    );
  if (keys.includes('-1') && (keys.includes('-2') || (labels.length === 1 && labels[0] === '1')))
    labels.push('-1', '-2');
  if (labels.length < 2) return [];

  const numbers = labels.map(Number).sort((a, b) => a - b);
  const isScale = numbers.every(
    (number, at) => Number.isInteger(number) && (at === 0 || number - numbers[at - 1] <= 2),
  );
  const areTerse = isScale || labels.every((key) => key.length === 1 || poleOf(key) !== undefined);
  const isFar = (key: string): boolean => {
    const number = Number(key);
    if (Number.isNaN(number))
      return areTerse || (labels.length === 2 && !multipleChoice) || !/\p{L}/u.test(key);
    if (numbers.every(Number.isNaN)) return true;
    // Beside 0 and 1, −1 may as well be the other end of a scale.
    return (
      isScale &&
      (number < 0
        ? (labels.join() !== '0,1' && labels.join() !== '1,0') || number < -1
        : number > numbers[numbers.length - 1] + 2)
    );
  };

  const codes = keys.filter((key) => !labels.includes(key));
  const doubted = multipleChoice
    ? codes.find((key) => !isFar(key) && gathering(key) < GATHERED)
    : undefined;
  const spelling = spellings.find(({ key }) => key === doubted);
  if (spelling)
    throw new AmbiguityError(
      `${spelling.place}: beside ${quoteSome(labels)}, ${quote(spelling.text)} could be a choice or a code`,
      [
        ['it means no response', { missing: [...(options.missing ?? []), spelling.text] }],
        ['it is a choice', { include: [...include, spelling.text] }],
      ],
    );
  return spellings.filter(({ key }) => codes.includes(key) && isFar(key));
}
