/** Who belongs to which culture, and how the cultures differ. */
import { intervalOf } from '../checks/predictive/comparison.js';
import { createResponses, listResponses, type Responses } from '../data/responses.js';
import { likeliest } from '../math/vectors.js';
import { drawCount, gatherScalar } from '../models/draws.js';
import { cultureCount, variableNamed, type Model } from '../models/model.js';
import type { Run } from '../sampling/run.js';
import type { Evidence } from './assemble.js';
import type { Differences, Estimate, ItemResult, ModelItem, ModelResult } from './result.js';

/** @param itemsOf The items as a culture has them, given the responses of its likeliest members. */
export function addCultures(
  result: ModelResult,
  { model, estimates, run }: Evidence,
  itemsOf: (culture: number, own: Responses) => ModelItem[],
): void {
  const { data } = model;
  const { respondents, parameters } = result;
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
    const size = respondents.reduce(
      (sum, each) => sum + (each.cultureProbabilities?.[culture] ?? 0),
      0,
    );
    return {
      group: data.groups?.names[culture] ?? null,
      share: size / respondents.length,
      shareEstimate: (parameters.share as Estimate[] | null)?.[culture] ?? null,
      respondents: respondents.filter((_, index) => isMember(index)).length,
      meanAbility: (parameters.meanAbility as Estimate[])[culture],
      items: itemsOf(culture, responsesOf(data, isMember)) as ItemResult[],
    };
  });
  result.items = result.cultures[0].items;
  result.differences = run ? describeDifferences(model, run, estimates.probabilities) : null;
}

/** As if nobody else had answered. */
function responsesOf(data: Responses, isMember: (respondent: number) => boolean): Responses {
  const all = listResponses(data.byItem);
  const kept = (values: ArrayLike<number>): Float64Array =>
    Float64Array.from(values).filter((_, index) => isMember(all.respondent[index]));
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
