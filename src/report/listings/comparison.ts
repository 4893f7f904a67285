/** The figures behind a choice of model, after the paper's Table 1. */
import { fixed, probability } from '../../data/figures.js';
import type { ClimbedModel } from '../../findings/compare/criteria.js';
import { factorInWords, type WeighedModel } from '../../findings/compare/evidence.js';
import { countNameOf, COUNTS, sizeOf } from '../../findings/compare/names.js';
import type { ComparedModel } from '../../findings/compare/result.js';
import { capitalised, percentage, sentences } from '../../findings/wording/phrases.js';
import { EVIDENCE_MEANING, RHAT_MEANING } from '../../findings/wording/terms.js';
import { errorColumn, numberColumn, textColumn, type Column, type Listing } from '../columns.js';

export type Ranked = ComparedModel | WeighedModel | ClimbedModel;

export function variantsMeaning(models: readonly { readonly model: string }[]): string {
  if (!models.some(({ model }) => /\bgcm\d/.test(model))) return '';
  return 'gcm3 estimates each respondent’s ability and bias and each item’s difficulty. gcm2g fixes bias at 0.5, gcm2d difficulty, and gcm1 both.';
}

const MODEL = textColumn<Ranked>('Model', ({ model }) => model);

/** @param models The chosen one first. */
export function looListings(models: readonly ComparedModel[]): Listing<ComparedModel>[] {
  const listing = (
    title: string,
    guide: string,
    ...columns: Column<ComparedModel>[]
  ): Listing<ComparedModel> => ({ title, guide, rows: models, columns: [MODEL, ...columns] });
  const criterion = (name: 'loo' | 'waic'): Column<ComparedModel>[] => [
    errorColumn(name.toUpperCase(), (model) => [model[name].value, model[name].se], 1),
    numberColumn('Penalty', (model) => model[name].penalty, 1),
    ofRivals(
      models,
      errorColumn('Difference', (model) => [model[name].difference, model[name].differenceSe], 1),
    ),
  ];
  const misfits = (kind: 'responses' | 'respondents' | 'items'): Column<ComparedModel> =>
    numberColumn(capitalised(kind), ({ checks }) => checks?.misfits[kind], 0);
  const [{ checks: first }] = models;
  return [
    listing(
      'Predicting each response from the others',
      'LOO is the deviance of a response that the fit has not seen, summed over the responses: lower is better. ± is one standard error. ' +
        'Judge by the differences, whose errors are far smaller. The penalty is the effective number of parameters. LOO is unreliable for a response with a high Pareto k.',
      ...criterion('loo'),
      numberColumn('High Pareto k', ({ loo }) => loo.paretoK.above, 0),
      numberColumn('Draws', ({ loo }) => loo.draws, 0),
    ),
    ...(models.some(({ fit }) => fit.bic !== null) ? [criteriaListing(models)] : []),
    listing(
      'Widely applicable information criterion',
      'WAIC is another estimate of the same deviance.',
      ...criterion('waic'),
    ),
    listing(
      'Deviance information criterion',
      sentences(
        'DIC is the deviance at the estimate plus twice the penalty. It takes the most probable key as known, so it is unsteady where the key is in doubt.',
        models.some((model) => sizeOf(model) > 1 && model.factors === null) &&
          `It takes each respondent’s ${COUNTS[countNameOf(models[0])]} as known too, so do not choose their number by it.`,
      ),
      numberColumn('At the estimate', ({ fit }) => fit.devianceAtEstimate, 1),
      numberColumn('Mean deviance', ({ fit }) => fit.meanDeviance, 1),
      numberColumn('Penalty', ({ fit }) => fit.penalty, 1),
      numberColumn('DIC', ({ fit }) => fit.dic, 1),
      ofRivals(
        models,
        numberColumn('Difference', ({ dicDifference }) => dicDifference, 1),
      ),
    ),
    ...(first === null
      ? []
      : [
          listing(
            'Do the models fit?',
            'Each model is set against data drawn from its own fit, and a small p means that it seldom gives data like these. ' +
              `The other columns count the p-values under ${fixed(first.misfits.level, 2)}; for pairs of respondents they are those of Yen’s Q. The best of the models may still fit badly.`,
            numberColumn('Overall p', ({ fit }) => fit.pValue, 2),
            numberColumn('Components p', ({ checks }) => checks?.eigenvalueRatio?.pValue, 2),
            ...(['responses', 'respondents', 'items'] as const).map(misfits),
            numberColumn(
              'Pairs',
              ({ checks }) => checks?.pairs && checks.misfits.pairs / checks.pairs.tested,
              percentage,
            ),
          ),
        ]),
    ...scoreListings(models),
    listing(
      'Do the chains agree?',
      RHAT_MEANING,
      textColumn(
        'Converged',
        ({ convergence }) => convergence && (convergence.converged ? 'yes' : 'no'),
      ),
      numberColumn('Chains', ({ convergence }) => convergence?.chains, 0),
      numberColumn('Draws', ({ convergence }) => convergence?.draws, 0),
      numberColumn('Nested R-hat', ({ convergence }) => convergence?.maxNestedRhat, 3),
      numberColumn('Bulk ESS', ({ convergence }) => convergence?.minEssBulk, 0),
      textColumn('Engine', ({ engine }) => engine.name),
    ),
  ];
}

