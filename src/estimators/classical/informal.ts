/** The informal model (Romney, Batchelder & Weller 1987): agreement is a correlation across the items. */
import { levelValues } from '../../data/levels.js';
import {
  createResponses,
  forEachInLine,
  listResponses,
  type Responses,
} from '../../data/responses.js';
import { groupBy } from '../../math/group-by.js';
import type { Measure } from './measure.js';

/** Over two items, any correlation is ±1. */
const FEWEST_SHARED = 3;
/** A share of the sum of squares, under which a spread is only rounding. */
const NO_SPREAD = 1e-12;

/** Levels become their values, and tied ranks their mean, which makes a correlation Spearman's. */
export function asNumbers(data: Responses): Responses {
  const list = listResponses(data.byItem);
  const levels = levelValues(data);
  const label = Float64Array.from(list.label, (each) => (data.ordinal ? levels[each] : each));
  if (data.ranked)
    for (const tied of groupBy(
      label.keys(),
      (at) => `${list.respondent[at]} ${label[at]}`,
    ).values())
      for (const at of tied) label[at] += (tied.length - 1) / 2;
  const { respondents, items } = data;
  return createResponses({ respondents, items, labels: [] }, { ...list, label });
}

/** Pearson's, over the items that both answered. */
export function correlations({ byRespondent, byItem }: Responses): Measure {
  const { starts, others, numbers = [] } = byItem;
  const shared = new Int32Array(byRespondent.count);
  const sums = Array.from({ length: 5 }, () => new Float64Array(byRespondent.count));
  const [x, y, xx, yy, xy] = sums;
  // It keeps large numbers from swamping their spread.
  const origin = numbers[0];
  return {
    shared,
    compare(row) {
      for (const each of [shared, ...sums]) each.fill(0);
      forEachInLine(byRespondent, row, (item, _label, number = NaN) => {
        const own = number - origin;
        for (let at = starts[item]; others[at] < row; at++) {
          const [other, theirs] = [others[at], numbers[at] - origin];
          shared[other]++;
          x[other] += own;
          y[other] += theirs;
          xx[other] += own * own;
          yy[other] += theirs * theirs;
          xy[other] += own * theirs;
        }
      });
    },
    valueOf(at) {
      const [ofX, ofY] = [xx[at] - x[at] ** 2 / shared[at], yy[at] - y[at] ** 2 / shared[at]];
      if (shared[at] < FEWEST_SHARED || ofX <= NO_SPREAD * xx[at] || ofY <= NO_SPREAD * yy[at])
        return NaN;
      return (xy[at] - (x[at] * y[at]) / shared[at]) / Math.sqrt(ofX * ofY);
    },
  };
}

/** Of an item's numbers. It is NaN if none has any weight. */
export function weightedMean(
  { byItem }: Responses,
  item: number,
  weightOf: (respondent: number) => number,
): number {
  let [sum, total] = [0, 0];
  forEachInLine(byItem, item, (respondent, _label, number = NaN) => {
    sum += weightOf(respondent) * number;
    total += weightOf(respondent);
  });
  return sum / total;
}
