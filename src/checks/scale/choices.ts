/** Who made each of an item's raw choices. */
import { forEachInLine, type Marking } from '../../data/responses.js';
import { trendOf, type Trend } from './item-fit.js';
import type { Column } from './residuals.js';

export interface Choice extends Trend {
  readonly label: number;
  readonly responses: number;
  /** The mean of its choosers, by their other responses. */
  readonly ability: number;
}

/** @returns For each item, the choices that anyone made. */
export function choicesBy(
  { labels, byItem }: Marking,
  columns: readonly Column[],
  respondents: number,
): Choice[][] {
  const given = new Uint8Array(respondents);
  return columns.map((column, item) => {
    forEachInLine(byItem, item, (respondent, label) => (given[respondent] = label));
    return labels.flatMap((_, label) => {
      const chose = column.respondent.map((respondent) => Number(given[respondent] === label));
      const theirs = column.rest.filter((_, at) => chose[at]);
      const [responses, sum] = [
        theirs.length,
        theirs.reduce((total, ability) => total + ability, 0),
      ];
      return responses > 0
        ? { ...trendOf(column, chose), label, responses, ability: sum / responses }
        : [];
    });
  });
}
