import { logit } from '../../../math/special.js';
import type { GcmState } from '../../../models/gcm/specification.js';
import type { PortableModel } from '../../threaded-chains.js';
import { Group } from '../host/group.js';
import { sweepPriors, type SweepPriors } from './priors.js';

/** The dimensions of the respondents' group. */
export const ABILITY = 0;
export const BIAS = 1;

/** The model's unknowns in a cohort of chains. A parameter that is fixed has no dimension. */
export interface CohortState {
  readonly chains: number;
  readonly priors: SweepPriors;
  readonly respondents: Group;
  readonly items: Group;
  /** For each item's slot, 0 or 1. */
  readonly keys: Float64Array;
  /** For each chain, as a logit. */
  readonly baseRates: Float64Array;
}

export function createState(
  model: PortableModel,
  priors: SweepPriors,
  chains: number,
): CohortState {
  return {
    chains,
    priors,
    respondents: new Group(priors.respondents, chains),
    items: new Group(priors.items, chains),
    keys: new Float64Array(priors.items.units * chains),
    baseRates: new Float64Array(chains).fill(logit(model.specification.fixedBaseRate ?? 0.5)),
  };
}

/** Adds each key's prior log odds to its slot of `target`. */
export function addKeyPriors(
  { chains, priors, baseRates }: CohortState,
  target: Float64Array,
): void {
  const { keyLogOdds } = priors;
  for (let item = 0; item < keyLogOdds.length; item++) {
    const own = keyLogOdds[item];
    const first = item * chains;
    if (own === null)
      for (let chain = 0; chain < chains; chain++) target[first + chain] += baseRates[chain];
    else for (let chain = 0; chain < chains; chain++) target[first + chain] += own;
  }
}

/** Gives each chain one of these states, and perhaps a proposal. */
export function stateFrom(
  model: PortableModel,
  states: readonly GcmState[],
  proposals: readonly Pick<GcmState, 'ability' | 'bias' | 'difficulty'>[] = states,
): CohortState {
  const state = createState(model, sweepPriors(model), states.length);
  const { chains, respondents, items, keys, baseRates } = state;
  states.forEach((given, chain) => {
    for (const which of ['current', 'proposed'] as const) {
      const { ability, bias, difficulty } = which === 'current' ? given : proposals[chain];
      respondents.place(which, chain, Array.from(ability).concat(Array.from(bias)));
      items.place(which, chain, difficulty);
    }
    for (let item = 0; item < items.units; item++) keys[item * chains + chain] = given.key[item];
    baseRates[chain] = given.baseRate;
  });
  return state;
}
