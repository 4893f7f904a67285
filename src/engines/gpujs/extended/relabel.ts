/**
 * Names each chain's cultures after the pivot's, at the end of every sweep. The posterior is the same
 * under any naming, and the names follow from who is with whom, so the chain samples the posterior
 * folded onto one naming. Steps that hold the memberships may therefore treat cultures differently.
 */
import { bestAssignment } from '../../../math/assignment.js';
import type { Pivot } from '../../../models/extended/pivot.js';
import { variableNamed } from '../../../models/model.js';
import type { Step } from '../sampler.js';
import type { StepParts } from './parts.js';
import { followMemberships, type CohortState } from './state.js';

/** What a member adds for each place earlier: where the pivot is silent, larger cultures come first. */
const PREFERENCE_FOR_SIZE = 1e-5;

export function relabelStep(parts: StepParts, pivot: Pivot): Step {
  const { state } = parts;
  return ({ recorder }) => {
    for (let chain = 0; chain < state.chains; chain++) {
      const names = chooseNames(parts, pivot, chain);
      if (names.some((name, culture) => name !== culture)) rename(state, chain, names);
    }
    followMemberships(state);
    if (recorder.wantsProbabilities) noteMemberships(parts);
  };
}

/** Each culture's new name. Ties must not be broken by the old ones. */
function chooseNames({ state, streams }: StepParts, pivot: Pivot, chain: number): number[] {
  const { chains, memberships, model } = state;
  const { cultures } = model.specification;
  const respondents = memberships.length / chains;
  const overlaps: number[][] = [];
  // Cultures queue in the order of their first members, and empty ones after them, at random.
  const places: number[] = [];
  for (let culture = 0; culture < cultures; culture++) {
    overlaps.push(new Array<number>(cultures).fill(0));
    places.push(respondents + streams.uniform(chain));
  }
  for (let respondent = respondents - 1; respondent >= 0; respondent--) {
    const culture = memberships[respondent * chains + chain];
    const overlap = overlaps[culture];
    places[culture] = respondent;
    for (let name = 0; name < cultures; name++)
      overlap[name] += pivot[name * respondents + respondent] - PREFERENCE_FOR_SIZE * name;
  }

  const queue = [...places.keys()].sort((first, second) => places[first] - places[second]);
  const assigned = bestAssignment(queue.map((culture) => overlaps[culture]));
  return places.map((_, culture) => assigned[queue.indexOf(culture)]);
}

function rename(state: CohortState, chain: number, names: readonly number[]): void {
  const { chains, items, keys, shares, ability, memberships } = state;
  const held = new Float64Array(names.length);
  for (const values of [
    items.current.logits,
    items.current.odds,
    keys,
    shares,
    ability.locations,
  ]) {
    for (let first = chain; first < values.length; first += shares.length) {
      for (let culture = 0; culture < names.length; culture++)
        held[names[culture]] = values[first + culture * chains];
      for (let name = 0; name < names.length; name++) values[first + name * chains] = held[name];
    }
  }
  for (let slot = chain; slot < memberships.length; slot += chains)
    memberships[slot] = names[memberships[slot]];
}

/** As drawn, since the names depend on the draw, and so conditional probabilities have none. */
function noteMemberships({ state, probabilities }: StepParts): void {
  const { chains, model, memberships } = state;
  const { offset, size } = variableNamed(model.probabilities, 'culture');
  const first = offset * chains;
  probabilities.fill(0, first, first + size * chains);
  for (let slot = 0; slot < memberships.length; slot++)
    probabilities[first + memberships[slot] * memberships.length + slot] = 1;
}
