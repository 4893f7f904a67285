/** The checks of numbers, for ranks. A replicate ranks the same items, with ties at the same places. */
import { cellsByRespondent, type Responses } from '../../data/responses.js';
import { logChancesOf, tiesOf } from '../../model/ranking.js';
import type { Table } from './numbers.js';

/**
 * @returns What finishes two tables that hold log weights for densities, and in the replicate appraisals
 *   for numbers. A residual is how far a rank is from that of the weights, in the respondent's usual distances.
 */
export function rankingFinisher(data: Responses): (seen: Table, replicate: Table) => void {
  const rows = cellsByRespondent(data).map((cells, respondent) => {
    const ties = tiesOf(data.byRespondent, respondent);
    const ranks: number[] = [];
    const places = ties.map((tie) => {
      const first = ranks.length;
      return tie.map(() => ranks.push(first + (tie.length + 1) / 2) - 1);
    });
    return { order: ties.flat().map((item) => cells.get(item) as number), places, ranks };
  });
  const expected = new Float64Array(data.count);
  return (seen, replicate) => {
    const logWeights = seen.logDensities.slice();
    for (const { order, places, ranks } of rows) {
      const by = (values: Float64Array): number[] =>
        order.toSorted((a, b) => values[b] - values[a]);
      by(logWeights).forEach((cell, place) => (expected[cell] = ranks[place]));
      for (const [table, cells] of [
        [seen, order],
        [replicate, by(replicate.numbers)],
      ] as const) {
        const chances = logChancesOf(places, (place) => logWeights[cells[place]]);
        const squares = cells.reduce(
          (sum, cell, place) => sum + (ranks[place] - expected[cell]) ** 2,
          0,
        );
        cells.forEach((cell, place) => {
          table.numbers[cell] = ranks[place];
          table.logDensities[cell] = chances[place];
          table.residuals[cell] =
            (ranks[place] - expected[cell]) / Math.sqrt(1 + squares / cells.length);
        });
      }
    }
  };
}
