/** How the key grew surer as the particle filter took in respondents. */
import { counted, grouped } from '../../data/phrases.js';
import type { Filter } from '../../estimators/estimator.js';
import { SETTLED } from '../answer-key.js';
import type { ModelResult } from '../result.js';
import type { Finding } from './finding.js';
import { sentences } from './phrases.js';

/** With this share of the answers settled, the rest are too few to call for more respondents. */
const NEARLY_ALL = 0.95;
/** Hardly an answer settles until three can outvote one, so fewer say nothing of later gains. */
const FEWEST_FOR_TREND = 4;

export function enoughFindings({ filter, data }: ModelResult): Finding[] {
  if (filter === null || filter.steps.length === 0) return [];
  const held = countHeld(filter.steps);
  const explanation = sentences(
    `An answer is settled when its probability is ${SETTLED} or more.`,
    'The way there depends on the order of the respondents, but the end does not.',
    held > 0 && `Up to respondent ${grouped(held)}, the base rate was held at 0.5.`,
  );
  const [answer, detail] = verdict(filter.steps, data.items);
  return [{ question: 'Have I asked enough people?', answer, detail, explanation }];
}

function verdict(steps: Filter['steps'], items: number): [answer: string, detail: string] {
  const { settledItems, certainty } = steps[steps.length - 1];
  if (settledItems === items) return ['Yes.', 'Every answer is settled.'];
  const wrong = Math.round(items * (1 - certainty));
  const state =
    `${grouped(settledItems)} of ${counted(items, 'answer')} are settled, and the model expects ` +
    `${wrong === 0 ? 'less than one' : `about ${grouped(wrong)}`} of the ${grouped(items)} to be wrong.`;
  if (settledItems >= NEARLY_ALL * items) return ['Yes, for nearly every item.', state];
  return ['Not yet.', `${state} ${outlook(steps)}`];
}

/**
 * Letting the base rate go can itself settle or unsettle answers. So the gain is taken over the last
 * quarter of the respondents, cut or moved back so that it does not span that step.
 */
function outlook(steps: Filter['steps']): string {
  const held = countHeld(steps);
  // The respondent with whom it was let go, counting from 1.
  const release = held > 0 ? held + 1 : 0;
  const to = release === steps.length ? release - 1 : steps.length;
  if (to < steps.length && to < FEWEST_FOR_TREND)
    return 'These are too few respondents to show what more would add.';
  const from = Math.max(to - Math.ceil(steps.length / 4), release < to ? release : 0);

  const gained = steps[to - 1].settledItems - (from > 0 ? steps[from - 1].settledItems : 0);
  const who =
    to - from === 1
      ? `Respondent ${grouped(to)}`
      : `Respondents ${grouped(from + 1)} to ${grouped(to)}`;
  return gained > 0
    ? `${who} settled ${grouped(gained)} more, so asking others is likely to help.`
    : `${who} settled no more, so it may take many more people, or abler ones.`;
}

/** How many respondents were taken in with the base rate held. */
function countHeld(steps: Filter['steps']): number {
  return steps.findLastIndex((step) => step.baseRateHeld) + 1;
}
