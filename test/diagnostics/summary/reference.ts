/** The summaries straight from their definitions, in float64, with no thought for speed. */

import type { Chains } from './support.js';

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const ascending = (chains: Chains): number[] => [...Float64Array.from(chains.flat()).sort()];
const mapDraws = (chains: Chains, change: (value: number) => number): Chains =>
  chains.map((chain) => chain.map(change));

function mean(values: number[]): number {
  const rough = sum(values) / values.length;
  if (!Number.isFinite(rough)) return rough;
  return rough + sum(values.map((value) => value - rough)) / values.length;
}

function variance(values: number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

function quantile(sorted: number[], probability: number): number {
  const position = 1 + (sorted.length - 1) * probability;
  const below = sorted[Math.floor(position) - 1];
  const above = sorted[Math.ceil(position) - 1];
  const weight = position % 1;
  return below === above ? below : (1 - weight) * below + weight * above;
}

function isDegenerate(chains: Chains): boolean {
  const values = chains.flat();
  const range = values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  return !Number.isFinite(range) || range < Number.EPSILON;
}

const normalQuantiles = new Map<number, number>();

/** Newton's method on the Taylor series of Φ. */
function normalQuantile(probability: number): number {
  let root = normalQuantiles.get(probability);
  if (root !== undefined) return root;
  root = 0;
  for (let step = 1; Math.abs(step) > 1e-7; root += step) {
    let series = 0;
    for (let term = root, odd = 3; series + term !== series; odd += 2) {
      series += term;
      term *= (root * root) / odd;
    }
    step = (probability - 0.5) * Math.sqrt(2 * Math.PI) * Math.exp((root * root) / 2) - series;
  }
  normalQuantiles.set(probability, root);
  return root;
}

function rankNormalize(chains: Chains): Chains {
  const sorted = ascending(chains);
  const ranks = new Map<number, number>();
  sorted.forEach((value, index) => ranks.set(value, (ranks.get(value) ?? index + 0.5) + 0.5));
  return mapDraws(chains, (value) =>
    Number.isNaN(value)
      ? NaN
      : normalQuantile(((ranks.get(value) ?? NaN) - 3 / 8) / (sorted.length + 1 / 4)),
  );
}

function split(chains: Chains): Chains {
  const half = Math.floor(chains[0].length / 2);
  if (half === 0) return chains;
  const firsts = chains.map((chain) => chain.slice(0, half));
  const lasts = chains.map((chain) => chain.slice(-half));
  // With halves of one draw, posterior 1.6 takes all the first halves for one chain.
  return half === 1 ? [firsts.flat(), lasts.flat()] : [...firsts, ...lasts];
}

/** Averaged over chains, as a function of the lag. */
function autocovariance(chains: Chains): (lag: number) => number {
  const centred = chains.map((chain) => {
    const centre = mean(chain);
    return chain.map((value) => value - centre);
  });
  return (lag) => {
    let total = 0;
    for (const chain of centred) {
      for (let draw = lag; draw < chain.length; draw++) total += chain[draw] * chain[draw - lag];
    }
    return total / (chains.length * chains[0].length);
  };
}

function rhat(chains: Chains): number {
  if (isDegenerate(chains)) return NaN;
  const draws = chains[0].length;
  return Math.sqrt(variance(chains.map(mean)) / mean(chains.map(variance)) + (draws - 1) / draws);
}

function nestedRhat(chains: Chains, size: number): number {
  if (isDegenerate(chains)) return NaN;
  const superchains = Array.from({ length: chains.length / size }, (_, index) =>
    chains.slice(index * size, (index + 1) * size),
  );
  const within = superchains.map(
    (members) =>
      (size > 1 ? variance(members.map(mean)) : 0) +
      (chains[0].length > 1 ? mean(members.map(variance)) : 0),
  );
  return Math.sqrt(1 + variance(superchains.map((members) => mean(members.flat()))) / mean(within));
}

function effectiveSize(chains: Chains): number {
  const draws = chains[0].length;
  if (draws < 3 || isDegenerate(chains)) return NaN;
  const covariance = autocovariance(chains);
  const within = (covariance(0) * draws) / (draws - 1);
  const pooled = covariance(0) + variance(chains.map(mean));
  const correlation = (lag: number): number =>
    lag === 0 ? 1 : 1 - (within - covariance(lag)) / pooled;
  const pair = (lag: number): number => correlation(lag) + correlation(lag + 1);

  const pairs: number[] = [];
  let lag = 0;
  for (; lag < draws - 5 && pair(lag) > 0; lag += 2) {
    pairs.push(Math.min(pair(lag), pairs.at(-1) ?? Infinity));
  }
  const last = pair(lag) >= 0 ? correlation(lag) : Math.max(correlation(lag), 0);
  const time = lag === 0 ? 2 : -1 + 2 * sum(pairs) + last;
  const total = chains.length * draws;
  return total / Math.max(time, 1 / Math.log10(total));
}

export function referenceSummary(chains: Chains, superchainSize: number): Record<string, number> {
  const sorted = ascending(chains);
  const median = quantile(sorted, 0.5);
  const sd = Math.sqrt(variance(sorted));
  const scores = rankNormalize(split(chains));
  const foldedScores = rankNormalize(split(mapDraws(chains, (value) => Math.abs(value - median))));
  const tailSize = (probability: number): number => {
    const threshold = quantile(sorted, probability);
    return effectiveSize(split(mapDraws(chains, (value) => Number(value <= threshold))));
  };
  const covariance = autocovariance(chains);
  const moves = covariance(0) > 0;
  const decayLag = moves
    ? chains[0].findIndex((_, lag) => covariance(lag) < 0.05 * covariance(0))
    : -1;
  return {
    mean: mean(sorted),
    sd,
    lower: quantile(sorted, 0.025),
    median,
    upper: quantile(sorted, 0.975),
    mcse: sd / Math.sqrt(effectiveSize(split(chains))),
    rhat: Math.max(rhat(scores), rhat(foldedScores)),
    nestedRhat: nestedRhat(chains, superchainSize),
    essBulk: effectiveSize(scores),
    essTail: isDegenerate(chains) ? NaN : Math.min(tailSize(0.05), tailSize(0.95)),
    autocorrelation: moves ? covariance(1) / covariance(0) : NaN,
    decayLag: decayLag < 0 ? NaN : decayLag,
  };
}
