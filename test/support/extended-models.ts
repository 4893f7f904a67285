import { createResponses } from '../../src/data/responses.js';
import { drawCategory, randomStream } from '../../src/math/random.js';
import { createExtendedModel } from '../../src/models/extended/model.js';
import { findPivot } from '../../src/models/extended/pivot.js';
import { NO_CONSTRAINTS } from '../../src/models/gcm/constraints.js';
import { responseProbability } from '../../bench/oracle/extended-likelihood.js';
import { drawFromPrior } from '../../bench/oracle/extended-prior.js';
import { range } from './chains.js';
import { specificationOf } from './models.js';

export function extendedSpecification({ name = 'gcm3', priors, constraints, ...rest } = {}) {
  return {
    ...specificationOf(name, priors),
    cultures: 1,
    multipleChoice: false,
    hierarchical: false,
    constraints: { ...NO_CONSTRAINTS, ...constraints },
    ...rest,
  };
}

/** Responses drawn from the model. `menus` are sets of choices, which the items take in turn. */
export function simulatedExtendedModel(
  {
    respondents,
    items,
    labels = 2,
    dontKnow = false,
    menus,
    grouped = false,
    density = 1,
    ...options
  },
  seed = 'data',
) {
  const specification = extendedSpecification({ multipleChoice: labels > 2, ...options });
  const { cultures } = specification;
  const ids = (length) => range(length).map(String);
  const questionnaire = {
    respondents: ids(respondents),
    items: ids(items),
    labels: ids(labels),
    dontKnow: dontKnow ? '?' : undefined,
    choices: menus && Uint32Array.from(range(items), (item) => menus[item % menus.length]),
    groups: grouped
      ? {
          names: ids(cultures),
          ofRespondent: Uint8Array.from(range(respondents), (row) => row % cultures),
        }
      : undefined,
  };

  const random = randomStream(seed, 'simulation');
  const { state } = drawFromPrior(random, questionnaire, specification);
  const list = { respondent: [], item: [], label: [] };
  for (const respondent of range(respondents)) {
    for (const item of range(items)) {
      if (respondent + item > 0 && random() > density) continue;
      const culture = state.culture[respondent];
      const cell = { respondent, item, culture, key: state.key[culture * items + item] };
      const chances = range(labels + Number(dontKnow)).map((label) =>
        responseProbability(questionnaire, state, cell, label),
      );
      list.respondent.push(respondent);
      list.item.push(item);
      list.label.push(drawCategory(random, chances));
    }
  }
  const data = { ...createResponses(questionnaire, list), ...questionnaire };
  return createExtendedModel(data, specification, findPivot(data, specification, seed));
}
