/** What the likelihood alone leaves open: logits that run to infinity, and their common level. */
import { forEachInLine, lineLength, NO, YES } from '../../data/responses.js';
import { sigmoid } from '../../math/special.js';
import { offsetsOf, type Problem } from '../climbing/problem.js';

/** A chance this near 0 or 1 is on its way there. */
const NEAR_CERTAIN = 1e-3;

function isCertain(logit: number): boolean {
  return sigmoid(-Math.abs(logit)) < NEAR_CERTAIN;
}

/**
 * 1 for each parameter on the boundary. An ability or a difficulty is there if, for each of its
 * responses, it is certain whether the respondent knows the item. No shift changes that.
 */
export function findBoundary(problem: Problem, logits: Float64Array): Uint8Array {
  const { difficulty, bias } = offsetsOf(problem);
  const isInside = new Uint8Array(bias);
  for (let item = 0; item < problem.items; item++) {
    forEachInLine(problem.byItem, item, (respondent) => {
      if (!isCertain(logits[respondent] - logits[difficulty + item]))
        isInside[respondent] = isInside[difficulty + item] = 1;
    });
  }
  return Uint8Array.from(logits, (logit, parameter) =>
    Number(
      parameter < bias
        ? hasResponses(problem, parameter) && !isInside[parameter]
        : isCertain(logit),
    ),
  );
}

/** @param parameter An ability or a difficulty. */
function hasResponses({ respondents, labelCounts, byItem }: Problem, parameter: number): boolean {
  return parameter < respondents
    ? labelCounts[2 * parameter + NO] + labelCounts[2 * parameter + YES] > 0
    : lineLength(byItem, parameter - respondents) > 0;
}

/**
 * Unless an ability or a difficulty is fixed, the likelihood sees only their differences. This then
 * puts the median item off the boundary at ½. Such logits come first in `point`. One with no
 * responses has no place on that scale, and is put at ½ too.
 */
export function centre(problem: Problem, point: Float64Array, boundary: Uint8Array): void {
  const { difficulty, bias } = offsetsOf(problem);
  if (problem.free[bias - 1] !== bias - 1) return;
  const inside = point
    .slice(difficulty, bias)
    .filter(
      (_, item) => hasResponses(problem, difficulty + item) && boundary[difficulty + item] === 0,
    );
  const median = inside.sort().at((inside.length - 1) >> 1) ?? 0;
  for (let parameter = 0; parameter < bias; parameter++)
    point[parameter] = hasResponses(problem, parameter) ? point[parameter] - median : 0;
}
