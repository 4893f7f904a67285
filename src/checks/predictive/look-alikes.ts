/**
 * A second look at a pair that seems to copy. Where the model is wrong, able examinees or one camp share
 * its "mistakes" with many others. So a match is no rarer than it is among the pair's look-alikes.
 */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { sumOf } from '../../math/vectors.js';
import { forEachAnsweredOnce, responseIndex } from './cells.js';
import { copyingEvidence, copyingWeights } from './copying.js';

/** Enough that a third or fourth copier cannot clear the first two. */
const LOOK_ALIKES = 6;

interface Match {
  readonly item: number;
  readonly label: number;
  /** Of the response, for each of the two. */
  readonly probabilities: number[];
}

/** @param probabilities Of each response, in the order of `byItem`. */
export function evidenceBeyondLookAlikes(
  data: Responses,
  probabilities: Float32Array,
  pair: readonly number[],
  differences: number,
): number {
  const given = new Map<number, number>();
  const matches: Match[] = [];
  forEachAnsweredOnce(data.byRespondent, pair[0], (item, label) => given.set(item, label));
  forEachAnsweredOnce(data.byRespondent, pair[1], (item, label) => {
    if (given.get(item) !== label) return;
    const own = pair.map((row) => probabilities[responseIndex(data.byItem, row, item, label)]);
    matches.push({ item, label, probabilities: own });
  });

  const lookAlikes = findLookAlikes(data, matches, pair);
  const raised = matches.flatMap(({ item, label, probabilities: own }) => {
    let [answers, alike] = [0, 0];
    forEachInLine(data.byItem, item, (row, other) => {
      if (!lookAlikes.has(row)) return;
      answers++;
      alike += Number(other === label);
    });
    // The model's own probability counts as one more of them.
    return own.map((chance) => Math.max(chance, (alike + chance) / (answers + 1)));
  });
  const { whole, half } = copyingWeights(Float32Array.from(raised));
  return copyingEvidence(sumOf(whole), sumOf(half), differences);
}

/** Those who best repeat the pair's matches. One who repeats them all may be a copier too, and is no witness. */
function findLookAlikes(
  { byItem, respondents }: Responses,
  matches: readonly Match[],
  pair: readonly number[],
): Set<number> {
  const likeness = new Float64Array(respondents.length);
  const differs = new Uint8Array(respondents.length);
  for (const { item, label, probabilities } of matches) {
    const surprise = -Math.log(Math.max(...probabilities));
    forEachInLine(byItem, item, (row, other) => {
      likeness[row] += other === label ? surprise : -Math.LN2;
      if (other !== label) differs[row] = 1;
    });
  }
  const witnesses = [...likeness.keys()].filter((row) => differs[row] && !pair.includes(row));
  return new Set(
    witnesses.sort((first, second) => likeness[second] - likeness[first]).slice(0, LOOK_ALIKES),
  );
}
