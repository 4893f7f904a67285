/** Turns a run into what it says about the items, the respondents and the model's fit. */
import { choicesOf, lineLength, type Responses } from '../data/responses.js';
import type { AnyModel } from '../engines/engine.js';
import { Point, type Values } from '../model/point.js';
import { deviance } from '../model/reference.js';
import { constraintsOf, UNIT_PARAMETERS } from '../models/gcm/constraints.js';
import type { GcmModel } from '../models/gcm/model.js';
import { variableNamed, type Model } from '../models/model.js';
import type { Run } from '../sampling/run.js';
import type { Estimate, Figure, FitResult, ItemResult, RespondentResult } from './result.js';
import { describeItem, likeliest } from './answer-key.js';
import { centre } from './centring.js';
import { estimatesOf } from './estimates.js';

export type Findings = Pick<
  FitResult,
  | 'items'
  | 'respondents'
  | 'baseRate'
  | 'baseRateByLabel'
  | 'cultures'
  | 'differences'
  | 'population'
  | 'fit'
>;

/** By any method. A parameter that the model fixes as a whole has an empty list. */
interface Estimates extends Record<'ability' | 'bias' | 'difficulty' | 'baseRate', Estimate[]> {
  readonly probabilitiesYes: Float64Array;
  readonly meanDeviance: Figure;
}

export function describeFindings(model: GcmModel, { sample, assessment }: Run): Findings {
  const { summaries } = assessment;
  const constraints = constraintsOf(model.specification);
  const [ability, bias, difficulty] = UNIT_PARAMETERS.map((name) =>
    estimatesOf(variableNamed(model.reals, name), summaries, constraints[name]),
  );
  const [baseRate, deviances] = ['baseRate', 'deviance'].map((name) =>
    estimatesOf(variableNamed(model.reals, name), summaries),
  );
  return findingsFrom(model, {
    ...{ ability, bias, difficulty, baseRate },
    probabilitiesYes: sample.probabilities(),
    meanDeviance: deviances[0].mean,
  });
}

export function findingsFrom(
  model: GcmModel,
  { ability, bias, difficulty, baseRate, probabilitiesYes, meanDeviance }: Estimates,
): Findings {
  const { data } = model;
  centre(ability, difficulty);
  const key = Array.from(probabilitiesYes, (yes) => [1 - yes, yes]);
  const devianceAtEstimate = devianceAt(
    model,
    { ability, bias, difficulty },
    { key: key.map(likeliest) },
  );
  return {
    items: describeItems(model, key, difficulty),
    respondents: ability.map((own, respondent) =>
      describeRespondent(data, respondent, own, bias.at(respondent) ?? null),
    ),
    baseRate: baseRate.at(0) ?? null,
    baseRateByLabel: null,
    cultures: null,
    differences: null,
    population: null,
    fit: describeFit(devianceAtEstimate, meanDeviance),
  };
}

/** At the posterior means of a draw's reals, and at its likeliest categories. */
export function devianceAt(
  { posterior, data }: Model,
  reals: Record<string, readonly Estimate[]>,
  categories: Values,
): number {
  const means = Object.entries(reals).map(
    ([name, estimates]) => [name, estimates.map(({ mean }) => mean)] as const,
  );
  return deviance(Point.at(posterior.graph, { ...Object.fromEntries(means), ...categories }), data);
}

/** @param key `[item][label]`: the probabilities. */
export function describeItems(
  { data, specification }: Pick<AnyModel, 'data' | 'specification'>,
  key: readonly (readonly number[])[],
  difficulty: readonly Estimate[],
): ItemResult[] {
  const { known } = constraintsOf(specification);
  return key.map((probabilities, item) => ({
    ...describeItem(data, item, probabilities),
    choices: data.choices ? choicesOf(data, item) : null,
    known: known[item] !== undefined,
    difficulty: difficulty.at(item) ?? null,
    pValue: null,
    flags: [],
  }));
}

export function describeRespondent(
  data: Responses,
  respondent: number,
  ability: Estimate,
  bias: Estimate | null,
): RespondentResult {
  return {
    id: data.respondents[respondent],
    responses: lineLength(data.byRespondent, respondent),
    ability,
    bias,
    biasByLabel: null,
    guessRate: null,
    pValue: null,
    hitRate: null,
    falseAlarmRate: null,
    agreement: null,
    discriminationPValue: null,
    flags: [],
    culture: null,
    cultureProbabilities: null,
  };
}

/** Eq. 24. */
export function describeFit(devianceAtEstimate: number, meanDeviance: Figure): FitResult['fit'] {
  const penalty = meanDeviance === null ? null : meanDeviance - devianceAtEstimate;
  return {
    devianceAtEstimate,
    meanDeviance,
    penalty,
    dic: penalty === null ? null : devianceAtEstimate + 2 * penalty,
    pValue: null,
    logEvidence: null,
  };
}
