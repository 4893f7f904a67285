/**
 * With one answer for every item, the model only describes who says Yes to what. That can fit
 * better than any real key, and a learned base rate can run away to it.
 */
import { counted } from '../data/phrases.js';
import type { Responses } from '../data/responses.js';
import type { AnyModel } from '../engines/engine.js';
import { cultureCount } from '../models/model.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { steadyBaseRate } from './advice.js';
import { likeliest, majorityLabel } from './answer-key.js';

/** A key is near-constant with at most this share of other answers than its usual one ... */
const RARE_SHARE = 0.1;
/** ... and suspect if the majority gives those this many times as often ... */
const MAJORITY_FACTOR = 4;
/** ... and to at least this share of the items, and five. */
const MIXED_SHARE = 0.2;
const FEWEST_DISSENTING_ITEMS = 5;

/** It is warned of if this share of the chains have one. */
const CHAIN_SHARE = 0.25;

/** Each chain is tried alone: an all-Yes and an all-No key would average to a mixed one. */
export function constantKeyWarnings(model: AnyModel, { assessment }: Run): Warning[] {
  if (model.specification.fixedBaseRate !== null) return [];
  const { chains, means } = assessment.events;
  const majorities = countMajorities(model.data);
  let constant = 0;
  for (let chain = 0; chain < chains; chain++) {
    const keys = countKeys(model, (index) => means[index * chains + chain]);
    constant += Number(isSuspect(keys, majorities, model.data.items.length));
  }
  if (constant < CHAIN_SHARE * chains) return [];
  return [warningOf(`In ${constant} of ${counted(chains, 'chain')} the key`, model, majorities)];
}

/** For a method that gives one key. */
export function constantEstimateWarnings(
  model: AnyModel,
  probabilitiesYes: Float64Array,
): Warning[] {
  if (model.specification.fixedBaseRate !== null) return [];
  const keys = countKeys(model, (item) => probabilitiesYes[item]);
  const majorities = countMajorities(model.data);
  return isSuspect(keys, majorities, model.data.items.length)
    ? [warningOf('The key', model, majorities)]
    : [];
}

function warningOf(subject: string, model: AnyModel, majorities: readonly number[]): Warning {
  const votes = model.data.labels
    .map((name, label) => ({ name, items: majorities[label] }))
    .reverse()
    .sort((first, second) => (majorities.length > 2 ? second.items - first.items : 0))
    .map(({ name, items }) => `"${name}" on ${counted(items, 'item')}`);
  const message =
    `${subject} has one answer for nearly every item, though the majority says ${votes[0]} and ${votes[1]}. ` +
    `Such a key can fit well without being the consensus. Fit again with ${steadyBaseRate(model)}.`;
  return { code: 'constant-key', message };
}

/**
 * By label, the items whose key it is. They are expected counts, since a key that leans one way on
 * unsure items has not run away; and means over the cultures, which share the base rate.
 */
function countKeys(model: AnyModel, probabilityAt: (index: number) => number): number[] {
  const { items, labels, multipleChoice } = model.data;
  const cultures = cultureCount(model);
  // The rows are as `keyProbabilities` reads them.
  const rows = multipleChoice ? labels.length : 1;
  const counts = new Array<number>(rows).fill(0);
  for (let row = 0; row < cultures * rows; row++) {
    let sum = 0;
    for (let item = 0; item < items.length; item++) sum += probabilityAt(row * items.length + item);
    counts[row % rows] += sum / cultures;
  }
  return multipleChoice ? counts : [items.length - counts[0], counts[0]];
}

/** By label, the items on which it is the commonest response. */
function countMajorities(data: Responses): number[] {
  const labels = data.items.map((_, item) => majorityLabel(data, item));
  return data.labels.map((_, label) => labels.filter((majority) => majority === label).length);
}

/** Whether a key with these counts, by label, is near-constant where the responses are mixed. */
export function isSuspect(
  keys: readonly number[],
  majorities: readonly number[],
  items: number,
): boolean {
  const usual = likeliest(keys);
  const rareCount = items - keys[usual];
  const dissent = majorities.reduce((sum, count) => sum + count) - majorities[usual];
  const needed = Math.max(
    FEWEST_DISSENTING_ITEMS,
    MIXED_SHARE * items,
    MAJORITY_FACTOR * rareCount,
  );
  return rareCount <= RARE_SHARE * items && dissent >= needed;
}
