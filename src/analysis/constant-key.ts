/**
 * With one answer for every item, the model only describes who says Yes to what. That can fit
 * better than any real key, and a learned base rate can run away to it.
 */
import { counted } from '../data/phrases.js';
import { NO, YES, type Responses } from '../data/responses.js';
import type { GcmModel } from '../models/gcm/model.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { majorityLabel } from './answer-key.js';

/** A key is near-constant with at most this share of its rarer answer ... */
const RARE_SHARE = 0.1;
/** ... and suspect if the majority gives that answer this many times as often ... */
const MAJORITY_FACTOR = 4;
/** ... and to at least this share of the items, and five. */
const MIXED_SHARE = 0.2;
const FEWEST_DISSENTING_ITEMS = 5;

/** It is warned of if this share of the chains have one. */
const CHAIN_SHARE = 0.25;

/** Each chain is tried alone: an all-Yes and an all-No key would average to a mixed one. */
export function constantKeyWarnings(
  { data, specification }: GcmModel,
  { assessment }: Run,
): Warning[] {
  if (specification.fixedBaseRate !== null) return [];
  const { chains, means } = assessment.events;
  const yesKeys = new Float64Array(chains);
  // Expected counts, since a key that leans one way on unsure items has not run away.
  for (let slot = 0; slot < means.length; slot++) yesKeys[slot % chains] += means[slot];
  const majorities = countMajorities(data);
  const constant = yesKeys.filter((yes) => isSuspect(yes, majorities, data.items.length)).length;
  if (constant < CHAIN_SHARE * chains) return [];
  return [warningOf(`In ${constant} of ${counted(chains, 'chain')} the key`, data, majorities)];
}

/** For a method that gives one key. */
export function constantEstimateWarnings(
  { data, specification }: GcmModel,
  probabilitiesYes: Float64Array,
): Warning[] {
  if (specification.fixedBaseRate !== null) return [];
  const yesKeys = probabilitiesYes.reduce((sum, probability) => sum + probability, 0);
  const majorities = countMajorities(data);
  return isSuspect(yesKeys, majorities, data.items.length)
    ? [warningOf('The key', data, majorities)]
    : [];
}

function warningOf(subject: string, data: Responses, majorities: readonly number[]): Warning {
  const [no, yes] = [NO, YES].map(
    (label) => `"${data.labels[label]}" on ${counted(majorities[label], 'item')}`,
  );
  const message =
    `${subject} has one answer for nearly every item, though the majority says ${yes} and ${no}. ` +
    'Such a key can fit well without being the consensus. Fit again with --base-rate 0.5.';
  return { code: 'constant-key', message };
}

/** By label, the items on which it is the commonest response. */
function countMajorities(data: Responses): number[] {
  const labels = data.items.map((_, item) => majorityLabel(data, item));
  return [NO, YES].map((label) => labels.filter((majority) => majority === label).length);
}

/** Whether a key with this many Yes answers is near-constant where the responses are mixed. */
export function isSuspect(yesKeys: number, majorities: readonly number[], items: number): boolean {
  const [rare, rareCount] = 2 * yesKeys > items ? [NO, items - yesKeys] : [YES, yesKeys];
  const needed = Math.max(
    FEWEST_DISSENTING_ITEMS,
    MIXED_SHARE * items,
    MAJORITY_FACTOR * rareCount,
  );
  return rareCount <= RARE_SHARE * items && majorities[rare] >= needed;
}
