/** Groups who agree more among themselves than with anyone else: average linkage on Cohen's kappa. */
import { withOnly } from '../../data/part.js';
import { lineLength, type Responses } from '../../data/responses.js';
import { Screen } from '../screen/screen.js';
import type { Group } from './tree.js';

/** Fewer responses than this cannot show a family decisively. */
const FEWEST_RESPONSES = 15;

/** The busiest respondents are searched, so that the work grows no faster than the responses. */
const MOST = { respondents: 1000, meetingsPerResponse: 200 };

/** Two who each repeat an answer half the time agree this much. Looser groups are no near-copies. */
const LEAST_KAPPA = 0.25;

/** In standard errors: how much closer a group must be than its nearest outsider. */
const LEAST_GAP = 1.5;

/** Those that stand out most come first. One may lie within another. */
export function findCandidates(data: Responses): Group[] {
  const searched = chooseSearched(data);
  const screen = new Screen(withOnly(data, 'respondents', searched));
  const { kernel } = screen;
  const linkage = kernel.linkageOf(screen.table);
  for (const row of searched.keys()) kernel.tallyAgreement(linkage, row);
  const closed = screen.numbers(kernel.linkClusters(linkage, LEAST_KAPPA));

  const clusters = searched.map((respondent) => [respondent]);
  const found: { members: Group; gap: number }[] = [];
  for (let at = 0; at < closed.length; at += 3) {
    const [members, gap, into] = [clusters[closed[at]], closed[at + 1], closed[at + 2]];
    if (members.length > 1 && gap > LEAST_GAP && members.length < data.respondents.length - 1)
      found.push({ members, gap });
    if (into !== closed[at]) clusters[into] = clusters[into].concat(members);
  }
  return found
    .sort((left, right) => right.gap - left.gap)
    .map(({ members }) => members.toSorted((first, second) => first - second));
}

function chooseSearched({ byRespondent, byItem, count }: Responses): number[] {
  const { starts, others, labels } = byRespondent;
  const lengthOf = (respondent: number): number => lineLength(byRespondent, respondent);
  const present = new Uint32Array(byItem.count);
  let meetings = 0;
  return Array.from({ length: byRespondent.count }, (_, respondent) => respondent)
    .filter((respondent) => lengthOf(respondent) >= FEWEST_RESPONSES)
    .sort((first, second) => lengthOf(second) - lengthOf(first))
    .slice(0, MOST.respondents)
    .filter((respondent) => {
      for (let at = starts[respondent * labels]; at < starts[(respondent + 1) * labels]; at++)
        meetings += present[others[at]]++;
      return meetings <= MOST.meetingsPerResponse * count;
    });
}
