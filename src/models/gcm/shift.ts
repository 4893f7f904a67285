/** The shift move adds one number to every free logit ability and difficulty. */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { isFixed, logitInformation, type BetaPrior, type UnitPrior } from '../beta-prior.js';

/** Roughly what one response tells about a logit. */
export const INFORMATION_PER_RESPONSE = 0.05;

/** For a normal target, in standard deviations (Yang & Rodríguez 2013, the box kernel). */
const BEST_STEP = 2.2;

/** When more of the responses than this feel a shift, the other steps move as far without it. */
const MOST_FELT_SHARE = 0.5;

type Lines = Pick<Responses, 'count' | 'byRespondent' | 'byItem'>;

export interface ShiftedPriors {
  readonly ability: readonly UnitPrior[];
  readonly difficulty: readonly UnitPrior[];
}

/** Visits the responses whose probability a shift changes: those with just one side fixed. */
export function forEachFeltResponse(
  data: Lines,
  { ability, difficulty }: ShiftedPriors,
  visit: (respondent: number, item: number, label: number) => void,
): void {
  ability.forEach((prior, respondent) => {
    if (!isFixed(prior)) return;
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      if (!isFixed(difficulty[item])) visit(respondent, item, label);
    });
  });
  difficulty.forEach((prior, item) => {
    if (!isFixed(prior)) return;
    forEachInLine(data.byItem, item, (respondent, label) => {
      if (!isFixed(ability[respondent])) visit(respondent, item, label);
    });
  });
}

/** The typical size of the move's step; 0 where it is not worth making. */
export function shiftSpread(data: Lines, priors: ShiftedPriors): number {
  if (priors.ability.every(isFixed) || priors.difficulty.every(isFixed)) return 0;
  let felt = 0;
  forEachFeltResponse(data, priors, () => felt++);
  if (felt > MOST_FELT_SHARE * data.count) return 0;

  let information = INFORMATION_PER_RESPONSE * felt;
  for (const side of [priors.ability, priors.difficulty])
    for (const prior of side) if (!isFixed(prior)) information += logitInformation(prior);
  return bestStep(information);
}

/** Of a move for a whole chain, whose steps are from a half to one and a half times this, either way. */
export function bestStep(information: number): number {
  return BEST_STEP / Math.sqrt(information);
}

/**
 * How far one side's logits follow a change in the other side's mean: the responses' share of what
 * is known about a typical unit. Under a tight prior, they hardly follow at all.
 */
export function levelSlope(responses: number, priors: readonly UnitPrior[]): number {
  const free = priors.filter((prior): prior is BetaPrior => !isFixed(prior));
  if (free.length === 0) return 0;
  const fromResponses = (INFORMATION_PER_RESPONSE * responses) / priors.length;
  const fromPrior = free.reduce((sum, prior) => sum + logitInformation(prior), 0) / free.length;
  return fromResponses / (fromResponses + fromPrior);
}
