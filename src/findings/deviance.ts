/** The deviance at a point, by a printed loop: reading each response through the point takes five times as long. */
import { compileLoop, printLoop } from '../engines/float64-loop.js';
import type { Lines, Responses } from '../data/responses.js';
import { sumOf } from '../math/vectors.js';
import { ITEMS, log, type Node } from '../model/expression.js';
import { leavesOf } from '../model/likelihood.js';
import type { Point } from '../model/point.js';
import { logChancesOf, tiesOf } from '../model/ranking.js';

const CELLS_AT_ONCE = 4096;
const LEAST_PRODUCT = 1e-200;

/** Eq. 21: conditional on the discrete variables too. */
export function devianceAt(point: Point, { byItem, byRespondent, ranked }: Responses): number {
  if (ranked) return devianceOfRankings(point, byRespondent);
  const { labels, starts, others, numbers } = byItem;
  const [, respondents, items] = point.graph.units;
  const sideOf = ({ over }: Node): 'item' | 'respondent' =>
    over === ITEMS ? 'item' : 'respondent';
  const [respondent, item] = [0, 1].map(() => new Uint32Array(CELLS_AT_ONCE));
  const [given, terms] = [0, 1].map(() => new Float64Array(CELLS_AT_ONCE));
  const known = new Map<Node, Float64Array>();
  const rowOf = (leaf: Node): Float64Array => {
    const [read, units] = [point.reader(leaf), leaf.over === ITEMS ? items : respondents];
    const row = known.get(leaf) ?? new Float64Array(units).map((_, at) => read(at, at));
    known.set(leaf, row);
    return row;
  };
  let sum = 0;
  point.graph.response.forEach((chance, label) => {
    // A density can be too small for anything but its logarithm.
    const [term, total] = numbers ? [log(chance), sumOf] : [chance, logOfProduct];
    const leaves = leavesOf([term]);
    const loop = compileLoop(printLoop(leaves, [term], sideOf));
    const fill = loop(leaves.map(rowOf), [terms], { respondent, item, numbers: given });
    let count = 0;
    const flush = (): void => {
      fill(count);
      sum += total(terms.subarray(0, count));
      count = 0;
    };
    for (let line = 0, group = label; line < items; line++, group += labels) {
      for (let at = starts[group]; at < starts[group + 1]; at++) {
        respondent[count] = others[at];
        item[count] = line;
        if (numbers) given[count] = numbers[at];
        if (++count === CELLS_AT_ONCE) flush();
      }
    }
    flush();
  });
  return -2 * sum;
}

function logOfProduct(chances: Float64Array): number {
  let [sum, product] = [0, 1];
  for (let at = 0; at < chances.length; at++) {
    const next = product * chances[at];
    if (next > LEAST_PRODUCT) product = next;
    else {
      sum += Math.log(product) + Math.log(chances[at]);
      product = 1;
    }
  }
  return sum + Math.log(product);
}

function devianceOfRankings(point: Point, rows: Lines): number {
  const read = point.reader(log(point.graph.response[0]));
  let sum = 0;
  for (let respondent = 0; respondent < rows.count; respondent++)
    for (const each of logChancesOf(tiesOf(rows, respondent), (item) => read(respondent, item)))
      sum += each;
  return -2 * sum;
}
