/** What a comparison's report says of each way to rank models. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { ClimbedModel } from '../../findings/compare/criteria.js';
import type { WeighedModel } from '../../findings/compare/evidence.js';
import type { ComparedModel } from '../../findings/compare/result.js';
import type { Figure } from '../../findings/result.js';
import type { Finding } from '../../findings/wording/finding.js';
import { sentences } from '../../findings/wording/phrases.js';
import { figure, type Block } from '../document.js';
import {
  criteriaListing,
  evidenceListings,
  looListings,
  type Ranked,
} from '../listings/comparison.js';
import { namedIntervals } from '../panels/intervals.js';
import { table } from './table.js';

interface Ranking {
  readonly findings: readonly Finding[];
  readonly blocks: readonly Block[];
  readonly methods: string;
}

type WithError = readonly [value: number, standardError: Figure];

export function rankingByLoo(models: readonly ComparedModel[]): Ranking {
  const gap = ({ loo }: ComparedModel): WithError => [loo.difference, loo.differenceSe];
  const unreliable = models[0].loo.paretoK.above;
  return {
    findings: [agreement(models)],
    blocks: [
      gaps('How well each model predicts', 'LOO, less the chosen model’s', models, gap),
      ...looListings(models).map(table),
    ],
    methods: sentences(
      convergenceText(models),
      'We compared the models by leave-one-out cross-validation (LOO) over responses, with Pareto-smoothed importance sampling (Vehtari et al., 2017).',
      `On the scale of a deviance, and with its standard error, LOO less that of ${models[0].model} was ${inProse(models, gap)}.`,
      unreliable > 0 &&
        `Under ${models[0].model}, the Pareto k was too high for ${counted(unreliable, 'response')}.`,
    ),
  };
}

export function rankingByEvidence(models: readonly WeighedModel[]): Ranking {
  const gap = (model: WeighedModel): WithError => [model.logBayesFactor, model.logBayesFactorError];
  return {
    findings: [],
    blocks: [
      gaps('The evidence against each model', 'Log Bayes factor for the chosen one', models, gap),
      ...evidenceListings(models).map(table),
    ],
    methods: sentences(
      `We estimated each model’s marginal likelihood by sequential Monte Carlo, with ${range(
        models.map(({ particles }) => particles),
        'particle',
      )}.`,
      `With its Monte Carlo standard error, the log Bayes factor in favour of ${models[0].model} was ${inProse(models, gap, 'against')}.`,
    ),
  };
}

export function rankingByBic(models: readonly ClimbedModel[]): Ranking {
  const starts = models.map(({ search }) => search?.starts ?? 1);
  return {
    findings: [],
    blocks: [table(criteriaListing(models))],
    methods: sentences(
      `We maximised each model’s marginal likelihood by EM, from ${range(starts, 'start')}.`,
      `BIC less that of ${models[0].model} was ${inProse(models, (model) => [model.bicDifference, null])}.`,
    ),
  };
}

function unconvergedOf(models: readonly ComparedModel[]): string {
  const unconverged = models.filter(({ convergence }) => convergence?.converged === false);
  return listed(
    unconverged.map(({ model }) => model),
    'and',
  );
}

function agreement(models: readonly ComparedModel[]): Finding {
  const question = 'Did the chains agree?';
  const unconverged = unconvergedOf(models);
  if (unconverged === '') return { question, answer: 'Yes.', detail: 'Every fit converged.' };
  const detail = `${unconverged} did not converge.`;
  return { question, answer: 'Not in every fit.', detail, isConcern: true };
}

function convergenceText(models: readonly ComparedModel[]): string {
  const all = (of: 'chains' | 'draws' | 'maxNestedRhat' | 'minEssBulk'): number[] =>
    models.flatMap(({ convergence }) => convergence?.[of] ?? []);
  const [rhat, ess, unconverged] = [all('maxNestedRhat'), all('minEssBulk'), unconvergedOf(models)];
  return sentences(
    `Each fit had ${range(all('chains'), 'chain')} of ${range(all('draws'), 'draw')} after warm-up.`,
    rhat.length > 0 &&
      ess.length > 0 &&
      `Over all fits, the largest nested R-hat (Margossian et al., 2025) was ${fixed(Math.max(...rhat), 3)}, and the smallest effective sample size was ${fixed(Math.min(...ess), 0)}.`,
    unconverged && `The chains of ${unconverged} did not meet the criteria of convergence.`,
  );
}

function range(counts: readonly number[], noun: string): string {
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  return `${least < most ? `${grouped(least)} to ` : ''}${counted(most, noun)}`;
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
    return { name: model.model, mean, lower: mean - reach, upper: mean + reach };
  });
  return figure(
    title,
    'Further left is better. A model whose line of two standard errors reaches the dashes cannot be told from the chosen one; nor can one that is behind by very little.',
    { panels: [namedIntervals(rows, { label }, 0)] },
  );
}

/** Of all but the chosen model. */
function inProse<Model extends Ranked>(
  models: readonly Model[],
  gapOf: (model: Model) => WithError,
  link = 'for',
): string {
  const clauses = models.slice(1).map((model) => {
    const [value, error] = gapOf(model);
    return `${fixed(value, 1).replace('-', '−')}${error === null ? '' : ` (${fixed(error, 1)})`} ${link} ${model.model}`;
  });
  return listed(clauses, 'and');
}
