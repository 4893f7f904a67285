/** Ranks fits of the same data, however they were come by. */
import {
  crossValidate,
  type CrossValidation,
} from '../../checks/cross-validation/cross-validate.js';
import { paretoLimit } from '../../checks/cross-validation/predictor.js';
import { totalDeviance } from '../../checks/cross-validation/totals.js';
import { counted, grouped } from '../../data/phrases.js';
import type { Warning } from '../../platform/errors.js';
import { chooseModel, hasTooFewCultures, isTie } from './choice.js';
import { traitsOf, type Traits } from './names.js';
import type { CompareOptions } from './options.js';
import type { ComparedModel, CompareResult, Criterion } from './result.js';
import { figure } from '../findings/estimates.js';
import type { Convergence, FitResult } from '../result.js';
import type { Fitted } from '../stages.js';

export interface Candidate {
  /** Its `model` is the fit's name in the comparison. */
  readonly result: FitResult;
  readonly traits: Required<Traits>;
  readonly validation: CrossValidation;
}

/** That a model which lost does not fit needs no warning: its checks are in the result. */
const MISFIT_CODES = [
  'poor-fit',
  'second-factor',
  'unequal-difficulty',
  'empty-culture',
  'tiny-culture',
  'same-keys',
];

export async function candidateOf(
  { result, model, run, threads }: Fitted,
  name: string,
  { signal, onProgress }: CompareOptions,
): Promise<Candidate> {
  const validation = await crossValidate(model, run.sample.blocks, {
    threads,
    signal,
    onProgress: (fraction) => onProgress?.({ model: name, phase: 'predicting', fraction }),
  });
  return { result, traits: traitsOf(result), validation };
}

export function rankFits(
  candidates: readonly Candidate[],
): Pick<CompareResult, 'method' | 'choice' | 'models' | 'warnings'> {
  // A near-constant key can predict well without being the consensus, so it never wins by that.
  const suspects = candidates.filter(({ result }) =>
    result.warnings.some(({ code }) => code === 'constant-key'),
  );
  const byLoo = candidates
    .map((candidate) => ({
      candidate,
      isSuspect: Number(suspects.includes(candidate)),
      loo: totalDeviance(candidate.validation.loo).value,
    }))
    .sort((first, second) => first.isSuspect - second.isSuspect || first.loo - second.loo)
    .map(({ candidate }) => candidate);
  const isEligible = (candidate: Candidate): boolean =>
    suspects.includes(candidate) === suspects.includes(byLoo[0]);
  const chosen = fewestCultures(byLoo.filter(isEligible));
  const ranked = [chosen, ...byLoo.filter((candidate) => candidate !== chosen)];

  const models = ranked.map((candidate) => describeModel(candidate, chosen));
  const { responses } = ranked[0].result.data;
  return {
    method: 'mcmc',
    choice: chooseModel(
      models,
      suspects.map(({ result }) => result.model),
      ranked[0].result.data,
    ),
    models,
    warnings: [
      ...mergeWarnings(
        ranked.flatMap(({ result }, place) =>
          hasTooFewCultures(models[place], models[0]) ? [] : result,
        ),
      ),
      ...paretoWarnings(models, responses),
    ],
  };
}

/**
 * The best of those with the fewest cultures that nothing clearly beats. A surplus culture stays
 * nearly empty and costs LOO almost nothing, so the lowest LOO would often pick it by noise.
 *
 * @param byLoo Best first.
 */
function fewestCultures(byLoo: readonly Candidate[]): Candidate {
  const unbeaten = byLoo.filter(({ validation }, place) =>
    byLoo.slice(0, place).every((better) => {
      const { value, se } = totalDeviance(validation.loo, better.validation.loo);
      return isTie(value, figure(se));
    }),
  );
  return unbeaten.reduce((best, next) =>
    next.traits.cultures < best.traits.cultures ? next : best,
  );
}

function describeModel(
  { result, traits, validation }: Candidate,
  chosen: Candidate,
): ComparedModel {
  const { model, engine, fit, checks, score, convergence } = result;
  const { draws, paretoK, fitted } = validation;
  const criterion = (name: 'loo' | 'waic'): Criterion => {
    const { value, se } = totalDeviance(validation[name]);
    const difference = totalDeviance(validation[name], chosen.validation[name]);
    return {
      value,
      se: figure(se),
      penalty: totalDeviance(validation[name], fitted).value / 2,
      difference: difference.value,
      differenceSe: figure(difference.se),
    };
  };
  const limit = paretoLimit(draws);
  return {
    model,
    variant: traits.variant,
    cultures: traits.cultures,
    hierarchical: traits.hierarchical,
    engine,
    fit,
    dicDifference: figure((fit.dic ?? NaN) - (chosen.result.fit.dic ?? NaN)),
    loo: {
      ...criterion('loo'),
      draws,
      paretoK: {
        limit: figure(limit),
        above: paretoK.filter((k) => k > limit).length,
        max: figure(paretoK.reduce((largest, k) => Math.max(largest, k))),
      },
    },
    waic: criterion('waic'),
    checks,
    score,
    modes: convergence?.modes.length ?? 1,
    convergence: convergence && withoutTables(convergence),
  };
}

function withoutTables(convergence: Convergence): ComparedModel['convergence'] {
  const brief: ComparedModel['convergence'] & Partial<Convergence> = { ...convergence };
  delete brief.modes;
  delete brief.chainTable;
  return brief;
}

/** Each warning once, with the models that gave it, unless all did. The chosen model is first. */
export function mergeWarnings(results: readonly FitResult[]): Warning[] {
  const merged = new Map<string, { code: string; models: Set<string> }>();
  for (const { model, warnings } of results) {
    for (const { code, message } of warnings) {
      if (model !== results[0].model && MISFIT_CODES.includes(code)) continue;
      merged.set(message, { code, models: new Set(merged.get(message)?.models).add(model) });
    }
  }
  return Array.from(merged, ([message, { code, models }]) => ({
    code,
    message: models.size === results.length ? message : `${[...models].join(', ')}: ${message}`,
  }));
}

function paretoWarnings(models: readonly ComparedModel[], responses: number): Warning[] {
  const counts = models
    .filter(({ loo }) => loo.paretoK.above > 0)
    .map(({ model, loo }) => `${grouped(loo.paretoK.above)} under ${model}`);
  if (counts.length === 0) return [];
  const message =
    `Of ${counted(responses, 'response')}, some have a Pareto k too high for their part of LOO ` +
    `to be trusted: ${counts.join(', ')}. LOO and WAIC may flatter such a model, so allow for ` +
    'that in a close call.';
  return [{ code: 'pareto-k', message }];
}
