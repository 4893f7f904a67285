/** Fits each model of a comparison to the same responses, which are read once. */
import { scoreKey } from '../../findings/scoring.js';
import { pickSeed } from '../../math/random.js';
import type { GcmConstraints } from '../../models/gcm/constraints.js';
import { GCM_VARIANTS, type GcmName } from '../../models/gcm/specification.js';
import { READING } from '../../options/fit.js';
import type { ResponseSource } from '../../options/load.js';
import { parseFit } from '../../options/parse.js';
import { poseProblem, readStudy } from '../steps/problem.js';
import { solve, workOf } from '../steps/solve.js';
import { withThreads } from '../steps/stages.js';
import { Field } from './field.js';
import { planFits, type CompareOptions } from './options.js';
import { loadDefinition } from '../../definitions/registry.js';
import type { KeyedResult } from '../../findings/result.js';

export async function fitModels(source: ResponseSource, options: CompareOptions): Promise<Field> {
  // Those with the most cultures go first, since they are the ones that an option can be wrong for.
  const plans = planFits(options, String(options.seed ?? pickSeed()))
    .map(({ name, options: own }) => ({ name, ...parseFit(source, own) }))
    .sort((a, b) => (b.model.cultures ?? 1) - (a.model.cultures ?? 1));

  options.onProgress?.({ ...READING, model: null });
  const widest = widestOf(plans.map(({ model }) => model.model as GcmName));
  const { data, constraints, truth } = await readStudy(
    plans[0].input,
    await loadDefinition(widest),
  );

  const field = new Field(options.onProgress);
  field.warnings.push(...(truth?.warnings ?? []));
  for (const { name, model, method, control } of plans) {
    const began = performance.now();
    const own = constraints && constraintsFor(model.model as GcmName, constraints);
    const problem = await poseProblem(
      { data, constraints: own, truth: null },
      await loadDefinition(model.model),
      model,
      method,
    );
    await withThreads(workOf(problem), began, control, async (context) => {
      const fit = await solve(problem, context, null);
      await field.add(fit, name, context);
      fit.result.score = truth && scoreKey((fit.result as KeyedResult).items, truth);
      fit.result.model = name;
    });
  }
  return field;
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
