/** Warns of a key that has run away to one answer: see estimators/constant-key.ts. */
import { counted } from '../data/phrases.js';
import { majorityLabel } from '../data/responses.js';
import { suspicionOf } from '../estimators/constant-key.js';
import { cultureCount, type Model, type Specification } from '../models/model.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { steadyBaseRate } from './advice.js';
import { isGcm } from '../models/gcm/model.js';

/** It is warned of if this share of the chains have one. */
const CHAIN_SHARE = 0.25;

const IN_DOUBT: Warning = {
  code: 'base-rate-in-doubt',
  message:
    'One answer seems to be rare, but a hard task or a lean that respondents share would look much the same. ' +
    'If it really is rare, fit again with --base-rate-prior 1,1.',
};

/** Each chain is tried alone: an all-Yes and an all-No key would average to a mixed one. */
export function constantKeyWarnings(model: Model, { assessment }: Run): Warning[] {
  if (!isGcm(model) || model.specification.fixedBaseRate !== null) return [];
  const { chains, means } = assessment.events;
  const hasRunAway = judgeOf(model);
  let constant = 0;
  for (let chain = 0; chain < chains; chain++)
    constant += Number(hasRunAway((index) => means[index * chains + chain]));
  if (constant < CHAIN_SHARE * chains) return [];
  return [warningOf(`In ${constant} of ${counted(chains, 'chain')} the key`, model)];
}

/** For a method that gives one key. */
export function constantEstimateWarnings(model: Model, probabilitiesYes: Float64Array): Warning[] {
  if (!isGcm(model) || model.specification.fixedBaseRate !== null) return [];
  return judgeOf(model)((item) => probabilitiesYes[item]) ? [warningOf('The key', model)] : [];
}

function judgeOf(model: Model): (probabilityAt: (index: number) => number) => boolean {
  const isSuspect = suspicionOf(model.data);
  return (probabilityAt) =>
    isSuspect(
      countKeys(model, probabilityAt),
      countKeys(model, (index) => Number(probabilityAt(index) > 0.5)),
    );
}

export function steadyingWarnings({ isSteadied, isDoubted }: Specification): Warning[] {
  if (isDoubted) return [IN_DOUBT];
  if (!isSteadied) return [];
  const message =
    'Under uniform priors, the base rate ran towards one answer for every item, as it does when a task is hard or respondents share a lean. ' +
    'So the priors were fitted to the responses, and hold it nearer to even. If one answer really is rare, fit again with --base-rate-prior 1,1.';
  return [{ code: 'priors-fitted', message }];
}

function warningOf(subject: string, model: Model): Warning {
  const { data } = model;
  const majorities = data.items.map((_, item) => majorityLabel(data, item));
  const votes = data.labels
    .map((name, label) => ({ name, items: majorities.filter((own) => own === label).length }))
    .reverse()
    .sort((first, second) => (data.labels.length > 2 ? second.items - first.items : 0))
    .map(({ name, items }) => `"${name}" on ${counted(items, 'item')}`);
  const message =
    `${subject} has one answer for nearly every item, though the majority says ${votes[0]} and ${votes[1]}. ` +
    `Such a key can fit well without being the consensus. Fit again with ${steadyBaseRate(model)}.`;
  return { code: 'constant-key', message };
}

/** By label, the expected items whose key it is: a mean over the cultures, which share the base rate. */
function countKeys(model: Model, probabilityAt: (index: number) => number): number[] {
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
