/** Fits each model of a comparison to the same responses, which are read once. */
import { scoreKey } from '../../findings/scoring.js';
import { pickSeed } from '../../math/random.js';
import type { GcmConstraints } from '../../models/gcm/constraints.js';
import { GCM_VARIANTS, isGcmName, type GcmName } from '../../models/gcm/specification.js';
import { READING } from '../../options/fit.js';
import type { ResponseSource } from '../../options/load.js';
import { parseFit, type ChosenModel } from '../../options/parse.js';
import { chooseModel, poseProblem, readStudy } from '../steps/problem.js';
import { solve, workOf } from '../steps/solve.js';
import { withThreads } from '../steps/stages.js';
import { Field } from './field.js';
import { refuseIncomparable, type CompareOptions } from './options.js';
import { planFits } from './plan.js';
import type { Definition } from '../../definitions/definition.js';
import { hasKey } from '../../findings/result.js';

const PER_FIT = {
  models: undefined,
  cultures: undefined,
  classes: undefined,
  factors: undefined,
  onProgress: undefined,
};

export async function fitModels(source: ResponseSource, options: CompareOptions): Promise<Field> {
  options.onProgress?.({ ...READING, model: null });
  const asked = parseFit(source, { ...options, ...PER_FIT }).input;
  const usual =
    (options.models ?? options.classes ?? options.factors)
      ? null
      : await chooseModel(asked, undefined);
  // The largest go first, since they are the ones that an option can be wrong for.
  const plans = (
    await planFits(options, String(options.seed ?? pickSeed()), usual?.definition.name)
  )
    .map(({ options: own, ...plan }) => ({ ...plan, ...parseFit(source, own) }))
    .sort((a, b) => sizeOf(b.model) - sizeOf(a.model));

  const definitions = plans.map(({ definition }) => definition);
  // Every model of labels takes yes/no responses, and a test's need not agree as a key's do.
  const reader = {
    ...(definitions.find(({ responses }) => responses === 'binary') ?? definitions[0]),
    kind: definitions.every(({ kind }) => kind === 'consensus') ? 'consensus' : 'test',
  } as const;
  const { families } = plans[0].input;
  const input = { ...(usual?.input ?? asked), families };
  const { data, constraints, truth } = await readStudy(input, reader, widestOf(definitions));

  const field = new Field(options.onProgress);
  field.warnings.push(...(truth?.warnings ?? []));
  for (const { name, definition, model, method, control } of plans) {
    const began = performance.now();
    const own = constraints && constraintsFor(definition.name, constraints);
    const study = { data, constraints: own, truth: null };
    const problem = await poseProblem(study, definition, model, method);
    await withThreads(workOf(problem), began, control, async (context) => {
      const fit = await solve(problem, context, null);
      // BIC is the usual figure for a number of classes or factors, and costs little beside the chains.
      if (fit.chains && (model.classes ?? model.factors) && definition.methods.includes('em')) {
        const climbing = await poseProblem(study, definition, model, { ...method, name: 'em' });
        const { logLikelihood, parameters, aic, bic } = (await solve(climbing, context, null))
          .result.fit;
        Object.assign(fit.result.fit, { logLikelihood, parameters, aic, bic });
      }
      if (method.name === 'em')
        refuseIncomparable('em', fit.result.fit.bic !== null, `Under ${name}, --method em`);
      await field.add(fit, name, context);
      if (truth && hasKey(fit.result)) fit.result.score = scoreKey(fit.result.items, truth);
      fit.result.model = name;
    });
  }
  return field;
}

function sizeOf({ cultures, classes, factors }: ChosenModel): number {
  return factors ?? classes ?? cultures ?? 1;
}

/** The variant that frees whatever any of `models` does. */
function widestOf(models: readonly Definition[]): GcmName {
  const [bias, difficulty] = (['freeBias', 'freeDifficulty'] as const).map((need) =>
    models.some(({ name }) => isGcmName(name) && GCM_VARIANTS[name][need]),
  );
  if (bias) return difficulty ? 'gcm3' : 'gcm2d';
  return difficulty ? 'gcm2g' : 'gcm1';
}

function constraintsFor(model: string, constraints: GcmConstraints): GcmConstraints {
  if (!isGcmName(model)) return constraints;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[model];
  return {
    ...constraints,
    bias: freeBias ? constraints.bias : {},
    difficulty: freeDifficulty ? constraints.difficulty : {},
  };
}
