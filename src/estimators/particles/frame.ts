/** What a specification says of a problem whose respondents need not all be known yet. */
import { YES } from '../../data/responses.js';
import type { BetaPrior, UnitPrior } from '../../models/beta-prior.js';
import { constraintsOf, ownKeyLogOdds, unitPriors } from '../../models/gcm/constraints.js';
import { GCM_VARIANTS, type GcmSpecification } from '../../models/gcm/specification.js';

/** Plain data, so that it can be sent to a thread. */
export interface Frame {
  readonly specification: GcmSpecification;
  readonly items: number;
  /** A respondent's coordinates: ability, then bias if it is free. */
  readonly dimensions: number;
  /** Empty where the variant fixes difficulty. */
  readonly difficultyPriors: readonly UnitPrior[];
  /** The base rate's prior, once the known answers have been counted. */
  readonly baseRatePrior: BetaPrior;
  /** The items whose keys are unknown, and follow the base rate. */
  readonly freeKeys: readonly number[];
}

export function frameOf(specification: GcmSpecification, items: number): Frame {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[specification.name];
  const constraints = constraintsOf(specification);
  let { alpha, beta } = specification.priors.baseRate;
  const freeKeys: number[] = [];
  for (let item = 0; item < items; item++) {
    if (ownKeyLogOdds(constraints, item) === null) freeKeys.push(item);
    else if (constraints.keyPriors[item] !== undefined) continue;
    else if (constraints.known[item] === YES) alpha++;
    else beta++;
  }
  return {
    specification,
    items,
    dimensions: freeBias ? 2 : 1,
    difficultyPriors: freeDifficulty ? unitPriors(specification, 'difficulty', items) : [],
    baseRatePrior: { alpha, beta },
    freeKeys,
  };
}

/** One for each of the respondent's coordinates. */
export function respondentPriors(
  { specification, dimensions }: Frame,
  respondent: number,
): UnitPrior[] {
  const constraints = constraintsOf(specification);
  return (['ability', 'bias'] as const)
    .slice(0, dimensions)
    .map((name) => constraints[name][respondent] ?? specification.priors[name]);
}

/** The order, as far as it concerns the first `respondents`. */
export function orderAmong({ specification }: Frame, respondents: number): number[] {
  return constraintsOf(specification).order.filter((respondent) => respondent < respondents);
}

export function priorsByDimension(frame: Frame, respondents: number): UnitPrior[][] {
  const priors = Array.from({ length: respondents }, (_, unit) => respondentPriors(frame, unit));
  return Array.from({ length: frame.dimensions }, (_, dimension) =>
    priors.map((own) => own[dimension]),
  );
}

export interface CommonPriors {
  readonly ability: BetaPrior;
  readonly difficulty: BetaPrior;
  readonly bias?: BetaPrior;
}

/** A move of every ability and difficulty at once needs each kind to be free, and to share a prior. */
export function commonPriors(frame: Frame, respondents: number): CommonPriors | null {
  const [ability, bias] = priorsByDimension(frame, respondents).map(commonPrior);
  const difficulty = commonPrior(frame.difficultyPriors);
  return ability && difficulty && { ability, difficulty, ...(bias && { bias }) };
}

function commonPrior(priors: readonly UnitPrior[]): BetaPrior | null {
  const first = priors.at(0);
  if (typeof first !== 'object') return null;
  const isSame = (prior: UnitPrior): boolean =>
    typeof prior === 'object' && prior.alpha === first.alpha && prior.beta === first.beta;
  return priors.every(isSame) ? first : null;
}
