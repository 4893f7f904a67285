/**
 * On sparse data the busy side and the global variables are few, and mix the most slowly. A look at them alone
 * costs next to nothing, so a run can grow by small steps until it is worth assessing whole. It gives no verdict.
 */
import { assess } from '../diagnostics/assess.js';
import { drawsSeveral } from '../model/blocks.js';
import { selectReals } from '../models/draws.js';
import { fewReals, type Model } from '../models/model.js';
import type { Threads } from '../platform/threads.js';
import { isPiloted } from './cost.js';
import { restart, type RunState } from './run-state.js';
import { Sample } from './sample.js';

/** A step aims this far past the estimated need, which a short sample gives only roughly. */
const GROWTH = { margin: 1.1, most: 1.5 };

/** In autocorrelation times. After a shorter warm-up, the sample begins again. */
const SHORTEST_WARMUP = 3;

/** A sample of more than this many times the planned draws keeps every other one. */
const MOST_DRAWS = 2;

/**
 * Plans more sweeps, if those scalars show that more are needed.
 *
 * @param sweepsInTime How many more the time limit allows.
 * @returns Whether it did.
 */
export async function planAhead(
  model: Model,
  state: RunState,
  threads: Threads,
  sweepsInTime: number,
): Promise<boolean> {
  const { plan, sampler } = state;
  // Items are as slow where each respondent has many discrete variables, and few responses to each.
  if (!(isPiloted(model) || drawsSeveral(model.posterior)) || plan.budget === null) return false;
  const sample = new Sample(state.sample);
  const isStreamed = state.sample.running !== null;
  const blocks = isStreamed
    ? sample.few?.blocks
    : sample.blocks.map((block) => selectReals(block, fewReals(model)));
  if (!blocks) return false;
  const { problem, effectiveDraws, requiredDraws } = await assess(
    { blocks, running: null, chainProbabilities: () => new Float32Array() },
    { superchainSize: plan.superchainSize, threads },
  );
  if (problem === null || problem === 'modes') return false;

  const sweepsLeft = Math.min(plan.budget - sampler.sweeps, sweepsInTime);
  const warmup = sampler.sweeps - sample.sweeps;
  const autocorrelationTime = (plan.chains * sample.sweeps) / effectiveDraws;
  if (problem !== 'imprecise' || warmup < SHORTEST_WARMUP * autocorrelationTime) {
    const thin = (plan.isThinFixed ? 1 : 2) * plan.thin;
    const again = { warmup: Math.ceil(plan.warmup / 2), draws: plan.draws, thin };
    // Only the first sample is given up so. A later one is for the whole assessment to judge.
    if (warmup > plan.warmup || again.warmup + again.draws * thin > sweepsLeft) return false;
    await threads.discard(restart(model, state, again, null));
    return true;
  }

  const growth = Math.min(GROWTH.most, (GROWTH.margin * requiredDraws) / effectiveDraws);
  const draws = Math.ceil(sample.draws * growth);
  const sweeps = (draws - sample.draws) * sample.thin;
  const isCoarser =
    !isStreamed && !plan.isThinFixed && draws > Math.min(MOST_DRAWS * plan.draws, plan.room);
  if (sweeps > sweepsLeft || draws > (isCoarser ? 2 : 1) * sample.mostDraws) return false;
  if (isCoarser) await threads.discard(sample.doubleThin());
  state.drawsToAdd = Math.floor(sweeps / sample.thin);
  return state.drawsToAdd > 0;
}
