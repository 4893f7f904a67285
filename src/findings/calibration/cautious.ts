/**
 * A cautious key: one step of Dawid & Skene (1979) from the votes, with each item left out of its own
 * evidence. It is not iterated, since iterating is what lets respondents who err together take over.
 */
import type { Responses } from '../../data/responses.js';

/** A respondent's confusions are shrunk to everyone's, as if by this many items of each label. */
const SHRINKAGE = 5;

/** A product of chances stays above this, so that few take a logarithm. */
const LEAST_PRODUCT = 1e-200;

export interface Votes {
  /** `[item][label]`: the log-likelihood of the item's responses. */
  readonly evidence: Float64Array;
  /** By label: how common a key it is, in logarithms and up to a constant. */
  readonly logRates: readonly number[];
}

/** @param known By item: its label, if that was given. */
export function weighVotes(
  data: Responses,
  isMember: Uint8Array,
  known: ReadonlyMap<number, number>,
): Votes {
  const { starts, others, labels: kinds, count: items } = data.byItem;
  const labels = data.labels.length;
  const shares = voteShares(data, isMember, known);
  const [counts, totals] = confusionCounts(data, isMember, shares);
  const evidence = new Float64Array(shares.length);
  const rates = new Array<number>(labels).fill(1);
  for (let item = 0, own = 0; item < items; item++) {
    for (let label = 0; label < labels; label++, own++) {
      const share = shares[own];
      let product = 1;
      for (let kind = 0, group = item * kinds; kind < kinds; kind++, group++) {
        for (let at = starts[group]; at < starts[group + 1]; at++) {
          const row = others[at] * labels + label;
          if (isMember[others[at]])
            product *= (counts[row * kinds + kind] - share) / (totals[row] - share);
          if (product > LEAST_PRODUCT) continue;
          evidence[own] += Math.log(product);
          product = 1;
        }
      }
      evidence[own] += Math.log(product);
      rates[label] += share;
    }
  }
  return { evidence, logRates: rates.map(Math.log) };
}

/** `[respondent][label][kind]`, shrunk to the members' together; and their totals over the kinds. */
function confusionCounts(
  { byItem, respondents, labels: { length: labels } }: Responses,
  isMember: Uint8Array,
  shares: Float64Array,
): [Float64Array, Float64Array] {
  const { starts, others, labels: kinds } = byItem;
  const counts = new Float64Array(respondents.length * labels * kinds);
  const totals = new Float64Array(respondents.length * labels).fill(SHRINKAGE);
  const pooled = new Float64Array(labels * kinds).fill(1);
  for (let group = 0; group < starts.length - 1; group++) {
    const [first, kind] = [Math.floor(group / kinds) * labels, group % kinds];
    for (let at = starts[group]; at < starts[group + 1]; at++) {
      for (
        let label = 0, row = others[at] * labels;
        isMember[others[at]] && label < labels;
        label++, row++
      ) {
        counts[row * kinds + kind] += shares[first + label];
        totals[row] += shares[first + label];
        pooled[label * kinds + kind] += shares[first + label];
      }
    }
  }
  shareOut(pooled, kinds);
  for (let at = 0; at < counts.length; at++) counts[at] += SHRINKAGE * pooled[at % pooled.length];
  return [counts, totals];
}

/** `[item][label]`. The votes are squared, which leans towards the majority. */
function voteShares(
  { byItem, labels: { length: labels } }: Responses,
  isMember: Uint8Array,
  known: ReadonlyMap<number, number>,
): Float64Array {
  const { starts, others, labels: kinds, count: items } = byItem;
  const squares = new Float64Array(items * labels);
  for (let item = 0; item < items; item++) {
    for (let label = 0, group = item * kinds; label < labels; label++, group++) {
      let votes = 0;
      for (let at = starts[group]; at < starts[group + 1]; at++) votes += isMember[others[at]];
      squares[item * labels + label] = votes * votes;
    }
  }
  for (const [item, label] of known)
    squares.fill(0, item * labels, (item + 1) * labels)[item * labels + label] = 1;
  return shareOut(squares, labels);
}

/** Divides each row by its total, in place. */
function shareOut(table: Float64Array, width: number): Float64Array {
  for (let first = 0; first < table.length; first += width) {
    let total = 0;
    for (let at = first; at < first + width; at++) total += table[at];
    for (let at = first; at < first + width; at++) table[at] /= total || 1;
  }
  return table;
}
