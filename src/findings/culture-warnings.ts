/** Signs that there are fewer cultures than were asked for, or too little from a group. */
import { counted, quote, quoteSome } from '../data/phrases.js';
import { forEachInLine, type Responses } from '../data/responses.js';
import type { Warning } from '../platform/errors.js';
import type { Culture, ItemResult, ModelResult } from './result.js';

/** Two respondents who disagree cannot outvote each other. */
const FEWEST_MEMBERS = 3;

/** Two keys differ on an item if they do with this probability. */
const CLEAR_DIFFERENCE = 0.9;

export function cultureWarnings(
  { cultures }: ModelResult,
  isConverged: boolean,
  doDiffer = doKeysDiffer,
): Warning[] {
  if (cultures === null) return [];
  return cultures[0].group === null
    ? surplusCultures(cultures, isConverged, doDiffer)
    : smallGroups(cultures);
}

/** Such an item still shows a key for the group, and a probability that the keys differ. */
export function unansweredInGroups(
  { groups, byItem, labels }: Responses,
  { items }: ModelResult,
): Warning[] {
  if (groups === undefined) return [];
  const gaps = groups.names.map((): string[] => []);
  for (const [item, { id, known }] of items.entries()) {
    const answering = new Set<number>();
    forEachInLine(byItem, item, (respondent, response) => {
      if (response < Math.max(1, labels.length)) answering.add(groups.ofRespondent[respondent]);
    });
    if (known || answering.size === 0) continue;
    for (const [group, ids] of gaps.entries()) if (!answering.has(group)) ids.push(id);
  }
  const lacking = [...gaps.keys()].filter((group) => gaps[group].length > 0);
  if (lacking.length === 0) return [];
  const [first, ...others] = lacking;
  const message =
    `Nobody in the group ${quote(groups.names[first])} answered ${counted(gaps[first].length, 'item')}: ${quoteSome(gaps[first])}. ` +
    (others.length > 0
      ? `So it is with some items in ${counted(others.length, 'other group')}. `
      : '') +
    "There a group's key rests on no response, which says nothing of whether it differs from the others'.";
  return [{ code: 'unanswered-in-group', message }];
}

function smallGroups(cultures: readonly Culture[]): Warning[] {
  const small = cultures.filter(({ respondents }) => respondents < FEWEST_MEMBERS);
  if (small.length === 0) return [];
  const message =
    `${counted(small.length, 'group')} with fewer than ${FEWEST_MEMBERS} respondents: ${quoteSome(small.map(({ group }) => String(group)))}. ` +
    "So few cannot show a consensus, and such a group's key and mean ability rest mostly on the priors. Join it to another, or leave it out with --where.";
  return [{ code: 'small-group', message }];
}

function surplusCultures(
  cultures: readonly Culture[],
  isConverged: boolean,
  doDiffer: typeof doKeysDiffer,
): Warning[] {
  const warnings: Warning[] = [];
  const distinct: number[] = [];
  for (const [index, { respondents, items }] of cultures.entries()) {
    const subject = `Culture ${index + 1}`;
    const twin = distinct.find((other) => !doDiffer(cultures[other].items, items));
    if (respondents === 0)
      warnings.push({
        code: 'empty-culture',
        message: `${subject} is nobody's likeliest culture, so its key is little more than the prior.`,
      });
    else if (respondents < FEWEST_MEMBERS)
      warnings.push({
        code: 'tiny-culture',
        message: `${subject} has only ${counted(respondents, 'member')}, too few to show a consensus: it may only hold odd responses.`,
      });
    // Chains that disagree average to vague keys, which would look alike.
    else if (twin !== undefined && isConverged)
      warnings.push({
        code: 'same-keys',
        message: `${subject} and culture ${twin + 1} do not clearly differ on any item, so they may be one.`,
      });
    else distinct.push(index);
  }
  const advice = ` Try --cultures ${Math.max(1, distinct.length)}, or let "condorcet compare --cultures" choose.`;
  return warnings.map(({ code, message }) => ({ code, message: message + advice }));
}

function doKeysDiffer(first: readonly ItemResult[], second: readonly ItemResult[]): boolean {
  return first.some(({ probabilities }, item) => {
    const agreement = Object.entries(probabilities).reduce(
      (sum, [label, probability]) => sum + probability * second[item].probabilities[label],
      0,
    );
    return 1 - agreement >= CLEAR_DIFFERENCE;
  });
}
