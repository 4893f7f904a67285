/**
 * A cautious key: one step of Dawid & Skene (1979) from the votes, with each item left out of its own
 * evidence. It is not iterated, since iterating is what lets respondents who err together take over.
 */
import { forEachInLine, type Responses } from '../../data/responses.js';

/** A respondent's confusions are shrunk to everyone's, as if by this many items of each label. */
const SHRINKAGE = 5;

export interface Votes {
  /** `[item][label]`: the log-likelihood of the item's responses. */
  readonly evidence: Float64Array;
  /** By label: how common a key it is, in logarithms and up to a constant. */
  readonly logRates: readonly number[];
}

/** @param known By item: its label, if that was given. */
export function weighVotes(
  data: Responses,
  members: readonly number[],
  known: ReadonlyMap<number, number>,
): Votes {
  const { byRespondent } = data;
  const [labels, kinds] = [data.labels.length, byRespondent.labels];
  const shares = voteShares(data, members, known);
  /** Adds to a table of `[label][kind]`. */
  const tally = (respondent: number, counts: Float64Array): void => {
    forEachInLine(byRespondent, respondent, (item, kind) => {
      for (let label = 0; label < labels; label++)
        counts[label * kinds + kind] += shares[item * labels + label];
    });
  };

  const pooled = new Float64Array(labels * kinds).fill(1);
  for (const respondent of members) tally(respondent, pooled);
  const pooledTotals = rowTotals(pooled, kinds);
  const prior = pooled.map(
    (count, at) => (SHRINKAGE * count) / pooledTotals[Math.floor(at / kinds)],
  );

  const evidence = new Float64Array(shares.length);
  const counts = new Float64Array(prior.length);
  for (const respondent of members) {
    counts.set(prior);
    tally(respondent, counts);
    const totals = rowTotals(counts, kinds);
    forEachInLine(byRespondent, respondent, (item, kind) => {
      for (let label = 0, at = item * labels; label < labels; label++, at++)
        evidence[at] += Math.log(
          (counts[label * kinds + kind] - shares[at]) / (totals[label] - shares[at]),
        );
    });
  }

  const rates = new Array<number>(labels).fill(1);
  shares.forEach((share, at) => (rates[at % labels] += share));
  return { evidence, logRates: rates.map(Math.log) };
}

/** `[item][label]`. The votes are squared, which leans towards the majority. */
function voteShares(
  { items, labels: { length: labels }, byRespondent }: Responses,
  members: readonly number[],
  known: ReadonlyMap<number, number>,
): Float64Array {
  const votes = new Float64Array(items.length * labels);
  for (const respondent of members) {
    forEachInLine(byRespondent, respondent, (item, kind) => {
      if (kind < labels) votes[item * labels + kind]++;
    });
  }
  for (const [item, label] of known)
    votes.fill(0, item * labels, (item + 1) * labels)[item * labels + label] = 1;
  const squares = votes.map((count) => count * count);
  const totals = rowTotals(squares, labels);
  return squares.map((square, at) => square && square / totals[Math.floor(at / labels)]);
}

function rowTotals(table: Float64Array, width: number): Float64Array {
  const totals = new Float64Array(table.length / width);
  table.forEach((value, at) => (totals[Math.floor(at / width)] += value));
  return totals;
}
