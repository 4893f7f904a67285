/** Which model was fitted, and how well it fits. */
import type { ConstraintOptions } from '../../options/constraints.js';
import type { ModelOptions } from '../../options/model.js';
import type { Estimate, FitResult } from '../../findings/result.js';
import { counted } from '../../data/phrases.js';
import { facts, heading, note, type Block, type Fact } from './page.js';
import { clauses, fixed, interval, name, names } from './wording.js';

const PRIORS = [
  ['ability', 'abilityPrior'],
  ['bias', 'biasPrior'],
  ['difficulty', 'difficultyPrior'],
  ['base rate', 'baseRatePrior'],
] as const;

export function modelSection(
  result: FitResult,
  options: ModelOptions & ConstraintOptions,
): Block[] {
  const { data, fit } = result;
  const priors = PRIORS.flatMap(([parameter, option]) => {
    const shapes = options[option];
    return shapes ? [`${parameter} Beta(${shapes.join(', ')})`] : [];
  });
  if (typeof options.priors === 'string') priors.push(`by id, from ${name(options.priors)}`);
  const deviance = clauses(
    `${fixed(fit.devianceAtEstimate, 1)} at the estimate`,
    fit.meanDeviance !== null && `${fixed(fit.meanDeviance, 1)} on average`,
  );
  return [
    heading('Model and fit'),
    facts(
      ['Model', describeModel(result)],
      ['With', describeExtensions(result)],
      ['Priors', priors.join('; ')],
      ...constraintFacts(result, options),
      ['Base rate', describeBaseRate(result, options)],
      ['Deviance', deviance],
      ['DIC', describeDic(fit)],
    ),
    note(
      `The base rate is the share of items whose answer is ${data.multipleChoice ? 'that label' : 'Yes'}.` +
        (fit.dic === null
          ? ''
          : ' A lower DIC is better; to choose among models, use "condorcet compare".'),
    ),
  ];
}

function describeBaseRate(result: FitResult, options: ModelOptions): string {
  const { baseRate, baseRateByLabel, warnings } = result;
  if (baseRateByLabel)
    return Object.entries(baseRateByLabel)
      .map(([label, { mean }]) => `"${name(label)}" ${fixed(mean, 2)}`)
      .join(', ');
  if (baseRate === null) return `fixed at ${String(options.baseRate)}`;
  if (warnings.some(({ code }) => code === 'base-rate-held'))
    return `held at ${fixed(baseRate.mean, 2)}, since it ran away when learned`;
  return fixed(baseRate.mean, 2) + (interval(baseRate) && ` (95% interval ${interval(baseRate)})`);
}

function describeExtensions({ cultures, data, population }: FitResult): string {
  return clauses(
    cultures && counted(cultures.length, cultures[0].group === null ? 'culture' : 'group'),
    data.multipleChoice && 'multiple choice',
    population && 'hierarchical priors',
    data.dontKnow !== null && `"don't know"`,
  );
}

function describeModel({ model, data, items, respondents }: FitResult): string {
  const [{ bias, biasByLabel }] = respondents;
  const held = [
    (bias ?? biasByLabel) ? [] : 'bias',
    items[0].difficulty ? [] : 'difficulty',
  ].flat();
  if (data.multipleChoice && held.includes('bias'))
    return `${model}, in which everyone guesses evenly${held.length > 1 ? ', and difficulty is fixed at 0.5' : ''}`;
  return held.length === 0
    ? `${model}, which estimates ability, bias and difficulty`
    : `${model}, which fixes ${held.join(' and ')} at 0.5`;
}

function constraintFacts({ respondents, items }: FitResult, { order }: ConstraintOptions): Fact[] {
  const held = (parameter: string, units: readonly { id: string }[]): string[] =>
    units.length > 0 ? [`${parameter} of ${names(units.map(({ id }) => id))}`] : [];
  const isFixed = (estimate: Estimate | null): boolean =>
    estimate?.sd === 0 && estimate.mcse === null;
  const known = items.filter((item) => item.known).map(({ id }) => id);
  return [
    [
      'Fixed',
      [
        ...held(
          'ability',
          respondents.filter(({ ability }) => isFixed(ability)),
        ),
        ...held(
          'bias',
          respondents.filter(({ bias }) => isFixed(bias)),
        ),
        ...held(
          'difficulty',
          items.filter(({ difficulty }) => isFixed(difficulty)),
        ),
      ].join('; '),
    ],
    ['Order', order ? `${names(order.map(String))} (ablest first)` : ''],
    ['Known', known.length > 0 ? `${counted(known.length, 'answer')}: ${names(known)}` : ''],
  ];
}

function describeDic({ dic, penalty }: FitResult['fit']): string {
  if (dic === null || penalty === null) return '';
  const caution = penalty < 0 ? '; a negative penalty makes DIC unreliable' : '';
  return `${fixed(dic, 1)} (penalty ${fixed(penalty, 1)}${caution})`;
}
