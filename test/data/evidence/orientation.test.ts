/** Which side of a wide table is the respondents. */
import { describe, expect, test } from 'vitest';
import { read, refusal, rowsOf } from '../helpers.js';
import { csv, flip, JUDGES, numbered, study } from '../study.js';

const panel = study(5, 200);

describe('respondents in the columns', () => {
  const across = (names, corner = 'id', more = () => []) =>
    csv([corner, names], ...flip(panel.rows).map((row, item) => [item + 1, row, more(item, row)]));
  const majority = (_, row) => Number(row.filter(Boolean).length > 2);

  test('are shown by agreement alone, and either flag is believed', async () => {
    const content = across(JUDGES);
    expect(await refusal(read(content))).toMatch(/columns agree.*--transpose.*--layout wide/);
    expect(rowsOf(await read(content, { transpose: true }))).toEqual(panel.expected);
    expect((await read(content, { layout: 'wide' })).items).toEqual(JUDGES);
  });

  test.each([
    [numbered('coder', 5), 'id'],
    [JUDGES.map((name) => `${name}@example.org`), 'id'],
    [JUDGES, 'item'],
  ])('need no flag if the names agree: %s under %s', async (names, corner) => {
    expect(rowsOf(await read(across(names, corner)))).toEqual(panel.expected);
  });

  test('are not sought in a scored test', async () => {
    expect((await read(across(numbered('q', 5)))).respondents).toHaveLength(200);
  });

  test('may be named as variants of each other', async () => {
    const names = ['gpt', 'gpt-mini', 'o1', 'o1-mini', 'llama'];
    expect((await read(across(names), { transpose: true })).respondents).toEqual(names);
  });

  test('are not joined by the true answers or the majority', async () => {
    const content = across([...JUDGES, 'Ground truth', 'majority_vote'], 'id', (item, row) => [
      panel.key[item],
      majority(item, row),
    ]);
    expect((await read(content, { transpose: true })).respondents).toEqual(JUDGES);
  });

  test('have an unknown column outside their run refused', async () => {
    const content = across([...numbered('m', 5), 'final'], 'id', majority);
    expect(await refusal(read(content, { transpose: true }))).toMatch(
      /--exclude final.*--include final/,
    );
    expect(rowsOf(await read(content, { transpose: true, exclude: ['final'] }))).toEqual(
      panel.expected,
    );
    expect(rowsOf(await read(content, { transpose: true, include: ['final'] }))).toHaveLength(6);
  });

  test('have a majority under any name refused', async () => {
    const { rows } = study(5, 150);
    const content = csv(
      ['id', JUDGES, 'overall'],
      ...flip(rows).map((row, item) => [item, row, majority(item, row)]),
    );
    expect(await refusal(read(content, { transpose: true }))).toMatch(
      /"overall".*never dissenting/,
    );
  });
});
