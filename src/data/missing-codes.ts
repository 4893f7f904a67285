/** Codes for a missing response that nobody declared: a value far from the labels is no choice. */
import type { Spelling } from './labels.js';
import type { ReadOptions } from './options.js';
import { quote, quoteSome } from './phrases.js';
import { AmbiguityError } from './reading/ambiguity.js';
import { poleOf, valueKey } from './values.js';

/** As codebooks write them: 99, 998, 88, 77, −9, −99. Skipped questions gather them on some items. */
export const PLAIN_CODE = /^(-?(9{1,5}[6-9]|8{2,6}|7{2,6})|-[789])$/;
/** These may be choices too. */
const POSSIBLE_CODE = /^([89]|-[1-6]|-?([2-6])\2{1,5}|none|nil|missing|-{1,3}|—)$/;
/** Standard errors by which a real choice gathers on the items that it is the answer to. */
const GATHERED = 4;

/** @param gathering How unevenly a value's responses fall on the items, as a z-score. */
export function findMissingCodes(
  spellings: readonly Spelling[],
  options: ReadOptions,
  gathering: (key: string) => number,
): Spelling[] {
  const { include = [], yes = [], dontKnow = '', choices = 'seen', multipleChoice } = options;
  const keys = [...new Set(spellings.map(({ key }) => key))].filter(
    (key) => key !== '' && key !== valueKey(dontKnow),
  );
  const labels = labelsAmong(keys, [...include, ...yes].map(valueKey));
  if (choices !== 'seen' || labels.length < 2) return [];

  if (!multipleChoice && yes.length === 0 && keys.toSorted().join() === '-1,0,1')
    throw new AmbiguityError(`${spellings[2].place}: the responses are "-1", "0" and "1"`, [
      ['-1 means no response', { missing: ['-1'] }],
      ['0 does', { missing: ['0'] }],
      ['each is a choice', { multipleChoice: true, include: ['-1'] }],
    ]);

  return spellings.filter(({ key, text, place }) => {
    if (labels.includes(key) || !keys.includes(key)) return false;
    const isFar = standsApart(key, labels);
    if (!multipleChoice || (isFar && PLAIN_CODE.test(key))) return isFar;
    // Far and scattered is a code; near and gathered is a choice.
    if (isFar === gathering(key) < GATHERED) return isFar;
    throw new AmbiguityError(
      `${place}: beside ${quoteSome(labels.toSorted())}, ${quote(text)} could be a choice or a code`,
      [
        ['it means no response', { missing: [...(options.missing ?? []), text] }],
        ['it is a choice', { include: [...include, text] }],
      ],
    );
  });
}

/** Those that are no codes, and the codes that carry their scale on: 7, 8, 9; 2, 1, 0, −1, −2; +, −. */
function labelsAmong(keys: readonly string[], told: readonly string[]): string[] {
  const labels = keys.filter(
    (key) => told.includes(key) || !(PLAIN_CODE.test(key) || POSSIBLE_CODE.test(key)),
  );
  const belongs = (key: string): boolean => {
    if (key === '-') return labels.includes('+');
    // −1 is the usual code beside 0, 1, 2, and the usual No beside 1.
    if (key === '-1') return keys.includes('-2') || labels.join() === '1';
    return labels.some((label) => Math.abs(Number(label) - Number(key)) === 1);
  };
  for (let next; (next = keys.find((key) => !labels.includes(key) && belongs(key)));)
    labels.push(next);
  return labels;
}

function standsApart(code: string, labels: readonly string[]): boolean {
  const numbers = labels.map(Number).sort((a, b) => a - b);
  const isScale = numbers.every(
    (number, at) => Number.isInteger(number) && (at === 0 || number - numbers[at - 1] <= 2),
  );
  if (/\p{L}/u.test(code))
    return isScale || labels.every((key) => key.length === 1 || poleOf(key) !== undefined);
  if (Number.isNaN(Number(code)) || numbers.every(Number.isNaN)) return true;
  const highest = numbers[numbers.length - 1];
  // Beside 0 and 1, −1 may as well be the other end of the scale.
  return (
    isScale && (Number(code) < 0 ? code !== '-1' || highest !== 1 : Number(code) > highest + 2)
  );
}
