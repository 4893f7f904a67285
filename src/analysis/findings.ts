/** Turns a run into what it says about the items, the respondents and the model's fit. */
import { lineLength } from '../data/responses.js';
import { logit } from '../math/special.js';
import { constraintsOf, UNIT_PARAMETERS } from '../models/gcm/constraints.js';
import { deviance } from '../models/gcm/likelihood.js';
import type { GcmModel } from '../models/gcm/model.js';
import type { Run } from '../sampling/run.js';
import { describeItem, likelierLabel } from './answer-key.js';
import { centre } from './centring.js';
import { estimatesOf } from './estimates.js';
import type { Estimate, Figure, FitResult } from './result.js';

export type Findings = Pick<FitResult, 'items' | 'respondents' | 'baseRate' | 'cultures' | 'fit'>;

/** By any method. A parameter that the model fixes as a whole has an empty list. */
interface Estimates extends Record<'ability' | 'bias' | 'difficulty' | 'baseRate', Estimate[]> {
  readonly probabilitiesYes: Float64Array;
  readonly meanDeviance: Figure;
}

export function describeFindings(model: GcmModel, { sample, assessment }: Run): Findings {
  const { summaries } = assessment;
  const constraints = constraintsOf(model.specification);
  const [ability, bias, difficulty] = UNIT_PARAMETERS.map((name) =>
    estimatesOf(model, summaries, name, constraints[name]),
  );
  const [baseRate, deviances] = ['baseRate', 'deviance'].map((name) =>
    estimatesOf(model, summaries, name),
  );
  return findingsFrom(model, {
    ...{ ability, bias, difficulty, baseRate },
    probabilitiesYes: sample.probabilities(),
    meanDeviance: deviances[0].mean,
  });
}

export function findingsFrom(
  { data, specification }: GcmModel,
  { ability, bias, difficulty, baseRate, probabilitiesYes, meanDeviance }: Estimates,
): Findings {
  const constraints = constraintsOf(specification);
  centre(ability, difficulty);

  const logits = (ids: readonly string[], estimates: Estimate[]): Float64Array =>
    Float64Array.from(ids, (_, unit) => logit(estimates.at(unit)?.mean ?? 0.5));
  const devianceAtEstimate = deviance(data, {
    ability: logits(data.respondents, ability),
    bias: logits(data.respondents, bias),
    difficulty: logits(data.items, difficulty),
    key: probabilitiesYes.map(likelierLabel),
    baseRate: 0,
  });
  const penalty = meanDeviance === null ? null : meanDeviance - devianceAtEstimate;

  return {
    items: data.items.map((_, item) => ({
      ...describeItem(data, item, probabilitiesYes[item]),
      known: constraints.known[item] !== undefined,
      difficulty: difficulty.at(item) ?? null,
      pValue: null,
      flags: [],
    })),
    respondents: data.respondents.map((id, respondent) => ({
      id,
      responses: lineLength(data.byRespondent, respondent),
      ability: ability[respondent],
      bias: bias.at(respondent) ?? null,
      biasByLabel: null,
      guessRate: null,
      pValue: null,
      hitRate: null,
      falseAlarmRate: null,
      discriminationPValue: null,
      flags: [],
      culture: null,
      cultureProbabilities: null,
    })),
    baseRate: baseRate.at(0) ?? null,
    cultures: null,
    // Eq. 24.
    fit: {
      devianceAtEstimate,
      meanDeviance,
      penalty,
      dic: penalty === null ? null : devianceAtEstimate + 2 * penalty,
      pValue: null,
      logEvidence: null,
    },
  };
}
