/** The likelihood just as it was stated, in float64. Kernels are checked against it. */
import { forEachInLine, type Responses } from '../data/responses.js';
import { log, RESPONDENTS, type Expression, type Side } from './expression.js';
import type { Point } from './point.js';

/**
 * Of each row, or of each column.
 *
 * @param response The chance of each label, if not as the graph has it.
 */
export function logLikelihoods(
  point: Point,
  data: Responses,
  side: Side,
  response: readonly Expression[] = point.graph.response,
): Float64Array {
  const logs = response.map((chance) => point.reader(log(chance)));
  const lines = side === RESPONDENTS ? data.byRespondent : data.byItem;
  const sums = new Float64Array(lines.count);
  for (let line = 0; line < lines.count; line++) {
    forEachInLine(lines, line, (other, label, number) => {
      const read = logs[label];
      sums[line] += side === RESPONDENTS ? read(line, other, number) : read(other, line, number);
    });
  }
  return sums;
}
