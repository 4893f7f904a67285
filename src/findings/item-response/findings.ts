/** What an item response model adds to the estimates of any method. */
import { counted, quoteSome } from '../../data/phrases.js';
import { forEachInLine, labelCount, levelsOf, type Responses } from '../../data/responses.js';
import type { Warning } from '../../platform/errors.js';
import type { Evidence } from '../assemble.js';
import type { ItemResponseResult } from './result.js';

/** Within this many standard deviations of 0, some draws of a discrimination come too near it to divide by. */
const NEAR_ZERO = 3;

export function addItemResponseFindings(
  result: ItemResponseResult,
  { model: { data }, run }: Evidence,
): void {
  result.groups = data.groups ? [...data.groups.names] : null;
  result.test = null;
  result.items.forEach((item, index) => {
    item.fit = null;
    for (const steps of [item.thresholds, item.intercepts])
      steps?.splice(levelsOf(data, index).length - 1);
  });
  const constant = result.items.filter(
    ({ responses }, item) =>
      responses > 1 &&
      data.labels.some((_, label) => labelCount(data.byItem, item, label) === responses),
  );
  const { lowest, highest } = addSumScores(result, data);
  const bound = 'The responses bound such an ability on one side only.';
  result.warnings.push(
    ...naming(
      'constant-item',
      constant,
      'item',
      'had the same score from everyone',
      'Such an item tells nobody apart, and its estimates say only which way they point.',
    ),
    ...naming('perfect-score', highest, 'respondent', 'had a perfect score', bound),
    ...naming('zero-score', lowest, 'respondent', 'had the lowest possible score', bound),
    ...(run ? takeMedians(result) : []),
  );
}

export function naming(
  code: string,
  units: readonly { readonly id: string }[],
  noun: string,
  finding: string,
  meaning: string,
): Warning[] {
  if (units.length === 0) return [];
  const ids = quoteSome(units.map(({ id }) => id));
  return [{ code, message: `${counted(units.length, noun)} ${finding}: ${ids}. ${meaning}` }];
}

function addSumScores(
  { respondents }: ItemResponseResult,
  data: Responses,
): Record<'lowest' | 'highest', ItemResponseResult['respondents']> {
  const { labels, choices, byRespondent } = data;
  const levels = data.items.map((_, item) => levelsOf(data, item));
  const highest = respondents.filter((respondent, line) => {
    let [sum, top] = [0, 0];
    if (choices)
      forEachInLine(byRespondent, line, (item, label) => {
        sum += levels[item].indexOf(label);
        top += levels[item].length - 1;
      });
    else {
      for (let label = 1; label < labels.length; label++)
        sum += label * labelCount(byRespondent, line, label);
      top = respondent.responses * (labels.length - 1);
    }
    respondent.sumScore = sum;
    respondent.lz = null;
    return top > 0 && sum === top;
  });
  return {
    highest,
    lowest: respondents.filter(({ responses, sumScore }) => responses > 0 && sumScore === 0),
  };
}

function takeMedians({ items }: ItemResponseResult): Warning[] {
  const flat = items.filter(
    ({ discrimination: slope }) => slope && Math.abs(slope.mean) < NEAR_ZERO * (slope.sd ?? 0),
  );
  for (const { difficulty, thresholds = [] } of flat)
    for (const estimate of [difficulty, ...thresholds])
      if (estimate)
        Object.assign(estimate, { mean: estimate.median ?? estimate.mean, sd: null, mcse: null });
  return naming(
    'discrimination-near-zero',
    flat,
    'item',
    'may have a discrimination of 0',
    'A difficulty or threshold then has no mean, so its median is given.',
  );
}
