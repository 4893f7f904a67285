/** One pass over the pairs of respondents who share items: who shares the most, and who copies whom. */
import {
  createResponses,
  forEachInLine,
  lineLength,
  type Responses,
} from '../../data/responses.js';
import { busiestRespondents } from './busiest.js';
import { forEachAnsweredOnce, responseIndex } from './cells.js';
import {
  barRise,
  copyingEvidence,
  copyingWeights,
  isCopying,
  type CopyingWeights,
} from './copying.js';
import { evidenceBeyondLookAlikes } from './look-alikes.js';
import { FEWEST_RESPONSES, type CheckPlan } from './plan.js';

export interface Pair {
  /** `first < second`. */
  readonly first: number;
  readonly second: number;
  readonly shared: number;
  readonly matches: number;
  /** The log Bayes factor for copying. */
  readonly evidence: number;
}

export interface PairSearch {
  /** How many respondents were searched, and how many of their pairs share enough items. */
  readonly respondents: number;
  readonly pairs: number;
  /** Those that share the most items, most first; among equals, neighbours in the file. */
  readonly closest: Pair[];
  /** Each copier with their likeliest partner, strongest evidence first. */
  readonly copying: Pair[];
}

/** The search holds a few numbers for each respondent, and sorts them all. */
const MOST_SEARCHED = 50_000;

/** @param probabilities Of each response, in the order of `byItem`. */
export function searchPairs(
  data: Responses,
  probabilities: Float32Array,
  plan: CheckPlan,
): PairSearch {
  const searched = chooseSearched(data, plan.meetings);
  const part = select(data, searched);
  const partProbabilities = new Float32Array(part.count);
  let response = 0;
  for (let item = 0; item < part.byItem.count; item++) {
    forEachInLine(part.byItem, item, (row, label) => {
      const origin = responseIndex(data.byItem, searched[row], item, label);
      partProbabilities[response++] = probabilities[origin];
    });
  }

  let pairs = 0;
  let bar = 0;
  let closest: Pair[] = [];
  let cutoff: Pair | undefined;
  const likeliest = new Map<number, Pair>();
  forEachPair(part, copyingWeights(partProbabilities), searched, (pair) => {
    pairs++;
    bar += barRise(pair.shared);
    if (cutoff === undefined || byCloseness(pair, cutoff) < 0) closest.push(pair);
    if (closest.length === 2 * plan.pairs) {
      closest = closest.sort(byCloseness).slice(0, plan.pairs);
      cutoff = closest.at(-1);
    }
    if (pair.evidence <= 0) return;
    for (const respondent of [pair.first, pair.second]) {
      if (pair.evidence > (likeliest.get(respondent)?.evidence ?? 0))
        likeliest.set(respondent, pair);
    }
  });

  const rowOf = new Map(searched.map((respondent, row) => [respondent, row]));
  const secondLook = ({ first, second, shared, matches }: Pair): number => {
    const rows = [first, second].map((respondent) => rowOf.get(respondent) as number);
    return evidenceBeyondLookAlikes(part, partProbabilities, rows, shared - matches);
  };
  return {
    respondents: searched.length,
    pairs,
    closest: closest.sort(byCloseness).slice(0, plan.pairs),
    copying: [...new Set(likeliest.values())]
      .filter((pair) => isCopying(pair.evidence, bar) && isCopying(secondLook(pair), bar))
      .sort((left, right) => right.evidence - left.evidence),
  };
}

function byCloseness(left: Pair, right: Pair): number {
  return (
    right.shared - left.shared ||
    left.second - left.first - (right.second - right.first) ||
    left.first - right.first
  );
}

/** The busiest respondents, as many as meet each other at most `most` times, in the file's order. */
function chooseSearched({ byRespondent, byItem }: Responses, most: number): number[] {
  const present = new Uint32Array(byItem.count);
  const searched: number[] = [];
  let meetings = 0;
  for (const respondent of busiestRespondents(byRespondent, FEWEST_RESPONSES, MOST_SEARCHED)) {
    forEachInLine(byRespondent, respondent, (item) => (meetings += present[item]++));
    if (meetings > most) break;
    searched.push(respondent);
  }
  return searched.sort((first, second) => first - second);
}

function select(data: Responses, respondents: readonly number[]): Responses {
  const count = respondents.reduce((sum, row) => sum + lineLength(data.byRespondent, row), 0);
  const list = {
    respondent: new Uint32Array(count),
    item: new Uint32Array(count),
    label: new Uint8Array(count),
  };
  let index = 0;
  respondents.forEach((respondent, row) => {
    forEachAnsweredOnce(data.byRespondent, respondent, (item, label) => {
      list.respondent[index] = row;
      list.item[index] = item;
      list.label[index++] = label;
    });
  });
  const ids = respondents.map((respondent) => data.respondents[respondent]);
  return createResponses(
    { ...data, respondents: ids },
    { ...list, label: list.label.subarray(0, index) },
  );
}

/** Visits the pairs that share enough items, at a cost that grows with their meetings. */
function forEachPair(
  { byRespondent, byItem }: Responses,
  { whole, half }: CopyingWeights,
  respondentOf: readonly number[],
  visit: (pair: Pair) => void,
): void {
  const { starts, others, labels: kinds } = byItem;
  const rows = byRespondent.count;
  const shared = new Uint32Array(rows);
  const matches = new Uint32Array(rows);
  const wholeSums = new Float64Array(rows);
  const halfSums = new Float64Array(rows);
  const met: number[] = [];
  // Columns are sorted, so these mark where each one's later rows begin.
  const next = starts.slice();

  const meetLaterRows = (item: number, label: number): void => {
    const group = kinds * item + label;
    const own = next[group]++;
    for (let response = own + 1; response < starts[group + 1]; response++) {
      const row = others[response];
      if (shared[row]++ === 0) met.push(row);
      matches[row]++;
      wholeSums[row] += whole[own] + whole[response];
      halfSums[row] += half[own] + half[response];
    }
    for (let other = kinds * item; other < kinds * (item + 1); other++) {
      if (other === group) continue;
      for (let response = next[other]; response < starts[other + 1]; response++)
        if (shared[others[response]]++ === 0) met.push(others[response]);
    }
  };

  for (let first = 0; first < rows; first++) {
    forEachInLine(byRespondent, first, meetLaterRows);
    for (const second of met) {
      if (shared[second] >= FEWEST_RESPONSES) {
        const differences = shared[second] - matches[second];
        visit({
          first: respondentOf[first],
          second: respondentOf[second],
          shared: shared[second],
          matches: matches[second],
          evidence: copyingEvidence(wholeSums[second], halfSums[second], differences),
        });
      }
      shared[second] = matches[second] = wholeSums[second] = halfSums[second] = 0;
    }
    met.length = 0;
  }
}
