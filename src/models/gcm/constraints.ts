/** What a specification says of single respondents and items. docs/guide/models.md has the meaning. */
import { YES } from '../../data/responses.js';
import { logit } from '../../math/special.js';
import type { BetaPrior, ByUnit, UnitPrior } from '../../model/distributions.js';

export type { ByUnit };

export const UNIT_PARAMETERS = ['ability', 'bias', 'difficulty'] as const;

export type UnitParameter = (typeof UNIT_PARAMETERS)[number];

/** A unit's own prior stands in for the common one. A parameter that the variant fixes has none. */
export interface GcmConstraints extends Readonly<Record<UnitParameter, ByUnit<UnitPrior>>> {
  /** The prior probability that an item's key is Yes, in place of the base rate. */
  readonly keyPriors: ByUnit<number>;
  /** The label of a key that was observed. */
  readonly known: ByUnit<number>;
  /** Respondents, ablest first (eq. 25). The priors are cut to where the order holds. */
  readonly order: readonly number[];
}

export const NO_CONSTRAINTS: GcmConstraints = {
  ability: {},
  bias: {},
  difficulty: {},
  keyPriors: {},
  known: {},
  order: [],
};

/** The part of a specification that holds its priors. */
interface Priors {
  readonly priors: Readonly<Record<UnitParameter, BetaPrior>>;
  readonly constraints?: GcmConstraints;
}

export function constraintsOf({ constraints }: Pick<Priors, 'constraints'>): GcmConstraints {
  return constraints ?? NO_CONSTRAINTS;
}

/** The prior of each of `units` respondents or items. */
export function unitPriors(
  specification: Priors,
  parameter: UnitParameter,
  units: number,
): UnitPrior[] {
  const priors = new Array<UnitPrior>(units).fill(specification.priors[parameter]);
  for (const [unit, prior] of entriesOf(constraintsOf(specification)[parameter]))
    priors[unit] = prior;
  return priors;
}

export function entriesOf<Value>(byUnit: ByUnit<Value>): [unit: number, value: Value][] {
  return Object.entries(byUnit).map(([unit, value]) => [Number(unit), value as Value]);
}

/**
 * The log odds of Yes for an item's key before its responses are seen: infinite if it is known,
 * and `null` if they are the base rate's.
 */
export function ownKeyLogOdds({ known, keyPriors }: GcmConstraints, item: number): number | null {
  const [label, probability] = [known[item], keyPriors[item]];
  if (label !== undefined) return label === YES ? Infinity : -Infinity;
  return probability === undefined ? null : logit(probability);
}
