import type { Streams } from './streams.js';

/**
 * Consecutive chains that go through a sweep together, and share each kernel call. Every array of
 * theirs ends in `[chain]`. A "slot" is one unit in one chain: `unit × chains + chain`.
 */
export interface Cohort {
  readonly chains: number;
  /** The place of its first chain in the job. */
  readonly first: number;
  /** How many chains the job has. */
  readonly jobChains: number;
  /** For each chain, the place of its superchain in the job. */
  readonly superchains: Int32Array;
  readonly streams: Streams;
}

/** Sets each of `sums` to its chain's total of the first `slots` values. */
export function sumByChain(values: Float64Array, slots: number, sums: Float64Array): void {
  const chains = sums.length;
  sums.fill(0);
  for (let first = 0; first < slots; first += chains)
    for (let chain = 0; chain < chains; chain++) sums[chain] += values[first + chain];
}

export function addDifference(target: Float64Array, plus: Float64Array, minus: Float64Array): void {
  for (let slot = 0; slot < target.length; slot++) target[slot] += plus[slot] - minus[slot];
}

type Numbers = Float32Array | Uint32Array;

/** Moves a cohort's sums into an array for the whole job, and starts them again from 0. */
export function handOver({ chains, first, jobChains }: Cohort, sums: Numbers, job: Numbers): void {
  for (let entry = 0; entry * chains < sums.length; entry++) {
    for (let chain = 0; chain < chains; chain++)
      job[entry * jobChains + first + chain] = sums[entry * chains + chain];
  }
  sums.fill(0);
}
