/** The posterior predictive checks of one run, from choosing the draws to the last statistic. */
import type { Model } from '../../models/model.js';
import type { Run } from '../../sampling/run.js';
import { printDistribution } from '../distribution.js';
import { layoutOf } from '../layout.js';
import type { CheckContext } from '../share-draws.js';
import { pickDraws } from '../subsample.js';
import { checkPairs, type PairChecks } from './check-pairs.js';
import { checkResponses, type ResponseChecks } from './check-responses.js';
import { createDrawKeys, type Subsample } from './draw-keys.js';
import { choosePanel, type MatrixPanel } from './matrix-panel.js';
import { searchPairs, type PairSearch } from './pair-search.js';
import { planChecks } from './plan.js';

export interface CheckFindings extends ResponseChecks {
  readonly draws: number;
  readonly classes: number;
  readonly panel: MatrixPanel | null;
  readonly search: PairSearch;
  readonly pairs: PairChecks;
}

/** The share of the progress that comes before the pairs. */
const RESPONSES_SHARE = 0.6;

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
  const subsample = (stream: string): Subsample => ({
    blocks,
    layout,
    distribution,
    picks,
    keys: createDrawKeys(seed, stream, picks.length),
  });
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
  return { ...responses, draws: picks.length, classes: layout.classes, panel, search, pairs };
}
