/** What the General Condorcet Model adds to a result: centring, cultures and populations. */
import { intervalOf } from '../../checks/predictive/comparison.js';
import { createResponses, listResponses, type Responses } from '../../data/responses.js';
import { drawCount, gatherScalar } from '../../models/draws.js';
import type { GcmModel } from '../../models/gcm/model.js';
import { cultureCount, variableNamed, type Model } from '../../models/model.js';
import { priorWarnings } from '../../options/model.js';
import type { Run } from '../../sampling/run.js';
import { likeliest } from '../answer-key.js';
import type { Evidence } from '../assemble.js';
import { steadyingWarnings } from '../constant-key.js';
import { describeItems } from '../findings.js';
import type { Differences, Estimate, FitResult, ItemResult } from '../result.js';
import { samplerWarnings } from '../sampler-warnings.js';
import { centre } from './centring.js';
import { cultureWarnings, unansweredInGroups } from './culture-warnings.js';
import { ofYesOrByLabel, populationOf } from './names.js';

/** These run the sampler, which cuts off the priors' far tails. The others take a prior whole. */
const SAMPLING_METHODS = ['mcmc', 'smc'];

export function addGcmFindings(result: FitResult, evidence: Evidence): void {
  const { model, run } = evidence;
  const { parameters, respondents, items, warnings } = result;
  const { multipleChoice } = result.data;
  [result.baseRate, result.baseRateByLabel] = ofYesOrByLabel<Estimate>(
    multipleChoice,
    parameters.baseRate,
  );
  for (const respondent of respondents)
    [respondent.bias, respondent.biasByLabel] = ofYesOrByLabel<Estimate>(
      multipleChoice,
      respondent.bias,
    );
  if (parameters.abilityScale) result.population = populationOf(multipleChoice, parameters);
  if (cultureCount(model) > 1) addCultures(result, evidence);
  else centreOn(items, respondents);

  if (SAMPLING_METHODS.includes(result.method))
    warnings.push(...priorWarnings((model as GcmModel).specification));
  warnings.push(
    ...steadyingWarnings(model),
    ...samplerWarnings(model),
    ...cultureWarnings(result, !run?.assessment.problem),
    ...unansweredInGroups(model.data, result),
  );
}

function centreOn(items: FitResult['items'], respondents: FitResult['respondents']): void {
  centre(
    respondents.map(({ ability }) => ability),
    items.flatMap(({ difficulty }) => difficulty ?? []),
  );
}

function addCultures(result: FitResult, { model, estimates, run }: Evidence): void {
  const { data } = model;
  const { respondents, items: shared, parameters } = result;
  const cultures = [...Array(cultureCount(model)).keys()];
  respondents.forEach((respondent, index) => {
    const group = data.groups?.ofRespondent[index];
    const memberships =
      (respondent.culture as number[] | null) ?? cultures.map((each) => Number(each === group));
    respondent.cultureProbabilities = memberships;
    respondent.culture = likeliest(memberships) + 1;
  });
  result.cultures = cultures.map((culture) => {
    const isMember = (index: number): boolean => respondents[index].culture === culture + 1;
    const members = respondents.filter((_, index) => isMember(index));
    const own = describeItems(responsesOf(data, isMember), estimates.probabilities, culture);
    const items = (own as ItemResult[]).map((item, index) => ({
      ...item,
      known: shared[index].known,
      difficulty: (shared[index].difficulty as Estimate[] | null)?.[culture] ?? null,
    }));
    centreOn(items, members);
    const size = respondents.reduce(
      (sum, each) => sum + (each.cultureProbabilities?.[culture] ?? 0),
      0,
    );
    return {
      group: data.groups?.names[culture] ?? null,
      share: size / respondents.length,
      shareEstimate: (parameters.share as Estimate[] | null)?.[culture] ?? null,
      respondents: members.length,
      meanAbility: (parameters.meanAbility as Estimate[])[culture],
      items,
    };
  });
  result.items = result.cultures[0].items;
  result.differences = run ? describeDifferences(model, run, estimates.probabilities) : null;
}

/** As if nobody else had answered. */
function responsesOf(data: Responses, isMember: (respondent: number) => boolean): Responses {
  const all = listResponses(data.byItem);
  const kept = (values: ArrayLike<number>): Uint32Array =>
    Uint32Array.from(values).filter((_, index) => isMember(all.respondent[index]));
  const list = { respondent: kept(all.respondent), item: kept(all.item), label: kept(all.label) };
  return { ...data, ...createResponses(data, list) };
}

function describeDifferences(
  model: Model,
  { sample, assessment }: Run,
  probabilities: Float64Array,
): Differences {
  const keysDiffer = variableNamed(model.probabilities, 'keysDiffer').offset;
  const { offset, size } = variableNamed(model.reals, 'meanAbility');
  const means = assessment.summaries.mean.subarray(offset, offset + size);
  const draws = Array.from(means, (_, culture) => {
    const values = new Float64Array(sample.chains * drawCount(sample.blocks));
    gatherScalar(sample.blocks, 'reals', offset + culture, values);
    return values;
  });
  const meanAbility: Differences['meanAbility'] = [];
  for (let first = 0; first < size; first++) {
    for (let second = first + 1; second < size; second++) {
      const { lower, upper } = intervalOf(draws[first].map((own, at) => own - draws[second][at]));
      const mean = means[first] - means[second];
      meanAbility.push({ first: first + 1, second: second + 1, mean, lower, upper });
    }
  }
  return {
    items: model.data.items.map((id, item) => ({
      id,
      probability: probabilities[keysDiffer + item],
    })),
    meanAbility,
  };
}
