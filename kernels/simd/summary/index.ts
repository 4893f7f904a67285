/**
 * The summaries of one scalar at a time, as R's posterior package defines them.
 *
 * Vehtari, Gelman, Simpson, Carpenter & Bürkner (2021). Rank-normalization, folding, and
 * localization: an improved R-hat for assessing convergence of MCMC. Bayesian Analysis 16(2).
 *
 * Margossian, Hoffman, Sountsov, Riou-Durand, Vehtari & Gelman (2025). Nested R-hat: assessing the
 * convergence of Markov chain Monte Carlo when running many short chains. Bayesian Analysis.
 */
import { Autocovariance } from './autocovariance';
import { Chains } from './chains';
import { effectiveSize } from './effective-size';
import { Indicators } from './indicators';
import { Ranks } from './ranks';
import { NestedRhat, rhat as scaleReduction } from './rhat';
import { SortedDraws } from './sorted-draws';
import { createHalves, split } from './split';
import { addressOf } from './vectors';

// What `summarize` found. The host reads them by name.
export let mean: f64;
export let sd: f64;
export let lower: f64;
export let median: f64;
export let upper: f64;
export let mcse: f64;
export let rhat: f64;
export let nestedRhat: f64;
export let essBulk: f64;
export let essTail: f64;
export let autocorrelation: f64;
export let decayLag: f64;

/** The autocorrelation under which draws count as unrelated. */
const DECAYED = 0.05;

let whole!: Chains;
let wholeLags!: Autocovariance;
let halves!: Chains;
let halfLags!: Autocovariance;
let indicators!: Indicators;
let sorted!: SortedDraws;
let ranks!: Ranks;
let nested!: NestedRhat;

/** Call once. Returns where the host is to put each scalar's draws, laid out as `Chains` has them. */
export function prepare(chains: i32, draws: i32, superchainSize: i32): usize {
  whole = new Chains(chains, draws);
  wholeLags = new Autocovariance(whole);
  halves = createHalves(whole);
  halfLags = new Autocovariance(halves);
  indicators = new Indicators(halves, halfLags);
  sorted = new SortedDraws(chains * draws);
  ranks = new Ranks(halves.count * halves.draws);
  nested = new NestedRhat(chains, superchainSize);
  return whole.values;
}

/** Where `summarize` leaves each chain's mean, and its sum of squared deviations, in float64. */
export function meansAddress(): usize {
  return addressOf(whole.means);
}
export function squaresAddress(): usize {
  return addressOf(whole.squares);
}

export function summarize(): void {
  mean = sd = lower = median = upper = mcse = NaN;
  rhat = nestedRhat = essBulk = essTail = autocorrelation = decayLag = NaN;
  whole.measure();
  split(whole, halves);
  sorted.sort(whole, halves);
  if (sorted.hasNaN()) return;
  describeWholeChains();
  if (halves.draws < 2) return;

  if (!sorted.isDegenerate()) essTail = min(tailSize(0.05), tailSize(0.95));
  sorted.keepOnly(halves);
  if (!sorted.isDegenerate()) mcse = sd / sqrt(sizeOfHalves());

  // From here on, `halves` holds normal scores in place of the draws.
  ranks.normalize(sorted);
  essBulk = sizeOfHalves();
  if (!isFinite(median)) return;
  const bulkRhat = scaleReduction(halves);
  ranks.normalizeFolded(sorted, median);
  halves.measure();
  rhat = max(bulkRhat, scaleReduction(halves));
}

function describeWholeChains(): void {
  lower = sorted.quantile(0.025);
  median = sorted.quantile(0.5);
  upper = sorted.quantile(0.975);
  mean = whole.mean();
  sd = whole.standardDeviation();
  if (!sorted.isDegenerate()) nestedRhat = nested.of(whole);
  if (whole.withinVariance() > 0) {
    wholeLags.reset();
    autocorrelation = wholeLags.at(1) / wholeLags.at(0);
    decayLag = wholeLags.firstLagUnder(DECAYED);
  }
}

function tailSize(probability: f64): f64 {
  const size = indicators.effectiveSize(sorted.quantile(probability));
  if (indicators.usesFloats) split(whole, halves);
  return size;
}

/** The effective size of whatever `halves` holds now. */
function sizeOfHalves(): f64 {
  halves.measure();
  halfLags.reset();
  return effectiveSize(halves, halfLags);
}
