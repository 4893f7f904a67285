/** What a comparison's report says of each way to rank models. */
import { fixed, percent, probability } from '../../data/figures.js';
import { counted, listed } from '../../data/phrases.js';
import { figure, type Block, type Finding } from '../../report/document.js';
import { namedIntervals } from '../../report/panels/intervals.js';
import { numberColumn, table, textColumn, type Column } from '../../report/table.js';
import type { WeighedModel } from '../compare/evidence.js';
import type { ComparedModel } from '../compare/result.js';
import type { Figure } from '../result.js';
import { cellText } from './wording.js';

interface Ranking {
  readonly findings: readonly Finding[];
  readonly blocks: readonly Block[];
  readonly methods: string;
}

type WithError = readonly [value: number, standardError: Figure];
type Ranked = ComparedModel | WeighedModel;

const MODEL = textColumn<Ranked>('Model', ({ model }) => cellText(model));
const RIGHT = numberColumn<Ranked>('Right', ({ score }) => score?.accuracy, percent);

export function rankingByLoo(models: readonly ComparedModel[]): Ranking {
  const gap = ({ loo }: ComparedModel): WithError => [loo.difference, loo.differenceSe];
  const guide = 'All are deviances, so lower is better; ± is one standard error.';
  return {
    findings: [agreement(models)],
    blocks: [
      gaps('How well each model predicts', 'LOO, less the chosen model’s', models, gap),
      table({ title: 'The criteria', guide }, models, [
        MODEL,
        errorColumn('LOO', ({ loo }) => [loo.value, loo.se]),
        errorColumn('Difference', gap),
        numberColumn('Effective parameters', ({ loo }) => loo.penalty, 1),
        numberColumn('High Pareto k', ({ loo }) => loo.paretoK.above, 0),
        errorColumn('WAIC', ({ waic }) => [waic.value, waic.se]),
        numberColumn('DIC', ({ fit }) => fit.dic, 1),
      ]),
      fits(models),
    ],
    methods:
      'We sampled each by Markov chain Monte Carlo, and compared them by leave-one-out cross-validation over responses, with Pareto-smoothed importance sampling (Vehtari et al., 2017). ' +
      `On the scale of a deviance, that of ${models[1].model} less that of ${models[0].model} was ${inProse(gap(models[1]))}.`,
  };
}

export function rankingByEvidence(models: readonly WeighedModel[]): Ranking {
  const gap = (model: WeighedModel): WithError => [model.logBayesFactor, model.logBayesFactorError];
  const guide =
    'Higher evidence is better; ± is one Monte Carlo standard error. The probabilities hold if these are the only models, and were equally likely.';
  return {
    findings: [],
    blocks: [
      gaps('The evidence against each model', 'Log Bayes factor for the chosen one', models, gap),
      table({ title: 'The evidence', guide }, models, [
        MODEL,
        errorColumn('Log evidence', (model) => [model.logEvidence, model.logEvidenceError]),
        errorColumn('Log Bayes factor', gap),
        numberColumn('Probability', (model) => model.probability, probability),
        numberColumn('Particles', ({ particles }) => particles, 0),
        RIGHT,
      ]),
    ],
    methods:
      `We estimated each one’s marginal likelihood by sequential Monte Carlo, with ${counted(models[0].particles, 'particle')} for ${models[0].model}. ` +
      `The log Bayes factor for it against ${models[1].model} was ${inProse(gap(models[1]))}.`,
  };
}

function agreement(models: readonly ComparedModel[]): Finding {
  const question = 'Did the chains agree?';
  const unconverged = models
    .filter(({ convergence }) => convergence?.converged === false)
    .map(({ model }) => model);
  if (unconverged.length === 0) return { question, answer: 'Yes.', detail: 'Every fit converged.' };
  const detail = `${listed(unconverged, 'and')} did not converge.`;
  return { question, answer: 'Not in every fit.', detail, isConcern: true };
}

function gaps<Model extends Ranked>(
  title: string,
  label: string,
  models: readonly Model[],
  gapOf: (model: Model) => WithError,
): Block {
  const rows = models.map((model) => {
    const [mean, error] = gapOf(model);
    const reach = 2 * (error ?? 0);
    return { name: cellText(model.model), mean, lower: mean - reach, upper: mean + reach };
  });
  return figure(
    title,
    'Further left is better. A model whose line of two standard errors reaches the dashes cannot be told from the chosen one.',
    { panels: [namedIntervals(rows, { label }, 0)] },
  );
}

function errorColumn<Model>(title: string, of: (model: Model) => WithError): Column<Model> {
  return numberColumn(
    title,
    (model) => of(model)[0],
    (value, model) => fixed(value, 1) + (of(model)[1] ? ` ± ${fixed(of(model)[1], 1)}` : ''),
  );
}

function inProse([value, error]: WithError): string {
  return fixed(value, 1) + (error === null ? '' : ` (standard error ${fixed(error, 1)})`);
}

function fits(models: readonly ComparedModel[]): Block {
  const guide = 'The best of the models may still fit badly, which a small p would show.';
  return table({ title: 'Convergence and fit', guide }, models, [
    MODEL,
    textColumn('Converged', ({ convergence }) => (convergence?.converged ? 'yes' : 'no')),
    numberColumn('Chains', ({ convergence }) => convergence?.chains, 0),
    numberColumn('Draws of each', ({ convergence }) => convergence?.draws, 0),
    numberColumn('Nested R-hat', ({ convergence }) => convergence?.maxNestedRhat, 3),
    numberColumn('Bulk ESS', ({ convergence }) => convergence?.minEssBulk, 0),
    numberColumn('Deviance p', ({ fit }) => fit.pValue, 2),
    numberColumn('Eigenvalue p', ({ checks }) => checks?.eigenvalueRatio?.pValue, 2),
    RIGHT,
  ]);
}
