/** Ranks fits by marginal maximum likelihood, with the Bayesian information criterion. */
import { fixed } from '../../data/figures.js';
import { listed } from '../../data/phrases.js';
import type { ModelResult } from '../result.js';
import { isWarned, sentences } from '../wording/phrases.js';
import { countsOf, type Counts, type Traits } from './names.js';
import type { CompareResult, ModelChoice } from './result.js';
import { mergeWarnings, surplusDoubt } from './warnings.js';

/** What `compare` returns for `em`. These names are a promise. */
export interface BicComparison extends Omit<CompareResult, 'method' | 'choice' | 'models'> {
  method: 'em';
  choice: Omit<ModelChoice, 'criterion'> & { criterion: 'bic' };
  /** From the lowest BIC to the highest. */
  models: ClimbedModel[];
}

export interface ClimbedModel
  extends Counts, Pick<ModelResult, 'model' | 'engine' | 'fit' | 'score' | 'search'> {
  /** As `--model` takes it. */
  variant: string;
  /** `fit.bic`, less the chosen model's. */
  bicDifference: number;
}

/** A smaller difference is "not worth more than a bare mention" (Kass & Raftery 1995). */
const TIE_BIC = 2;

/** @param fits Each has a BIC, of the same responses. */
export function rankByBic(
  fits: readonly { readonly result: ModelResult; readonly traits: Traits }[],
): Pick<BicComparison, 'method' | 'choice' | 'models' | 'warnings'> {
  const ranked = fits.toSorted((a, b) => Number(a.result.fit.bic) - Number(b.result.fit.bic));
  const results = ranked.map(({ result }) => result);
  const models = ranked.map(({ result: { model, engine, fit, score, search }, traits }) => ({
    ...{ model, variant: traits.variant, ...countsOf(traits), engine, fit, score, search },
    bicDifference: Number(fit.bic) - Number(results[0].fit.bic),
  }));
  const [chosen, next] = models;
  const ties = models.slice(1).flatMap((own) => (own.bicDifference < TIE_BIC ? own.model : []));
  const [byAic] = models.toSorted((a, b) => Number(a.fit.aic) - Number(b.fit.aic));
  const unfinished = results.flatMap((own) => (isWarned(own, 'not-converged') ? own.model : []));
  const doubts = sentences(
    unfinished.length > 0 &&
      `Do not rely on this yet: ${listed(unfinished, 'and')} did not converge.`,
    surplusDoubt(results[0]),
  );
  const verdict = sentences(
    ties.length === 0
      ? `Use ${chosen.model}: its BIC is ${fixed(next.bicDifference, 1)} lower than that of the next best, ${next.model}.`
      : `${chosen.model} has the lowest BIC, but its lead over ${listed(ties, 'and')} is too small to tell: under ${TIE_BIC}.`,
    byAic !== chosen && `AIC, which charges less for a parameter, is lowest for ${byAic.model}.`,
    doubts,
  );
  const choice = { model: chosen.model, ...countsOf(chosen), criterion: 'bic' as const, ties };
  return {
    method: 'em',
    choice: { ...choice, reliable: doubts === '', verdict },
    models,
    warnings: mergeWarnings(results),
  };
}
