/** The General Condorcet Model's variants and priors (Karabatsos & Batchelder 2003). */
import { UNIFORM_PRIOR, type BetaPrior } from '../beta-prior.js';
import type { GcmConstraints } from './constraints.js';

/** A name's suffix is the parameter that is fixed, at ½. */
export const GCM_VARIANTS = {
  gcm3: { freeBias: true, freeDifficulty: true },
  gcm2g: { freeBias: false, freeDifficulty: true },
  gcm2d: { freeBias: true, freeDifficulty: false },
  gcm1: { freeBias: false, freeDifficulty: false },
} as const;

export type GcmName = keyof typeof GCM_VARIANTS;

export function isGcmName(name: string): name is GcmName {
  return Object.hasOwn(GCM_VARIANTS, name);
}

export interface GcmPriors {
  readonly ability: BetaPrior;
  readonly bias: BetaPrior;
  readonly difficulty: BetaPrior;
  readonly baseRate: BetaPrior;
}

export const DEFAULT_PRIORS: GcmPriors = {
  ability: UNIFORM_PRIOR,
  bias: UNIFORM_PRIOR,
  difficulty: UNIFORM_PRIOR,
  baseRate: UNIFORM_PRIOR,
};

/** Plain data, so that it can be sent to a thread or saved. */
export interface GcmSpecification {
  readonly name: GcmName;
  readonly priors: GcmPriors;
  /** `null` when the base rate is learned. */
  readonly fixedBaseRate: number | null;
  /** Nobody stated the priors: they were fitted, since the base rate would have run away. */
  readonly isSteadied?: boolean;
  /** The base rate may have run away, though an answer is more likely rare. */
  readonly isDoubted?: boolean;
  /** Absent when there are none. */
  readonly constraints?: GcmConstraints;
}

/** One value of every unknown. Probabilities are logits, so a parameter fixed at ½ is 0. */
export type GcmState = {
  readonly ability: ArrayLike<number>;
  readonly bias: ArrayLike<number>;
  readonly difficulty: ArrayLike<number>;
  readonly key: ArrayLike<number>;
  readonly baseRate: number;
};
