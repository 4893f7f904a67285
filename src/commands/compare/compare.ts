import { rankByEvidence, type EvidenceComparison } from '../../findings/compare/evidence.js';
import { rankFits, type Candidate } from '../../findings/compare/ranking.js';
import type { CompareResult } from '../../findings/compare/result.js';
import { isSampled, type Fit } from '../../findings/fit.js';
import { FORMAT_VERSION, type FitResult } from '../../findings/result.js';
import { scoreKey } from '../../findings/scoring.js';
import { pickSeed } from '../../math/random.js';
import type { GcmConstraints } from '../../models/gcm/constraints.js';
import { GCM_VARIANTS, type GcmName } from '../../models/gcm/specification.js';
import { READING } from '../../options/fit.js';
import { isPaths, type ResponseSource } from '../../options/load.js';
import { parseFit, parseInput } from '../../options/parse.js';
import { isObject } from '../../platform/option-rules.js';
import { isRun } from '../../store/manifest.js';
import { poseProblem, readStudy } from '../steps/problem.js';
import { solve, workOf } from '../steps/solve.js';
import { withThreads } from '../steps/stages.js';
import { candidateOf } from './candidate.js';
import { checkCompareOptions, planFits, type CompareOptions } from './options.js';

/**
 * Fits several models to the same responses, or takes saved runs of them, and says which to use.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export async function compare(
  source: ResponseSource,
  options: CompareOptions = {},
): Promise<CompareResult | EvidenceComparison> {
  if (isObject(options) && (options.out !== undefined || options.force))
    return (await import('./saving.js')).compareAndSave(compareFits, source, options);
  return compareFits(source, options);
}

async function compareFits(
  source: ResponseSource,
  options: CompareOptions,
  onFit?: (fit: Fit) => void,
): Promise<CompareResult | EvidenceComparison> {
  const began = performance.now();
  checkCompareOptions(options);
  const paths = isPaths(source) ? [source].flat() : [];
  if ((await Promise.all(paths.map(isRun))).includes(true))
    return (await import('./runs.js')).compareRuns(paths, options, began, onFit);

  const { onProgress } = options;
  const seed = String(options.seed ?? pickSeed());
  // Those with the most cultures go first, since they are the ones that an option can be wrong for.
  const plans = planFits(options, seed)
    .map(({ name, options: own }) => ({ name, ...parseFit(source, own) }))
    .sort((a, b) => (b.model.options.cultures ?? 1) - (a.model.options.cultures ?? 1));

  onProgress?.({ ...READING, model: null });
  const widest = widestOf(plans.map(({ model }) => model.specification.name));
  const { data, constraints, truth } = await readStudy(parseInput(source, options), widest);

  // One fit at a time, so that only one's draws are in memory.
  const candidates: Candidate[] = [];
  const results: FitResult[] = [];
  for (const { name, model, method, control } of plans) {
    const start = performance.now();
    const own = constraints && constraintsFor(model.specification.name, constraints);
    const problem = await poseProblem({ data, constraints: own, truth: null }, model, method);
    const { result, settings } = await withThreads(
      workOf(problem),
      start,
      control,
      async (context) => {
        const fit = await solve(problem, context, null);
        if (isSampled(fit)) candidates.push(await candidateOf(fit, context, name, onProgress));
        return fit;
      },
    );
    result.score = truth && scoreKey(result.items, truth);
    result.model = name;
    results.push(result);
    onFit?.({ result, data, settings });
  }

  const ranking = options.method === 'smc' ? rankByEvidence(results) : rankFits(candidates);
  return {
    formatVersion: FORMAT_VERSION,
    seed,
    data: results[0].data,
    ...ranking,
    warnings: [...(truth?.warnings ?? []), ...ranking.warnings],
    seconds: { total: (performance.now() - began) / 1000 },
  };
}

/** The variant that frees whatever any of `models` does. */
function widestOf(models: readonly GcmName[]): GcmName {
  const [bias, difficulty] = (['freeBias', 'freeDifficulty'] as const).map((need) =>
    models.some((name) => GCM_VARIANTS[name][need]),
  );
  if (bias) return difficulty ? 'gcm3' : 'gcm2d';
  return difficulty ? 'gcm2g' : 'gcm1';
}

function constraintsFor(model: GcmName, constraints: GcmConstraints): GcmConstraints {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[model];
  return {
    ...constraints,
    bias: freeBias ? constraints.bias : {},
    difficulty: freeDifficulty ? constraints.difficulty : {},
  };
}
