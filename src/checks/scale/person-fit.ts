/** lz*: how likely a respondent's responses are, less what their ability explains (Snijders 2001; Sinharay 2016). */
import { forEachInLine } from '../../data/responses.js';
import type { ItemCurves, Scale } from './scale.js';

export interface PersonFit {
  /** About standard normal. Aberrant responses make it low. NaN where there is nothing to tell. */
  readonly lz: Float64Array;
  /** Of an lz as low, where that is under `LOW`. Otherwise 1. */
  readonly pValues: Float64Array;
}

/** Its lower tail is heavier than a normal's, so no p-value that could raise a flag lies above this. */
const LOW = -2.5;
const LEAST_VARIANCE = 0.25;
const NEWTON_STEPS = 20;

/** For a response: its centred log chance, and its slope. For its item: the variances of those, and their covariance. */
const TERMS = 5;

export function personFits({ data, nodes, items }: Scale, abilities: Float64Array): PersonFit {
  const { labels, starts, others } = data.byRespondent;
  const tables: (Float64Array | undefined)[] = [];
  const [lz, pValues] = [abilities.map(() => NaN), abilities.map(() => 1)];
  abilities.forEach((ability, respondent) => {
    // The statistic does not move with the ability, to first order, so the nearest node will do.
    const place = Math.round((ability - nodes[0]) / (nodes[1] - nodes[0]));
    const node = Math.max(0, Math.min(nodes.length - 1, place));
    const table = (tables[node] ??= tableAt(items, labels, node));
    let log = 0,
      slope = 0,
      logs = 0,
      both = 0,
      slopes = 0;
    for (let label = 0, line = respondent * labels; label < labels; label++, line++)
      for (let at = starts[line]; at < starts[line + 1]; at++) {
        const cell = (others[at] * labels + label) * TERMS;
        log += table[cell];
        slope += table[cell + 1];
        logs += table[cell + 2];
        both += table[cell + 3];
        slopes += table[cell + 4];
      }
    const weight = both / slopes;
    const variance = logs - weight * both;
    if (!(variance > LEAST_VARIANCE)) return;
    lz[respondent] = (log - weight * slope) / Math.sqrt(variance);
    if (lz[respondent] > LOW) return;
    const terms: Term[][] = [];
    forEachInLine(data.byRespondent, respondent, (item) =>
      terms.push(
        items[item].labels.map((label, level) => {
          const cell = (item * labels + label) * TERMS;
          return {
            chance: items[item].chances[level][node],
            value: table[cell] - weight * table[cell + 1],
          };
        }),
      ),
    );
    pValues[respondent] = lowerTail(terms, log - weight * slope);
  });
  return { lz, pValues };
}

function tableAt(items: readonly ItemCurves[], count: number, node: number): Float64Array {
  const table = new Float64Array(items.length * count * TERMS);
  items.forEach(({ labels, chances, logs, slopes, information }, item) => {
    const expect = (valueOf: (level: number) => number): number =>
      chances.reduce((sum, own, level) => sum + own[node] * valueOf(level), 0);
    const mean = expect((level) => logs[level][node]);
    const centred = logs.map((own) => own[node] - mean);
    const moments = [
      expect((level) => centred[level] ** 2),
      expect((level) => centred[level] * slopes[level][node]),
      information[node],
    ];
    labels.forEach((label, level) => {
      table.set([centred[level], slopes[level][node], ...moments], (item * count + label) * TERMS);
    });
  });
  return table;
}

type Term = Readonly<Record<'chance' | 'value', number>>;

/** Of a sum of independent terms with a mean of 0: Chernoff's bound, with Bahadur and Rao's (1960) factor. */
function lowerTail(terms: readonly Term[][], observed: number): number {
  let [tilt, least] = [0, 1];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let cumulant = 0,
      mean = 0,
      variance = 0;
    for (const levels of terms) {
      let total = 0,
        first = 0,
        second = 0;
      for (const { chance, value } of levels) {
        const weight = chance * Math.exp(tilt * value);
        total += weight;
        first += weight * value;
        second += weight * value * value;
      }
      cumulant += Math.log(total);
      mean += first / total;
      variance += second / total - (first / total) ** 2;
    }
    const bound = Math.exp(cumulant - tilt * observed);
    if (Math.abs(mean - observed) < 0.01 * Math.sqrt(variance))
      return bound / Math.max(1, -tilt * Math.sqrt(2 * Math.PI * variance));
    if (bound < least) least = bound;
    tilt -= Math.max(-0.5, Math.min(0.5, (mean - observed) / variance));
  }
  return least;
}
