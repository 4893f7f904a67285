/** The deviance at a point, by a printed loop: reading each response through the point takes five times as long. */
import { compileLoop, printLoop } from '../engines/float64-loop.js';
import type { Lines, Responses } from '../data/responses.js';
import { ITEMS, log, type Node } from '../model/expression.js';
import { leavesOf } from '../model/likelihood.js';
import type { Point } from '../model/point.js';
import { logChancesOf, tiesOf } from '../model/ranking.js';

const CELLS_AT_ONCE = 4096;

/** Eq. 21: conditional on the discrete variables too. */
export function devianceAt(point: Point, { byItem, byRespondent, ranked }: Responses): number {
  if (ranked) return devianceOfRankings(point, byRespondent);
  const { labels, starts, others, numbers } = byItem;
  const [, respondents, items] = point.graph.units;
  const sideOf = ({ over }: Node): 'item' | 'respondent' =>
    over === ITEMS ? 'item' : 'respondent';
  const item = new Uint32Array(others.length);
  const logs = new Float64Array(CELLS_AT_ONCE);
  let sum = 0;
  point.graph.response.forEach((chance, label) => {
    const leaves = leavesOf([log(chance)]);
    const rows = leaves.map((leaf) => {
      const read = point.reader(leaf);
      return new Float64Array(leaf.over === ITEMS ? items : respondents).map((_, at) =>
        read(at, at),
      );
    });
    const cells = { respondent: others, item, ...(numbers && { numbers }) };
    const fill = compileLoop(printLoop(leaves, [log(chance)], sideOf))(rows, [logs], cells);
    for (let line = 0; line < items; line++) {
      const [first, end] = [starts[line * labels + label], starts[line * labels + label + 1]];
      item.fill(line, first, end);
      for (let from = first; from < end; from += CELLS_AT_ONCE) {
        const count = Math.min(CELLS_AT_ONCE, end - from);
        fill(count, from);
        for (let at = 0; at < count; at++) sum += logs[at];
      }
    }
  });
  return -2 * sum;
}

function devianceOfRankings(point: Point, rows: Lines): number {
  const read = point.reader(log(point.graph.response[0]));
  let sum = 0;
  for (let respondent = 0; respondent < rows.count; respondent++)
    for (const each of logChancesOf(tiesOf(rows, respondent), (item) => read(respondent, item)))
      sum += each;
  return -2 * sum;
}
