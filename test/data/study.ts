/** A small consensus study, to be written in the shapes that users bring. */
import seedrandom from 'seedrandom';

/** @returns The key, and a row of 0s and 1s for each respondent, who is right 85% of the time. */
export function study(respondents, items) {
  const random = seedrandom(`${respondents} × ${items}`);
  const key = Array.from({ length: items }, (_, item) => Number(item % 5 < 2));
  const rows = Array.from({ length: respondents }, () =>
    key.map((answer) => (random() < 0.85 ? answer : 1 - answer)),
  );
  return { key, rows, expected: rows.map((row) => row.join('')) };
}

export const csv = (...rows) => rows.map((row) => `${row.flat(2).join()}\n`).join('');
export const numbered = (stem, count) =>
  Array.from({ length: count }, (_, index) => `${stem}${index + 1}`);
export const flip = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
export const yesNo = (cell) => (cell ? 'Yes' : 'No');

export const FOODS = 'tea rice fig kale plum leek corn nut yam oat pea ham'.split(' ');
export const JUDGES = ['ann', 'bob', 'cy', 'di', 'ed'];
