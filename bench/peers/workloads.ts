/** The data sets of the race, and how long each contestant runs on them. */
import { join } from 'node:path';
import { runCondorcet } from '../support/command.js';

export interface Workload {
  /** The size to simulate; `null` for real data, in a folder of the workload's name. */
  readonly size: { readonly respondents: number; readonly items: number } | null;
  /** For each of our 32 chains, after 300 sweeps of warm-up. */
  readonly ourDraws: number;
  /** For each chain of a peer, which has one to a core. */
  readonly jags: PeerLength;
  readonly numpyro: PeerLength;
}

interface PeerLength {
  readonly warmup: number;
  readonly draws: number;
}

/** A peer's warm-up is short beside its sampling, and its run is long beside its start-up. */
export const WORKLOADS = {
  '40x40': {
    size: { respondents: 40, items: 40 },
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: { warmup: 500, draws: 15_000 },
  },
  bluebird: {
    size: null,
    ourDraws: 2000,
    jags: { warmup: 200, draws: 2500 },
    numpyro: { warmup: 500, draws: 8000 },
  },
  rte: {
    size: null,
    ourDraws: 1500,
    jags: { warmup: 150, draws: 1200 },
    numpyro: { warmup: 400, draws: 3000 },
  },
  '1000x100': {
    size: { respondents: 1000, items: 100 },
    ourDraws: 1000,
    jags: { warmup: 50, draws: 300 },
    numpyro: { warmup: 200, draws: 800 },
  },
} as const satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;

/** The file of a workload's responses. Simulated ones are written to `scratch`. */
export async function fileOf(
  name: WorkloadName,
  dataFolder: string,
  scratch: string,
): Promise<string> {
  const { size } = WORKLOADS[name];
  if (size === null) return join(dataFolder, name, 'label.csv');
  const out = join(scratch, `${name}.csv`);
  await runCondorcet(['simulate'], { ...size, model: 'gcm3', 'base-rate': 0.5, seed: 1, out });
  return out;
}
