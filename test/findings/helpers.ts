import { createResponses, listResponses } from '../../src/data/responses.js';

export const BRIEF = { seed: 1, threads: 1, checks: false };
export const RUN = { ...BRIEF, chains: 4, warmup: 100, draws: 100 };

export const truthOf = ({ items }) =>
  Object.fromEntries(items.map(({ id, answer }) => [id, answer]));
export const rowsOf = ({ byItem, respondents, items }) => {
  const rows = respondents.map(() => items.map(() => null));
  const { respondent, item, label } = listResponses(byItem);
  respondent.forEach((own, index) => (rows[own][item[index]] = label[index]));
  return rows;
};
export function responsesOf(rows, labels = ['0', '1']) {
  const cells = rows.flatMap((row, own) =>
    row.flatMap((label, item) => (label === null ? [] : [[own, item, label]])),
  );
  const [respondent, item, label] = [0, 1, 2].map((part) => cells.map((cell) => cell[part]));
  const names = {
    respondents: rows.map((_, row) => `r${row}`),
    items: rows[0].map((_, item) => `q${item}`),
    labels,
  };
  return createResponses(names, { respondent, item, label });
}
