/** The posterior predictive checks of one run, from choosing the draws to the last statistic. */
import type { Model } from '../../models/model.js';
import type { Run } from '../../sampling/run.js';
import { stageDistribution } from '../distribution.js';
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
  readonly plannedDraws: number;
  readonly classes: number;
  readonly panel: MatrixPanel | null;
  readonly search: PairSearch;
  readonly pairs: PairChecks;
}

/** The share of the time that comes before the pairs. */
const RESPONSES_SHARE = 0.6;

/** Draws that lie near each other in memory: so many in a row, of so many chains. */
const NEIGHBOURS = { draws: 16, chains: 4 };

/** Neighbours go together, and checks that are cut short have still seen all the chains. */
function byPlace(first: DrawIndex, second: DrawIndex): number {
  const gap = (name: keyof DrawIndex, size: number): number =>
    Math.floor(first[name] / size) - Math.floor(second[name] / size);
  return gap('draw', NEIGHBOURS.draws) || gap('chain', NEIGHBOURS.chains) || gap('draw', 1);
}

export async function runChecks(
  model: Model,
  { sample, warmup }: Pick<Run, 'sample' | 'warmup'>,
  seed: string,
  context: CheckContext,
): Promise<CheckFindings> {
  const { data } = model;
  const { blocks } = sample;
  const [layout, distribution] = [layoutOf(model), stageDistribution(model)];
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
    // What is left is shared between this stage and the rest.
    lastStart: performance.now() + to * ((context.lastStart ?? Infinity) - performance.now()),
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
  return {
    ...responses,
    plannedDraws: picks.length,
    classes: layout.classes,
    panel,
    search,
    pairs,
  };
}
