/** The shift move adds one number to every free logit ability and difficulty. */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { isFixed } from '../beta-prior.js';
import { constraintsOf, entriesOf } from './constraints.js';
import type { GcmSpecification } from './specification.js';

/** When more of the responses than this feel a shift, the other steps move as far without it. */
const MOST_FELT_SHARE = 0.5;

type Lines = Pick<Responses, 'count' | 'byRespondent' | 'byItem'>;

/** The responses that feel it are those with just one side fixed. */
export function isWorthShifting(data: Lines, specification: GcmSpecification): boolean {
  const { ability, difficulty } = constraintsOf(specification);
  let felt = 0;
  for (const [lines, own, other] of [
    [data.byRespondent, ability, difficulty],
    [data.byItem, difficulty, ability],
  ] as const) {
    const fixed = entriesOf(own).filter(([, prior]) => isFixed(prior));
    if (fixed.length === lines.count) return false;
    for (const [line] of fixed)
      forEachInLine(lines, line, (unit) => (felt += Number(!isFixed(other[unit]))));
  }
  return felt <= MOST_FELT_SHARE * data.count;
}
