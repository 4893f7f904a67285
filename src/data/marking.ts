/** Raw choices, marked right or wrong against a test's key. */
import { InputError, type Warning } from '../platform/errors.js';
import { displayName } from '../platform/files.js';
import { loadAnswers, NO_ANSWER, type AnswerSource } from './answers.js';
import type { Purpose, ReadOptions } from './options.js';
import { counted, quoteSome } from './phrases.js';
import { createResponses, listResponses, type Responses } from './responses.js';

const MARKS = ['0', '1'];

/** These are about guessing among the choices, which marks do not show. */
const OF_CHOICES = /^(choices-may-differ|dont-know-as-label|one-choice)$/;

/** @throws InputError if the key does not match the items, or their choices. */
export async function markAgainst(
  raw: Responses,
  source: AnswerSource,
  { items: selected, where, signal }: ReadOptions,
  { areFurther = false }: Purpose,
): Promise<Responses> {
  const name = typeof source === 'string' ? displayName(source) : 'key';
  const warnings: Warning[] = raw.warnings.filter(({ code }) => !OF_CHOICES.test(code));
  const key = await loadAnswers(source, name, raw, {
    signal,
    onWarning: (warning) => warnings.push(warning),
    ofOtherItems: areFurther || selected || where ? 'pass' : 'refuse',
    // A few further responses need not show every choice.
    unseenLabel: areFurther ? raw.labels.length : undefined,
  });
  const lacking = raw.items.filter((_, item) => key[item] === NO_ANSWER);
  if (lacking.length > 0)
    throw new InputError(
      `${name} has no answer for ${counted(lacking.length, 'item')}: ${quoteSome(lacking)}. ` +
        'Give --key an answer for every item, or choose the items with --items.',
    );

  const list = listResponses(raw.byItem);
  const marks = new Uint8Array(raw.count);
  for (let at = 0; at < marks.length; at++)
    marks[at] = Number(list.label[at] === key[list.item[at]]);
  const names = { respondents: raw.respondents, items: raw.items, labels: MARKS };
  return {
    ...raw,
    ...createResponses(names, { ...list, label: marks }, warnings),
    multipleChoice: undefined,
    choices: undefined,
    marking: { key, labels: raw.labels, byItem: raw.byItem },
    source: raw.source && {
      ...raw.source,
      values: MARKS.map(() => []),
      yes: MARKS[1],
      key: typeof source === 'string' ? name : 'the key',
    },
  };
}
