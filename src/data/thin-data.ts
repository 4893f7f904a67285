import type { Warning } from '../platform/errors.js';
import { counted, quote, quoteSome } from './phrases.js';
import { labelCount, lineLength, type Responses } from './responses.js';

/** Adds a warning for each way in which the data can't say much. */
export function warnOfThinData(responses: Responses): Responses {
  const { respondents, items, labels, byRespondent, byItem } = responses;
  const warnings: Warning[] = [...responses.warnings];
  const sides = [
    ['respondent', respondents, byRespondent, 'there is no agreement to measure'],
    ['item', items, byItem, 'abilities and biases rest mostly on their priors'],
  ] as const;

  for (const [noun, ids, lines, consequence] of sides) {
    const empty = ids.filter((_, line) => lineLength(lines, line) === 0);
    if (empty.length > 0)
      warnings.push({
        code: `empty-${noun}s`,
        message: `${counted(empty.length, noun)} with no responses, kept at the prior: ${quoteSome(empty)}.`,
      });
    if (ids.length - empty.length === 1)
      warnings.push({
        code: `one-${noun}`,
        message: `Only one ${noun} has responses, so ${consequence}.`,
      });
    const isScattered = respondents.length > 1 && items.length > 1 && ids.length - empty.length > 1;
    if (isScattered && ids.every((_, line) => lineLength(lines, line) <= 1))
      warnings.push({
        code: `one-response-per-${noun}`,
        message:
          `No ${noun} has more than one response, so the data say little. Check that the right ` +
          'columns were read (--columns, --layout or --transpose).',
      });
  }

  const used = labels.filter((_label, label) =>
    items.some((_item, item) => labelCount(byItem, item, label) > 0),
  );
  if (used.length === 1)
    warnings.push({
      code: 'unanimous',
      message: `Every response is ${quote(used[0])}, so the data cannot tell knowledge from bias.`,
    });
  return { ...responses, warnings };
}
