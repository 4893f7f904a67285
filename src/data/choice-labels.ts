/** The labels of multiple-choice responses, and the response that means "don't know". */
import { InputError, type Warning } from '../platform/errors.js';
import { groupByMeaning, type Labelling, type Spelling } from './labels.js';
import { quote, quoteSome } from './phrases.js';
import { MOST_LABELS, NO, YES } from './responses.js';
import { compareValues, meansDontKnow, poleOf, valueKey } from './values.js';

const DECORATION = /<\/?\w+>|&nbsp;|[\s*_"'`()]|[.,;:!]{1,9}$/g;

/** Each different value is a label. Words for Yes are not merged: `t` and `y` may both be choices. */
export function listLabels(spellings: readonly Spelling[]): Labelling {
  const values = groupByMeaning(spellings, (first, second) => first === second);
  if (values.length > MOST_LABELS) {
    const [{ text, place, hint }] = values[values.length - 1];
    throw new InputError(
      `${tooManyLabels(values.length)} The rarest is ${quote(text)} (${place}).${hint}`,
    );
  }
  const ordered = inLabelOrder(values, ([{ key }]) => key);
  const labels = ordered.map(([{ text }]) => text);
  return { labels, spellings: ordered, warnings: [] };
}

export function tooManyLabels(count: number | string): string {
  return (
    `There are ${count} labels, and --multiple-choice takes up to ${MOST_LABELS}. ` +
    'If each item words its own choices, write them as letters or positions.'
  );
}

/** By nothing that depends on the order of the rows. A yes/no pair is No, then Yes, as elsewhere. */
export function inLabelOrder<Label>(
  labels: readonly Label[],
  keyOf: (label: Label) => string,
): Label[] {
  const poles = labels.map((label) => poleOf(keyOf(label)));
  if (labels.length === 2 && poles.includes(NO) && poles.includes(YES))
    return [NO, YES].map((pole) => labels[poles.indexOf(pole)]);
  return labels.toSorted((first, second) => compareValues(keyOf(first), keyOf(second)));
}

/** Sets the spellings of "don't know" apart, commonest first. */
export function splitDontKnow(
  spellings: readonly Spelling[],
  told: string | number | boolean | undefined,
): { answers: Spelling[]; dontKnow: Spelling[] } {
  const key = told === undefined ? null : valueKey(told);
  const answers = spellings.filter((spelling) => spelling.key !== key);
  const dontKnow = spellings.filter((spelling) => spelling.key === key);
  if (key !== null && dontKnow.length === 0)
    throw new InputError(
      `--dont-know names ${quote(String(told))}, but the responses are ` +
        `${quoteSome(answers.map(({ text }) => text))}. Spell it as they do, or drop it.`,
    );
  if (answers.length === 0)
    throw new InputError(`Every response is ${quote(String(told))}, which --dont-know names.`);
  return { answers, dontKnow: dontKnow.sort((first, second) => second.count - first.count) };
}

/** Every value is a label, so a stray full stop or some markup makes a new one. */
export function similarLabels(responses: readonly string[]): Warning[] {
  const bare = responses.map((text) => valueKey(text.replace(DECORATION, '')));
  const second = bare.findIndex((key, index) => key !== '' && bare.indexOf(key) < index);
  if (second < 0) return [];
  const twins = [responses[bare.indexOf(bare[second])], responses[second]];
  const message = `${twins.map(quote).join(' and ')} were read as two responses. If they are one, spell them alike.`;
  return [{ code: 'similar-labels', message }];
}

export function dontKnowAmong(labels: readonly string[]): Warning[] {
  const label = labels.find((text) => meansDontKnow(valueKey(text)));
  if (label === undefined) return [];
  const message =
    `${quote(label)} was read as a choice, which could be an item's answer. ` +
    `If it means that the respondent did not know, use --dont-know ${quote(label)}.`;
  return [{ code: 'dont-know-as-label', message }];
}