export function criteriaListing<Model extends Ranked>(models: readonly Model[]): Listing<Model> {
  const foundBy = (model: Ranked): string =>
    'search' in model && model.search
      ? `${model.search.optima[0].starts} of ${model.search.starts}`
      : '';
  return {
    title: 'Information criteria',
    guide:
      'Each is −2 times the highest marginal log-likelihood, plus a charge for each parameter: 2 in AIC, and in BIC the logarithm of the number of respondents. Lower is better.',
    rows: models,
    columns: [
      MODEL,
      numberColumn('Log-likelihood', ({ fit }) => fit.logLikelihood, 2),
      numberColumn('Parameters', ({ fit }) => fit.parameters, 0),
      numberColumn('AIC', ({ fit }) => fit.aic, 1),
      numberColumn('BIC', ({ fit }) => fit.bic, 1),
      textColumn('Starts there', foundBy),
    ],
  };
}

/** @param models The chosen one first. */
export function evidenceListings(models: readonly WeighedModel[]): Listing<WeighedModel>[] {
  const evidence: Listing<WeighedModel> = {
    title: 'The evidence',
    guide:
      `${EVIDENCE_MEANING} Higher is better; ± is one Monte Carlo standard error. ` +
      'Each Bayes factor is for the first model against that one, and the probabilities hold if these are the only models, and were equally likely. ' +
      'Unlike the estimates, the evidence depends on the priors however many responses there are.',
    rows: models,
    columns: [
      MODEL,
      errorColumn('Log evidence', (model) => [model.logEvidence, model.logEvidenceError], 2),
      ofRivals(
        models,
        errorColumn('Behind by', (model) => [model.logBayesFactor, model.logBayesFactorError], 2),
      ),
      ofRivals(models, {
        title: 'Bayes factor',
        isFigure: true,
        cell: (model) => [factorInWords(model.logBayesFactor), model.bayesFactor],
      }),
      numberColumn('Probability', (model) => model.probability, probability),
    ],
  };
  return [evidence, ...scoreListings(models)];
}

function scoreListings<Model extends Ranked>(models: readonly Model[]): Listing<Model>[] {
  const [{ score: first }] = models;
  if (first === null) return [];
  const columns = [
    MODEL,
    numberColumn<Model>('Right', ({ score }) => score?.accuracy, percentage),
    numberColumn<Model>('Majority vote', ({ score }) => score?.majority.accuracy, percentage),
    numberColumn<Model>('Brier score', ({ score }) => score?.brier, 3),
  ];
  const guide = 'The true answers had no part in the fits or the choice.';
  return [{ title: 'Against the true answers', guide, rows: models, columns }];
}

/** Blank for the chosen model, which the others are measured from. */
function ofRivals<Model>([chosen]: readonly Model[], column: Column<Model>): Column<Model> {
  return { ...column, cell: (model) => (model === chosen ? '' : column.cell(model)) };
}
