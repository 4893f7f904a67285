/** Writes each respondent's p-values, rates and flags into a fit's result. */
import { agreementOf, choiceHabitOf } from '../checks/predictive/agreement.js';
import {
  falseAlarmRate,
  habitOf,
  hitRate,
  keyTable,
} from '../checks/predictive/respondent-rates.js';
import type { CheckFindings } from '../checks/predictive/run-checks.js';
import { YES, type Responses } from '../data/responses.js';
import { figure } from './estimates.js';
import type { FitResult } from './result.js';

const ONE_CULTURE = [1];

export function judgeRespondents(
  result: FitResult,
  data: Responses,
  findings: CheckFindings,
): void {
  const { respondents } = result;
  const copiers = new Set(findings.search.copying.flatMap(({ first, second }) => [first, second]));
  // As `[culture][label][item]`.
  const keys = (result.cultures ?? [result]).map(({ items }) =>
    data.labels.map((label) => Float64Array.from(items, (item) => item.probabilities[label])),
  );

  respondents.forEach((respondent, index) => {
    if (respondent.responses === 0) return;
    const memberships = respondent.cultureProbabilities ?? ONE_CULTURE;
    const keyOf = (item: number, label: number): number => {
      let probability = 0;
      for (let culture = 0; culture < keys.length; culture++)
        probability += memberships[culture] * keys[culture][label][item];
      return probability;
    };
    const judged = [findings.ignorance[index], respondents.length] as const;

    let habit, isRated;
    if (data.multipleChoice) {
      const agreement = agreementOf(data, index, keyOf);
      const { answers, right, byChance } = agreement;
      isRated = answers > 0;
      if (isRated) respondent.agreement = { rate: right / answers, chance: byChance / answers };
      habit = choiceHabitOf(agreement, ...judged);
    } else {
      const table = keyTable(data.byRespondent, index, (item) => keyOf(item, YES));
      respondent.hitRate = figure(hitRate(table));
      respondent.falseAlarmRate = figure(falseAlarmRate(table));
      isRated = respondent.hitRate !== null && respondent.falseAlarmRate !== null;
      habit = habitOf(table, ...judged);
    }

    respondent.pValue = findings.respondentPValues[index];
    if (isRated) respondent.discriminationPValue = findings.discriminationPValues[index];
    if (habit !== null) respondent.flags.push(habit);
    if (copiers.has(index)) respondent.flags.push('copying');
  });
}
