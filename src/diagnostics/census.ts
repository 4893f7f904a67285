/** Where each chain settled, and which chains are stuck. No chain is left out. */
import type { ParameterCounts } from '../models/model.js';
import type { ChainMoments } from './chain-moments.js';
import { findModes } from './modes.js';
import { findFrozenChains, findOutlyingChains } from './stuck-chains.js';

/** Chains count from 0, and each list is in ascending order. */
export interface Census {
  /** Each mode's chains, the largest mode first. Frozen chains are listed with the first. */
  readonly modes: readonly (readonly number[])[];
  /** How many of them, from the first, are main modes. The chains of the others count as stuck. */
  readonly mainModes: number;
  readonly frozen: readonly number[];
  /** Frozen, outlying, or in a minor mode. */
  readonly stuck: readonly number[];
}

/** With fewer draws, a chain's own variance says too little to judge its distance from others. */
export const FEWEST_DRAWS_TO_JUDGE = 10;

/** A main mode has at least this share of the largest mode's chains. */
const MAIN_MODE_SHARE = 0.1;

export function takeCensus(
  reals: ChainMoments,
  events: ChainMoments,
  draws: number,
  parameters?: ParameterCounts,
): Census {
  const chains = Array.from({ length: reals.chains }, (_, chain) => chain);
  // With every parameter fixed, a chain carries nothing from one draw to the next.
  if (draws < FEWEST_DRAWS_TO_JUDGE || parameters?.free === 0)
    return { modes: [chains], mainModes: 1, frozen: [], stuck: [] };

  const frozen = findFrozenChains(reals, parameters?.fixed ?? 0);
  const isFrozen = new Set(frozen);
  const modes = findModes(
    [events, reals],
    chains.filter((chain) => !isFrozen.has(chain)),
  );
  const mainModes = modes.filter((mode) => mode.length >= MAIN_MODE_SHARE * modes[0].length).length;
  const stuck = modes.flatMap((mode, index) =>
    index < mainModes ? findOutlyingChains(reals, mode) : mode,
  );
  return {
    modes: modes.with(0, ascending([...modes[0], ...frozen])),
    mainModes,
    frozen,
    stuck: ascending([...stuck, ...frozen]),
  };
}

function ascending(chains: number[]): number[] {
  return chains.sort((first, second) => first - second);
}

/** The share of a mode's chains that may have left it, for the mode to count as the same. */
const STRAYING_SHARE = 0.05;

/**
 * Whether the chains stayed where they were, so that more sweeps will not bring them together.
 * Several main modes must each have kept their chains; beside one, every minor mode must have.
 */
export function haveModesHeld(before: Census, after: Census): boolean {
  if (before.modes.length < 2 || after.modes.length < 2) return false;
  const watched = before.mainModes > 1 ? before.modes.slice(0, before.mainModes) : before.modes;
  const successors = watched.map((mode) => {
    const members = new Set(mode);
    return after.modes.findIndex(
      (later) =>
        later.filter((chain) => members.has(chain)).length >= (1 - STRAYING_SHARE) * mode.length,
    );
  });
  return !successors.includes(-1) && new Set(successors).size === watched.length;
}
