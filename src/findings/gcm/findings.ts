/** What the General Condorcet Model adds to a result: centring, cultures and populations. */
import type { GcmModel } from '../../models/gcm/model.js';
import { cultureCount } from '../../models/model.js';
import { priorWarnings } from '../../options/model.js';
import type { Evidence } from '../assemble.js';
import { cultureWarnings, unansweredInGroups } from '../culture-warnings.js';
import { addCultures } from '../cultures.js';
import { describeItems } from '../findings.js';
import type { Estimate, FitResult, ItemResult } from '../result.js';
import { samplerWarnings } from '../sampler-warnings.js';
import { centre } from './centring.js';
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
  if (cultureCount(model) > 1) addKeys(result, evidence);
  else centreOn(items, respondents);

  if (SAMPLING_METHODS.includes(result.method))
    warnings.push(...priorWarnings((model as GcmModel).specification));
  warnings.push(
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

function addKeys(result: FitResult, evidence: Evidence): void {
  const { respondents, items: shared } = result;
  addCultures(result, evidence, (culture, own) => {
    const described = describeItems(own, evidence.estimates.probabilities, culture);
    const items = (described as ItemResult[]).map((item, index) => ({
      ...item,
      known: shared[index].known,
      difficulty: (shared[index].difficulty as Estimate[] | null)?.[culture] ?? null,
    }));
    centreOn(
      items,
      respondents.filter((respondent) => respondent.culture === culture + 1),
    );
    return items;
  });
}
