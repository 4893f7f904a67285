/** Labels that are in order. */
import { InputError, type Warning } from '../platform/errors.js';
import { tooManyLabels } from './choice-labels.js';
import { offering } from './choices.js';
import type { MeaningOptions } from './options.js';
import { counted, quote, quoteSome } from './phrases.js';
import { labelCount, levelsOf, MOST_LABELS, relabel, type Responses } from './responses.js';
import { areNoAndYes, valueKey } from './values.js';
import { onCommonScale, stepsOf } from './wordings.js';

/** @throws InputError if the order is not known. */
export function inOrder(responses: Responses, told: MeaningOptions['ordinal']): Responses {
  const { labels } = responses;
  const keys = labels.map(valueKey);
  const levels = typeof told === 'object' ? told.map(String) : ownOrder(labels, keys);
  const wanted = levels.map(valueKey);
  const stray = labels.find((_, label) => !wanted.includes(keys[label]));
  if (stray !== undefined)
    throw new InputError(
      `${quote(stray)} is a response, but no level in --ordinal. List it there, or in --missing.`,
    );
  if (new Set(wanted).size < wanted.length) throw new InputError('--ordinal lists a level twice.');
  if (levels.length > MOST_LABELS) throw new InputError(tooManyLabels(levels.length));
  if (wanted.join() === keys.join()) return { ...responses, ordinal: true };
  return relabel(
    { ...responses, ordinal: true },
    levels.map((level, at) => labels[keys.indexOf(wanted[at])] ?? level),
  );
}

/** Numbers rise, and whole ones that nobody chose have their place among them. */
function ownOrder(labels: readonly string[], keys: readonly string[]): readonly string[] {
  if (labels.length < 2 || (labels.length === 2 && areNoAndYes(keys[0], keys[1]))) return labels;
  if (labels.length === 2 && areNoAndYes(keys[1], keys[0])) return labels.toReversed();
  const numbers = keys.map(Number);
  if (numbers.some(Number.isNaN)) {
    const steps = stepsOf(keys);
    if (steps)
      return [...labels.keys()].sort((a, b) => steps[a] - steps[b]).map((at) => labels[at]);
    throw new InputError(
      `The responses are ${quoteSome(labels)}, and their order is not known${strayAmong(labels, keys)}. List them with --ordinal, lowest first.`,
    );
  }
  const length = numbers[numbers.length - 1] - numbers[0] + 1;
  const isCounted =
    numbers.every(Number.isInteger) && numbers.some((each) => numbers.includes(each + 1));
  if (!isCounted || length > MOST_LABELS) return labels;
  return Array.from({ length }, (_, level) => String(numbers[0] + level));
}

function strayAmong(labels: readonly string[], keys: readonly string[]): string {
  const scale = onCommonScale(keys);
  const strays = labels.filter((_, label) => !scale.has(keys[label]));
  return strays.length > 0 && strays.length < scale.size
    ? `: the usual scale has no ${quoteSome(strays)}`
    : '';
}

/** Unless its choices are known, each item has the levels from the lowest that it received to the highest. */
export function withOwnLevels(responses: Responses): Responses {
  const { items, labels, byItem, choices } = responses;
  const isChosen = (item: number, label: number): boolean => labelCount(byItem, item, label) > 0;
  const own = items.map((_, item) => {
    const all = levelsOf(responses, item);
    const chosen = all.filter((label) => isChosen(item, label));
    if (choices || chosen.length === 0) return all;
    // A level alone takes a neighbour, so that the item has a step.
    const highest = Math.max(chosen[chosen.length - 1], 1);
    return all.slice(Math.min(chosen[0], highest - 1), highest + 1);
  });
  const name = (code: string, isNamed: (item: number) => boolean, text: string): Warning[] => {
    const named = items.filter((_, item) => isNamed(item));
    const message = `In ${counted(named.length, 'item')}, ${text}: ${quoteSome(named)}.`;
    return named.length > 0 && !responses.warnings.some((each) => each.code === code)
      ? [{ code, message }]
      : [];
  };
  return offering(responses, own, [
    ...name(
      'fewer-levels',
      (item) => !choices && own[item].length < labels.length,
      'nobody chose the lowest or the highest level, so there are fewer thresholds, unless --choices lists the levels',
    ),
    ...name(
      'unused-level',
      (item) => own[item].some((label) => !isChosen(item, label)),
      'nobody chose one of the levels, so the thresholds beside it rest on their priors',
    ),
  ]);
}

/** Each level's number: its own, if they are whole numbers in a row, or else its place from 1. */
export function levelValues({ labels }: Pick<Responses, 'labels'>): number[] {
  const first = labels.every((label, at) => Number(label) === Number(labels[0]) + at)
    ? Number(labels[0])
    : 1;
  return labels.map((_, at) => first + at);
}
