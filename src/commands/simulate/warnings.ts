import { counted, quoteSome } from '../../data/phrases.js';
import type { Warning } from '../../platform/errors.js';
import { memberCounts, type Truth } from './draw-truth.js';
import type { Tally } from './parameters.js';

/** What the model has and the responses lack, so that a fit cannot find it. */
export function absenceWarnings(truth: Truth, tally: Tally): Warning[] {
  const { questionnaire } = truth;
  const warnings = (['respondent', 'item'] as const).flatMap((noun) => {
    const { length } = tally[`${noun}s`].filter((responses) => responses === 0);
    const message =
      `${counted(length, noun)} drew no responses, and so cannot appear in a long file. ` +
      'A higher --density makes that rarer.';
    return length === 0 ? [] : [{ code: `empty-${noun}s`, message }];
  });

  const empty = memberCounts(truth).filter((members) => members === 0).length;
  if (empty > 0)
    warnings.push({
      code: 'empty-culture',
      message: `${counted(empty, 'culture')} drew no members. More --respondents make that rarer.`,
    });

  // Yes/no data has both labels even if it is unanimous.
  const { labels, dontKnow } = questionnaire;
  const unused = labels
    .concat(dontKnow ?? [])
    .filter(
      (_, kind) =>
        tally.kinds[kind] === 0 && (questionnaire.multipleChoice || kind === labels.length),
    );
  if (unused.length > 0)
    warnings.push({
      code: 'unused-responses',
      message: `Nobody gave ${quoteSome(unused)}, so a fit of the file will not know of it. More responses make that rarer.`,
    });
  return warnings;
}
