/** Each mode's own estimates. An average over modes may describe nobody. */
import type { Estimation } from '../estimators/estimator.js';
import type { Model } from '../models/model.js';
import { reassess, type Run, type RunContext } from '../sampling/run.js';
import { someChains } from '../sampling/some-chains.js';
import { constantKeyWarnings } from './constant-key.js';
import { contrastModes, describeModes } from './mode-differences.js';
import type { ModeEstimates, ModelItem, ModelResult } from './result.js';

const MOST_MODES = 4;

export interface ModeRuns {
  /** The largest first. */
  readonly runs: readonly Run[];
  readonly best: Run;
}

/** `null` unless the chains have settled in several main modes. */
export async function splitByMode(
  model: Model,
  { state, stoppedBy, assessment }: Run,
  context: RunContext,
): Promise<ModeRuns | null> {
  const { isSettled, census } = assessment;
  if (!isSettled || census.mainModes === 1) return null;
  const runs: Run[] = [];
  for (const chains of census.modes.slice(0, Math.min(census.mainModes, MOST_MODES)))
    runs.push(await reassess(model, someChains(state, chains), stoppedBy, context));

  // The largest is only the easiest to find; and a constant key is never preferred for its fit.
  const heights = describeModes(model, assessment).map(
    (mode) => mode.meanLogPosterior ?? -Infinity,
  );
  const ranked = runs
    .map((run, mode) => ({ run, mode, isConstant: constantKeyWarnings(model, run).length }))
    .sort((a, b) => a.isConstant - b.isConstant || heights[b.mode] - heights[a.mode]);
  return { runs, best: ranked[0].run };
}

/** @param results By mode. One of them is `shown` itself. */
export function modesOfChains(
  shown: ModelResult,
  results: readonly ModelResult[],
): ModeEstimates[] {
  const { modes = [] } = shown.convergence ?? {};
  return results.map((result, mode) => {
    const { chains, meanLogPosterior, ...contrast } = modes[mode];
    const facts = { found: chains, objective: meanLogPosterior, isShown: result === shown };
    return { ...facts, ...contrast, estimates: estimatesIn(result) };
  });
}

/**
 * The optima whose keys differ from the best one's, after that one.
 *
 * @param resultAt Of one of `estimation.modes`.
 */
export function modesOfSearch(
  shown: ModelResult,
  model: Model,
  { modes = [], search, filter }: Estimation,
  resultAt: (mode: NonNullable<Estimation['modes']>[number]) => ModelResult,
): ModeEstimates[] | null {
  const optima = (search ?? filter)?.optima ?? [];
  const kept = modes
    .map((mode) => ({ ...mode, starts: 1, ...optima[mode.optimum] }))
    .filter(({ keyDifferences }, at) => at === 0 || keyDifferences !== 0)
    .slice(0, MOST_MODES);
  if (kept.length < 2) return null;
  const contrasts = contrastModes(
    model,
    kept.map(({ probabilities, reals }) => ({
      probabilityAt: (index) => probabilities[index],
      abilityOf: (respondent) => ({
        mean: reals.ability?.[respondent] ?? NaN,
        within: (shown.respondents[respondent].ability?.sd ?? ROUGH_ERROR) ** 2,
      }),
    })),
  );
  return kept.map((mode, at) => ({
    ...{ found: mode.starts, objective: mode.objective, isShown: at === 0 },
    ...contrasts[at],
    estimates: estimatesIn(at === 0 ? shown : resultAt(mode)),
  }));
}

/** Of an ability, where a method gives none. */
const ROUGH_ERROR = 0.1;

/** As the model has them: calibration draws the answers towards a vote, in which the modes mix. */
function estimatesIn({
  items,
  respondents,
  parameters,
  cultures,
}: ModelResult): ModeEstimates['estimates'] {
  const own = <Item extends ModelItem>(item: Item): Item => {
    const { modelProbabilities: probabilities } = item;
    if (probabilities === null) return item;
    const [answer] = Object.entries(probabilities).reduce((best, each) =>
      each[1] > best[1] ? each : best,
    );
    return { ...item, probabilities, answer };
  };
  return {
    ...{ items: items.map(own), respondents, parameters },
    cultures: cultures?.map((culture) => ({ ...culture, items: culture.items.map(own) })) ?? null,
  };
}
