/** The shift move adds one number to every free logit ability and difficulty. */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { bestStep, INFORMATION_PER_RESPONSE } from '../../model/blocks.js';
import { isFixed, logitInformation, type UnitPrior } from '../beta-prior.js';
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

/** For the particle filter: the typical size of the move's step, where no unit is fixed. */
export function shiftSpread(
  ability: readonly UnitPrior[],
  difficulty: readonly UnitPrior[],
): number {
  return difficulty.length > 0 ? bestStep(totalInformation([...ability, ...difficulty])) : 0;
}

/**
 * How far one side's logits follow a change in the other side's mean: the responses' share of what
 * is known about a typical unit. Under a tight prior, they hardly follow at all.
 */
export function levelSlope(responses: number, priors: readonly UnitPrior[]): number {
  const free = priors.filter((prior) => !isFixed(prior));
  if (free.length === 0) return 0;
  const fromResponses = (INFORMATION_PER_RESPONSE * responses) / priors.length;
  return fromResponses / (fromResponses + totalInformation(free) / free.length);
}

function totalInformation(priors: readonly UnitPrior[]): number {
  return priors.reduce<number>(
    (sum, prior) => sum + (isFixed(prior) ? 0 : logitInformation(prior)),
    0,
  );
}
