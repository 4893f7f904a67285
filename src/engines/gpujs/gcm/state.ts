import { logit } from '../../../math/special.js';
import type { GcmState } from '../../../models/gcm/specification.js';
import type { PortableModel } from '../../threaded-chains.js';
import { Group } from '../host/group.js';

/** The dimensions of the respondents' group. */
export const ABILITY = 0;
export const BIAS = 1;

/** The model's unknowns in a cohort of chains. A parameter that is fixed has no dimension. */
export interface CohortState {
  readonly chains: number;
  readonly respondents: Group;
  readonly items: Group;
  /** For each item's slot, 0 or 1. */
  readonly keys: Float64Array;
  /** For each chain, as a logit. */
  readonly baseRates: Float64Array;
}

export function createState(model: PortableModel, chains: number): CohortState {
  const { byRespondent, byItem } = model.data;
  return {
    chains,
    respondents: new Group(byRespondent.count, model.freeBias ? 2 : 1, chains),
    items: new Group(byItem.count, model.freeDifficulty ? 1 : 0, chains),
    keys: new Float64Array(byItem.count * chains),
    baseRates: new Float64Array(chains).fill(logit(model.specification.fixedBaseRate ?? 0.5)),
  };
}

/** Gives each chain one of these states, and perhaps a proposal. */
export function stateFrom(
  model: PortableModel,
  states: readonly GcmState[],
  proposals: readonly Pick<GcmState, 'ability' | 'bias' | 'difficulty'>[] = states,
): CohortState {
  const state = createState(model, states.length);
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
