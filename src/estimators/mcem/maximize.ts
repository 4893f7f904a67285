/**
 * The M-step. Each parameter's prior enters as the density of its logit, which falls to 0 at both
 * ends, so that an estimate stays finite even where every response agrees.
 */
import { exp } from '../../math/fast-math.js';
import { logit, sigmoid } from '../../math/special.js';
import { isFixed, LOGIT_BOUND, type BetaPrior } from '../../models/beta-prior.js';
import { commonPriors, type CommonPriors, type Frame } from '../particles/frame.js';
import type { Parameters } from './chains.js';

/** In logits. Far from a mode, the curvature says little. */
const LONGEST_STEP = 1;
/** The base rate's step is at most this many times plain EM's. */
const MOST_ACCELERATION = 4;

/** Which of the parameters a step may move. */
export type Freed = Readonly<Partial<Record<keyof Parameters, true>>>;

/** `Expectations`, over all the chains. */
export type Means = Record<
  'probabilityYes' | 'score' | 'curvature' | 'abilityMoments',
  Float64Array
>;

export class Maximizer {
  /** Those that a common shift weighs, if the sides have one prior each. */
  private readonly levelPriors: CommonPriors | null;

  constructor(
    private readonly frame: Frame,
    private readonly respondents: number,
  ) {
    this.levelPriors = commonPriors(frame, respondents);
  }

  start(): Parameters {
    return {
      difficulty: Float64Array.from(this.frame.difficultyPriors, (prior) =>
        isFixed(prior) ? logit(prior) : Math.log(prior.alpha / prior.beta),
      ),
      baseRate: logit(this.frame.specification.fixedBaseRate ?? 0.5),
    };
  }

  /** @returns With the new parameters, the shift that the abilities must make too. */
  step(old: Parameters, means: Means, frees: Freed): { parameters: Parameters; shift: number } {
    const learnsBaseRate = frees.baseRate && this.frame.specification.fixedBaseRate === null;
    const baseRate = learnsBaseRate ? this.stepBaseRate(old.baseRate, means) : old.baseRate;
    if (!frees.difficulty) return { parameters: { ...old, baseRate }, shift: 0 };

    const difficulty = old.difficulty.map((value, item) => {
      const prior = this.frame.difficultyPriors[item];
      if (isFixed(prior)) return value;
      // One Newton step (Lange 1995). The likelihood need not be concave, but the prior is.
      const probability = 1 / (1 + exp(-value));
      const shapes = prior.alpha + prior.beta;
      const fromPrior = shapes * probability * (1 - probability);
      const slope = means.score[item] + prior.alpha - shapes * probability;
      const curvature = Math.max(means.curvature[item] + fromPrior, fromPrior / 2);
      return within(LOGIT_BOUND, value + within(LONGEST_STEP, slope / curvature));
    });
    const shift = this.bestShift(difficulty, means.abilityMoments);
    for (let item = 0; item < difficulty.length; item++) difficulty[item] += shift;
    return { parameters: { difficulty, baseRate }, shift };
  }

  /** Newton's step, with the keys summed out. */
  private stepBaseRate(value: number, { probabilityYes }: Means): number {
    const { baseRatePrior, freeKeys } = this.frame;
    let yes = baseRatePrior.alpha;
    let doubt = 0;
    for (const item of freeKeys) {
      yes += probabilityYes[item];
      doubt += probabilityYes[item] * (1 - probabilityYes[item]);
    }
    const total = baseRatePrior.alpha + baseRatePrior.beta + freeKeys.length;
    const rate = sigmoid(value);
    const ifKeysKnown = total * rate * (1 - rate);
    const curvature = Math.max(ifKeysKnown - doubt, ifKeysKnown / MOST_ACCELERATION);
    return within(LOGIT_BOUND, value + within(LONGEST_STEP, (yes - total * rate) / curvature));
  }

  /**
   * Adding one number to every logit ability and difficulty leaves the likelihood alone, so plain
   * EM crawls that way. This goes straight to what the priors prefer (Liu, Rubin & Wu 1998).
   */
  private bestShift(difficulties: Float64Array, [ability, variance]: Float64Array): number {
    if (this.levelPriors === null) return 0;
    let slope = 0;
    let curvature = 0;
    const add = ({ alpha, beta }: BetaPrior, units: number, mean: number, spread: number): void => {
      slope += units * (alpha - (alpha + beta) * mean);
      curvature += units * (alpha + beta) * spread;
    };
    add(this.levelPriors.ability, this.respondents, ability, variance);
    for (const value of difficulties) {
      const difficulty = 1 / (1 + exp(-value));
      add(this.levelPriors.difficulty, 1, difficulty, difficulty * (1 - difficulty));
    }
    return within(LONGEST_STEP, slope / curvature);
  }
}

function within(limit: number, value: number): number {
  return Math.max(-limit, Math.min(limit, value));
}
