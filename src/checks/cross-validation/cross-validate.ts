/** How well a fit predicts each response from all the others, by PSIS-LOO and WAIC. */
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';
import { layoutOf } from '../layout.js';
import type { CheckContext } from '../share-draws.js';
import { pickDraws } from '../subsample.js';
import { printSumming } from './formulas.js';
import { findMemberships } from './memberships.js';
import { predictRankings } from './rankings.js';
import { createPredictions, Validator, type Predictions } from './validator.js';

export interface CrossValidation extends Predictions {
  /** How many draws were used. */
  readonly draws: number;
}

const VALIDATOR = { module: 'checks/cross-validation/validator.js', type: Validator };

/** About the fewest draws with which a Pareto k of up to 0.7 can be trusted. */
const MOST_DRAWS = 2000;

/** Some tens of milliseconds of work: long beside a message, and short enough to abort. */
const RESPONSES_PER_CHUNK = 500;

/** Each response is predicted alone, so the result does not depend on the threads. */
export async function crossValidate(
  model: Model,
  blocks: readonly DrawBlock[],
  { threads, signal, onProgress }: CheckContext,
): Promise<CrossValidation> {
  const { data } = model;
  const picks = pickDraws(blocks, MOST_DRAWS);
  const picked = { blocks, picks, layout: layoutOf(model) };
  if (data.ranked)
    return {
      ...(await predictRankings(model, picked, { signal, onProgress })),
      draws: picks.length,
    };
  const setup = {
    ...picked,
    byItem: data.byItem,
    formulas: printSumming(model),
    memberships: await findMemberships(model, picked, { threads, signal }),
  };
  const predictions = createPredictions(data.count);
  const shares = Math.min(threads.count, Math.ceil(data.count / RESPONSES_PER_CHUNK));
  let done = 0;

  // Shares are unbroken runs of responses, so that few columns are worked out by two threads.
  async function work(share: number): Promise<void> {
    const [start, end] = [share, share + 1].map((cut) => Math.floor((cut * data.count) / shares));
    const validator = await threads.create(share, VALIDATOR, setup);
    try {
      for (let first = start; first < end; first += RESPONSES_PER_CHUNK) {
        const count = Math.min(RESPONSES_PER_CHUNK, end - first);
        const chunk = await validator.call('predict', first, count);
        signal?.throwIfAborted();
        for (const name of Object.keys(chunk) as (keyof Predictions)[])
          predictions[name].set(chunk[name], first);
        done += count;
        onProgress?.(done / data.count);
      }
    } finally {
      validator.release();
    }
  }

  await Promise.all(Array.from({ length: shares }, (_, share) => work(share)));
  return { ...predictions, draws: picks.length };
}
