/** Which model was fitted, and how well it fits. */
import type { ModelOptions } from '../../analysis/model-options.js';
import type { FitResult } from '../../analysis/result.js';
import { facts, heading, note, type Block } from '../terminal/page.js';
import { clauses, fixed, interval } from './wording.js';

const PRIORS = [
  ['ability', 'abilityPrior'],
  ['bias', 'biasPrior'],
  ['difficulty', 'difficultyPrior'],
  ['base rate', 'baseRatePrior'],
] as const;

export function modelSection(result: FitResult, options: ModelOptions): Block[] {
  const { baseRate, fit } = result;
  const priors = PRIORS.flatMap(([parameter, option]) => {
    const shapes = options[option];
    return shapes ? [`${parameter} Beta(${shapes.join(', ')})`] : [];
  });
  const deviance = clauses(
    `${fixed(fit.devianceAtEstimate, 1)} at the estimate`,
    fit.meanDeviance !== null && `${fixed(fit.meanDeviance, 1)} on average`,
  );
  return [
    heading('Model and fit'),
    facts(
      ['Model', describeModel(result)],
      ['Priors', priors.join('; ')],
      [
        'Base rate',
        baseRate
          ? `${fixed(baseRate.mean, 2)} (95% interval ${interval(baseRate)})`
          : `fixed at ${String(options.baseRate)}`,
      ],
      ['Deviance', deviance],
      ['DIC', describeDic(fit)],
    ),
    note(
      'The base rate is the share of items whose answer is Yes. Of two models of the same data, ' +
        'the one with the lower DIC is preferred.',
    ),
  ];
}

function describeModel({ model, items, respondents }: FitResult): string {
  const held = [respondents[0].bias ? [] : 'bias', items[0].difficulty ? [] : 'difficulty'].flat();
  return held.length === 0
    ? `${model}, which estimates ability, bias and difficulty`
    : `${model}, which fixes ${held.join(' and ')} at 0.5`;
}

function describeDic({ dic, penalty }: FitResult['fit']): string {
  if (dic === null || penalty === null) return '';
  const caution = penalty < 0 ? '; a negative penalty makes DIC unreliable' : '';
  return `${fixed(dic, 1)} (penalty ${fixed(penalty, 1)}${caution})`;
}
