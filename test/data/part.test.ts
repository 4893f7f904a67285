import { expect, test } from 'vitest';
import { Dictionary } from '../../src/data/formats/sheet.js';
import { partOf } from '../../src/data/part.js';
import { listResponses } from '../../src/data/responses.js';
import { responsesOf } from '../support/models.js';

const cell = (respondent, item) => ((respondent + item) % 3 ? (respondent * item) % 2 : null);

test.each([
  ['items', 5, 900],
  ['respondents', 900, 5],
])('a part has some %s, with all that they said', (side, respondents, items) => {
  const whole = responsesOf(respondents, items, cell);
  const { data, units, ...rest } = partOf(whole, 600);
  expect(rest.side).toBe(side);
  expect(Math.abs(data.count - 600)).toBeLessThan(150);
  const own = (row, column) =>
    side === 'items' ? cell(row, units[column]) : cell(units[row], column);
  const expected = responsesOf(data.respondents.length, data.items.length, own);
  for (const lines of ['byItem', 'byRespondent'])
    expect(listResponses(data[lines])).toEqual(listResponses(expected[lines]));
  expect(partOf(whole, whole.count).data).toBe(whole);
});

test('a dictionary keeps its codes as it grows, for a text or a part of one', () => {
  const dictionary = new Dictionary();
  const texts = Array.from({ length: 5000 }, (_, at) => `id${at}`);
  const codes = texts.map((text) => dictionary.code(text));
  expect(codes.map((code) => dictionary.texts[code])).toEqual(texts);
  expect(texts.map((text) => dictionary.code(`,${text} ,`, 1, text.length + 2))).toEqual(codes);
});
