/** Writes each respondent's p-values, rates and flags into a fit's result. */
import { agreementOf, choiceHabitOf } from '../../checks/predictive/agreement.js';
import {
  falseAlarmRate,
  habitOf,
  hitRate,
  keyTable,
  type Habit,
} from '../../checks/predictive/respondent-rates.js';
import type { CheckFindings } from '../../checks/predictive/run-checks.js';
import { YES, type Responses } from '../../data/responses.js';
import { figure } from '../estimates.js';
import { rated } from '../ratings/result.js';
import { hasKey, type ModelResult, type RespondentResult } from '../result.js';

const ONE_CULTURE = [1];

/** It leaves `at-chance` to the rates alone. */
const SURELY_IGNORANT = 1;

/** A respondent's responses beside a key. */
interface Rating {
  readonly rates: Partial<Pick<RespondentResult, 'hitRate' | 'falseAlarmRate' | 'agreement'>>;
  readonly isRated: boolean;
  readonly judge: (ignorance: number, tests: number) => Habit | null;
}

export function judgeRespondents(
  result: ModelResult,
  data: Responses,
  findings: CheckFindings,
): void {
  const { respondents } = result;
  const copiers = new Set(findings.search.copying.flatMap(({ first, second }) => [first, second]));
  // As `[culture][label][item]`.
  const keys = (hasKey(result) ? (result.cultures ?? [result]) : []).map(({ items }) =>
    data.labels.map((label) => Float64Array.from(items, (item) => item.probabilities[label])),
  );
  const inferred = data.groups || keys.length === 1 ? [] : keys;

  respondents.forEach((respondent, index) => {
    if (respondent.responses === 0) return;
    respondent.pValue = findings.respondentPValues[index];
    if (rated(result) && copiers.has(index)) respondent.flags.push('copying');
    if (keys.length === 0) return;
    const memberships = respondent.cultureProbabilities ?? ONE_CULTURE;
    const { rates, isRated, judge } = rateAgainst(data, index, (item, label) => {
      let probability = 0;
      for (let culture = 0; culture < keys.length; culture++)
        probability += memberships[culture] * keys[culture][label][item];
      return probability;
    });
    Object.assign(respondent, rates);

    // One who opposes a culture's key is put in another, or between them, and seems only to guess.
    const opposesSomeKey =
      inferred.length > 0 &&
      judge(SURELY_IGNORANT, respondents.length) === 'at-chance' &&
      inferred.some((key) => {
        const other = rateAgainst(data, index, (item, label) => key[label][item]);
        return other.judge(SURELY_IGNORANT, respondents.length * keys.length) === 'contrarian';
      });
    const habit = opposesSomeKey
      ? 'contrarian'
      : judge(findings.ignorance[index], respondents.length);

    if (isRated) respondent.discriminationPValue = findings.discriminationPValues[index];
    if (habit !== null) respondent.flags.push(habit);
    if (copiers.has(index)) respondent.flags.push('copying');
  });
}

/** @param keyOf The probability that a label is the key to an item. */
function rateAgainst(
  data: Responses,
  respondent: number,
  keyOf: (item: number, label: number) => number,
): Rating {
  if (data.multipleChoice) {
    const agreement = agreementOf(data, respondent, keyOf);
    const { answers, right, byChance } = agreement;
    const isRated = answers > 0;
    return {
      rates: { agreement: isRated ? { rate: right / answers, chance: byChance / answers } : null },
      isRated,
      judge: (ignorance, tests) => choiceHabitOf(agreement, ignorance, tests),
    };
  }
  const table = keyTable(data.byRespondent, respondent, (item) => keyOf(item, YES));
  const rates = { hitRate: figure(hitRate(table)), falseAlarmRate: figure(falseAlarmRate(table)) };
  return {
    rates,
    isRated: rates.hitRate !== null && rates.falseAlarmRate !== null,
    judge: (ignorance, tests) => habitOf(table, ignorance, tests),
  };
}
