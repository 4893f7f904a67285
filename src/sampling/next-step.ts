/** What to do about a sample that has been assessed. */
import type { Assessment } from '../diagnostics/assess.js';
import { haveModesHeld, type Census } from '../diagnostics/census.js';
import type { Plan } from './plan.js';

export type StopReason = 'converged' | 'modes' | 'budget' | 'time-limit' | 'draws';

export type Step =
  | { readonly action: 'stop'; readonly reason: StopReason }
  /** The draws are sound, but too few. */
  | { readonly action: 'extend'; readonly draws: number }
  /** All so far counts as warm-up. The proposals are fitted again, and a longer sample begins. */
  | {
      readonly action: 'restart';
      readonly warmup: number;
      readonly draws: number;
      readonly thin: number;
    };

export interface Situation {
  readonly assessment: Pick<
    Assessment,
    'problem' | 'census' | 'isSettled' | 'effectiveDraws' | 'requiredDraws'
  >;
  /** Of the sample before the last restart. */
  readonly earlierCensus: Census | null;
  readonly draws: number;
  readonly mostDraws: number;
  readonly thin: number;
  readonly sweepsMade: number;
  /** How many more sweeps the time limit allows. */
  readonly sweepsInTime: number;
}

/** Aims this far past the estimated need, since another assessment costs more than the margin. */
const MARGIN = 1.3;
/** To grow by more than this, the chains mix so slowly that warm-up was probably too short. */
const LARGEST_EXTENSION = 2.5;
const RESTART_GROWTH = { least: 2, most: 8 };
/** A restart's tuning window, beside the sample that follows it. */
const RETUNING_SHARE = 0.2;

export function nextStep(plan: Plan, situation: Situation): Step {
  const { assessment, earlierCensus, draws, mostDraws, thin, sweepsMade, sweepsInTime } = situation;
  const { problem, census, isSettled } = assessment;
  if (plan.budget === null)
    return { action: 'stop', reason: draws < plan.draws ? 'time-limit' : 'draws' };
  if (problem === null) return { action: 'stop', reason: 'converged' };
  if (isSettled && earlierCensus && haveModesHeld(earlierCensus, census))
    return { action: 'stop', reason: 'modes' };

  const sweepsLeft = Math.min(plan.budget - sweepsMade, sweepsInTime);
  const need = (MARGIN * assessment.requiredDraws) / assessment.effectiveDraws;
  const extension = Math.floor(
    Math.min(Math.ceil(draws * (need - 1)), mostDraws - draws, sweepsLeft / thin),
  );
  // Memory or the budget may cut into the margin, but not into the need itself.
  const isEnough = draws + extension > (draws * need) / MARGIN;
  if (problem === 'imprecise' && need <= LARGEST_EXTENSION && isEnough)
    return { action: 'extend', draws: extension };

  // Between settled modes no effective size means anything, so the question is only whether they hold.
  const wanted =
    isSettled && census.modes.length > 1
      ? RESTART_GROWTH.least
      : Math.max(RESTART_GROWTH.least, Math.min(RESTART_GROWTH.most, need));
  const growth = Math.min(wanted, sweepsLeft / (1 + RETUNING_SHARE) / (draws * thin));
  const longer = plan.isThinFixed
    ? { draws: Math.floor(draws * growth), thin }
    : { draws, thin: Math.floor(thin * growth) };
  const sweeps = longer.draws * longer.thin;
  if (sweeps >= MARGIN * draws * thin)
    return { action: 'restart', warmup: Math.floor(RETUNING_SHARE * sweeps), ...longer };
  return {
    action: 'stop',
    reason: sweepsInTime < plan.budget - sweepsMade ? 'time-limit' : 'budget',
  };
}
