/** The data sets of the race, and how long each contestant runs on them. */
import { join } from 'node:path';
import type { FitOptions } from '../../src/options/fit.js';
import { runCondorcet } from '../support/command.js';

export type RaceOptions = Pick<
  FitOptions,
  'baseRate' | 'cultures' | 'multipleChoice' | 'hierarchical'
>;

export interface Workload {
  /** The size to simulate from the model, or the folder of real data. */
  readonly data: { readonly respondents: number; readonly items: number } | string;
  /** The variant is always `gcm3`. */
  readonly options: RaceOptions;
  /** For each of our 32 chains, after 300 sweeps of warm-up. */
  readonly ourDraws: number;
  /** For each chain of a peer, which has one to a core. */
  readonly jags: PeerLength;
  readonly numpyro: PeerLength | null;
}

interface PeerLength {
  readonly warmup: number;
  readonly draws: number;
}

/** A peer's warm-up is short beside its sampling, and its run is long beside its start-up. */
export const WORKLOADS = {
  '40x40': {
    data: { respondents: 40, items: 40 },
    options: { baseRate: 0.5 },
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: { warmup: 500, draws: 15_000 },
  },
  bluebird: {
    data: 'bluebird',
    options: { baseRate: 0.5 },
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: { warmup: 500, draws: 8000 },
  },
  rte: {
    data: 'rte',
    options: { baseRate: 0.5 },
    ourDraws: 1500,
    jags: { warmup: 150, draws: 1200 },
    numpyro: { warmup: 400, draws: 3000 },
  },
  '1000x100': {
    data: { respondents: 1000, items: 100 },
    options: { baseRate: 0.5 },
    ourDraws: 1000,
    jags: { warmup: 50, draws: 300 },
    numpyro: { warmup: 200, draws: 800 },
  },
  cultures: {
    data: { respondents: 60, items: 40 },
    options: { cultures: 2 },
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: null,
  },
  'multiple-choice': {
    data: { respondents: 40, items: 60 },
    options: { multipleChoice: true },
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: null,
  },
  hierarchical: {
    data: 'bluebird',
    options: { hierarchical: true },
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: null,
  },
} as const satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;

/** The options as the flags of `fit` and `simulate`. */
export function flagsOf(options: RaceOptions): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? flag : [flag, String(value)];
  });
}

/** The file of a workload's responses. Simulated ones are written to `scratch`. */
export async function fileOf(
  name: WorkloadName,
  dataFolder: string,
  scratch: string,
  seed: number,
): Promise<string> {
  const { data, options } = WORKLOADS[name];
  if (typeof data === 'string') return join(dataFolder, data, 'label.csv');
  const out = join(scratch, `${name}.csv`);
  await runCondorcet(['simulate', '--force', ...flagsOf(options)], { ...data, seed, out });
  return out;
}
