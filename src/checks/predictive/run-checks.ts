/** The posterior predictive checks of one run, from choosing the draws to the last statistic. */
import type { Model } from '../../models/model.js';
import type { Run } from '../../sampling/run.js';
import { printDistribution } from '../distribution.js';
import { layoutOf } from '../layout.js';
import type { CheckContext } from '../share-draws.js';
import { pickDraws, type DrawIndex } from '../subsample.js';
import { checkPairs, type PairChecks } from './check-pairs.js';
import { checkResponses, type ResponseChecks } from './check-responses.js';
import { createDrawKeys, type Subsample } from './draw-keys.js';
import { choosePanel, type MatrixPanel } from './matrix-panel.js';
import { searchPairs, type PairSearch } from './pair-search.js';
import { planChecks } from './plan.js';

export interface CheckFindings extends ResponseChecks {
  readonly classes: number;
  readonly panel: MatrixPanel | null;
  readonly search: PairSearch;
  readonly pairs: PairChecks;
}

/** The share of the progress that comes before the pairs. */
const RESPONSES_SHARE = 0.6;

/** A line of the cache holds this many draws of a vector of chains. */
const DRAWS_PER_LINE = 4;

/** Neighbours in memory go together, and checks that are cut short have seen all the chains. */
function byPlace(first: DrawIndex, second: DrawIndex): number {
  const [early, late] = [first, second].map(({ draw }) => Math.floor(draw / DRAWS_PER_LINE));
  return early - late || first.chain - second.chain;
}

export async function runChecks(
  model: Model,
  { sample, warmup }: Pick<Run, 'sample' | 'warmup'>,
  seed: string,
  context: CheckContext,
): Promise<CheckFindings> {
  const { data } = model;
  const { blocks } = sample;
  const [layout, distribution] = [layoutOf(model), printDistribution(model)];
  const plan = planChecks(data, sample.chains * (warmup + sample.sweeps));
  const picks = pickDraws(blocks, plan.draws);
  const order = [...picks.keys()].sort((first, second) => byPlace(picks[first], picks[second]));
  const subsample = (stream: string): Subsample => {
    const keys = createDrawKeys(seed, stream, picks.length);
    return {
      ...{ blocks, layout, distribution },
      picks: order.map((pick) => picks[pick]),
      keys: order.map((pick) => keys[pick]),
    };
  };
  const stage = (from: number, to: number): CheckContext => ({
    ...context,
    onProgress: (fraction) => context.onProgress?.(from + fraction * (to - from)),
  });

  const panel = choosePanel(data, plan, layout.classes);
  const responses = await checkResponses(
    data,
    subsample('replicates'),
    panel,
    stage(0, RESPONSES_SHARE),
  );
  const search = searchPairs(data, responses.responsePValues, plan);
  const pairs = await checkPairs(
    data,
    subsample('replicates of pairs'),
    search,
    plan,
    stage(RESPONSES_SHARE, 1),
  );
  return { ...responses, classes: layout.classes, panel, search, pairs };
}
