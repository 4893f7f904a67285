/** Ranks fits of the same data, however they were come by. */
import type { CrossValidation } from '../../checks/cross-validation/cross-validate.js';
import { paretoLimit } from '../../checks/cross-validation/predictor.js';
import { totalDeviance } from '../../checks/cross-validation/totals.js';
import { figure } from '../estimates.js';
import type { Convergence, ModelResult } from '../result.js';
import { chooseModel, hasTooFewCultures, isTie } from './choice.js';
import { countsOf, sizeOf, type Traits } from './names.js';
import type { ComparedModel, CompareResult, Criterion } from './result.js';
import { mergeWarnings, paretoWarnings } from './warnings.js';

export interface Candidate {
  /** Its `model` is the fit's name in the comparison. */
  readonly result: ModelResult;
  readonly traits: Required<Traits>;
  readonly validation: CrossValidation;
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
  const chosen = smallest(byLoo.filter(isEligible));
  const ranked = [chosen, ...byLoo.filter((candidate) => candidate !== chosen)];

  const models = ranked.map((candidate) => describeModel(candidate, chosen));
  const { responses } = ranked[0].result.data;
  return {
    method: 'mcmc',
    choice: chooseModel(
      models,
      suspects.map(({ result }) => result.model),
      ranked[0].result,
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
 * The best of those with the fewest cultures, classes or factors that nothing clearly beats. A surplus one stays
 * nearly empty and costs LOO almost nothing, so the lowest LOO would often pick it by noise.
 *
 * @param byLoo Best first.
 */
function smallest(byLoo: readonly Candidate[]): Candidate {
  const unbeaten = byLoo.filter(({ validation }, place) =>
    byLoo.slice(0, place).every((better) => {
      const { value, se } = totalDeviance(validation.loo, better.validation.loo);
      return isTie(value, figure(se));
    }),
  );
  return unbeaten.reduce((best, next) => (sizeOf(next.traits) < sizeOf(best.traits) ? next : best));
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
    ...countsOf(traits),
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
