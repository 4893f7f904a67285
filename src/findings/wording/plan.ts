/** What a plan says. */
import { significant } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Goal, PlanResult } from '../plan.js';
import type { Finding } from './finding.js';
import { capitalised, percentage, sentences } from './phrases.js';

const exactly = (share: number): string => `${Number((100 * share).toPrecision(6))}%`;

/** What counts as settled. It follows a share. */
export function settledText({ of, confidence, margin }: Goal): string {
  return margin === null
    ? `of the answers right, each with a probability of ${confidence} or more`
    : `of the ${of === 'truth' ? 'consensus values' : 'abilities'} known to within ±${significant(margin)}, at ${exactly(confidence)} confidence`;
}

export function planFinding({
  goal,
  needed,
  designs,
  assumptions,
  replicates,
  model,
}: PlanResult): Finding {
  const met = needed.flatMap(({ items, respondents }) =>
    designs.filter((each) => each.items === items && each.respondents === respondents),
  );
  const best = designs.reduce((most, next) =>
    next.settled.mean > most.settled.mean ? next : most,
  );
  const sizeOf = ({ respondents, items }: typeof best): string =>
    `${counted(respondents, 'respondent')} with ${counted(items, 'item')}`;
  const chances = listed(
    met.map(({ chance }) => `${Math.round(100 * chance)}%`),
    'and',
  );
  return {
    question: `What does it take to have ${exactly(goal.share)} ${settledText(goal)}?`,
    answer:
      met.length > 0 ? `${capitalised(listed(met.map(sizeOf), 'or'))}.` : 'More than was tried.',
    detail: sentences(
      met.length > 0
        ? `That is on average: ${chances} of such studies met the goal.`
        : `The best was ${percentage(best.settled.mean)}, from ${sizeOf(best)}. Try larger --respondents or --items, or a lower --share.`,
      assumptions,
    ),
    explanation: `Each size was simulated ${grouped(replicates)} times, and fitted by ${model}. The model is true of these studies, and real respondents may share their errors, so take this as the least that you need.`,
    isConcern: met.length === 0,
  };
}
