/** One scalar's draws, in panels that stay legible with thousands of chains. */
import { sumOf } from '../../math/vectors.js';
import type { Layer, Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { evenlySpaced } from './distribution.js';

export interface Series {
  readonly name: string;
  readonly chains: number;
  /** `[draw][chain]`. */
  readonly values: Float32Array;
  /** For each draw, the sweeps since warm-up. They are evenly spaced. */
  readonly sweeps: readonly number[];
}

const MOST_TRACED_DRAWS = 120;
const RANK_BINS = 10;
const MOST_LAGS = 30;
/** Enough to estimate an autocorrelation to two digits. */
const MOST_CORRELATED_VALUES = 200_000;

/** Bands hold the middle 50% and 95% of the chains, and `picked` ones are drawn over them. */
export function tracePanel(
  { name, chains, values, sweeps }: Series,
  picked: readonly { readonly chain: number; readonly colour: string }[],
): Panel {
  const draws = evenlySpaced([...sweeps.keys()], MOST_TRACED_DRAWS);
  const sorted = draws.map((draw) => values.slice(draw * chains, (draw + 1) * chains).sort());
  const band = (tail: number, colour: string): Layer => {
    const skipped = Math.round(tail * (chains - 1));
    const points = draws.map(
      (draw, index) =>
        [sweeps[draw], sorted[index][skipped], sorted[index][chains - 1 - skipped]] as const,
    );
    return { mark: 'band', colour, points };
  };
  const lines = picked.map(({ chain, colour }): Layer => {
    const points = draws.map((draw): Point => [sweeps[draw], values[draw * chains + chain]]);
    return { mark: 'line', colour, width: 0.8, points };
  });
  return {
    title: name,
    x: { label: 'Sweeps after warm-up', domain: [0, sweeps[sweeps.length - 1]], ticks: 'whole' },
    y: {},
    height: 120,
    layers: [band(0.025, COLOURS.wash), band(0.25, COLOURS.tint), ...lines],
  };
}

/** A rank plot (Vehtari et al. 2021) with a line for each group of `groupSize` adjacent chains. */
export function rankPanel({ name, chains, values }: Series, groupSize: number): Panel {
  const sorted = values.toSorted();
  const edges = Array.from(
    { length: RANK_BINS - 1 },
    (_, bin) => sorted[Math.floor(((bin + 1) * sorted.length) / RANK_BINS)],
  );
  const counts = Array.from({ length: Math.ceil(chains / groupSize) }, () =>
    new Array<number>(RANK_BINS).fill(0),
  );
  for (const [index, value] of values.entries()) {
    const group = Math.floor((index % chains) / groupSize);
    counts[group][edges.findLastIndex((edge) => edge <= value) + 1]++;
  }

  const even = 100 / RANK_BINS;
  const shares = counts.map((own) => own.map((count) => (100 * count) / sumOf(own)));
  const departure = (own: number[]): number => sumOf(own.map((share) => (share - even) ** 2));
  const lines = shares
    .sort((first, second) => departure(first) - departure(second))
    .map((own, index): Layer => {
      const points = own.map((share, bin): Point => [(bin + 0.5) * even, share]);
      return index === shares.length - 1
        ? { mark: 'line', colour: COLOURS.accent, points }
        : { mark: 'line', colour: COLOURS.tint, width: 1, points };
    });
  return {
    title: name,
    x: { label: 'Rank among all draws, %', domain: [0, 100] },
    y: { label: 'Draws, %', domain: [0, Math.max(2 * even, 1.05 * Math.max(...shares.flat()))] },
    height: 100,
    layers: [...lines, { mark: 'rule', axis: 'y', at: even, colour: COLOURS.ink }],
  };
}

/** Against the lag in sweeps. Autocovariances are within chains, and averaged over them. */
export function autocorrelations({ chains, values, sweeps }: Series): Point[] {
  const draws = sweeps.length;
  const covariances = new Array<number>(Math.min(MOST_LAGS, draws >> 1) + 1).fill(0);
  const stride = Math.ceil(values.length / MOST_CORRELATED_VALUES);
  for (let chain = 0; chain < chains; chain += stride) {
    const own = sweeps.map((_, draw) => values[draw * chains + chain]);
    const mean = sumOf(own) / draws;
    for (const lag of covariances.keys()) {
      for (let draw = lag; draw < draws; draw++)
        covariances[lag] += (own[draw] - mean) * (own[draw - lag] - mean);
    }
  }
  // Chains that never move are as alike at any lag.
  return covariances.map((covariance, lag) => [
    sweeps[lag] - sweeps[0],
    covariances[0] > 0 ? covariance / covariances[0] : 1,
  ]);
}
