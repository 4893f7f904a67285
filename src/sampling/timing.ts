/** Times an engine's sweeps of a job. */
import { MAX_BLOCK_SWEEPS, type Engine, type Job } from '../engines/engine.js';
import { walkPeriodFor } from './schedule.js';
import { initialProposals } from './tuning.js';

interface TimingOptions {
  /** How many blocks are timed, and about how long they take together. */
  readonly repeats: number;
  readonly seconds: number;
  /** Whether every sweep hands back a draw, or none. */
  readonly keepsDraws?: boolean;
  readonly signal?: AbortSignal | undefined;
  readonly onBlock?: () => void;
}

interface SweepTiming {
  /** To the end of the first sweep. */
  readonly startSeconds: number;
  /** Of the median block, as is the share of it outside kernels. */
  readonly secondsPerSweep: number;
  readonly hostShare: number;
}

/** About the block of a run with a thousand chains, whose draws must fit in memory. */
const MOST_KEPT_SWEEPS = 16;

export async function timeSweeps(
  engine: Engine,
  job: Job,
  { repeats, seconds, keepsDraws = false, signal, onBlock }: TimingOptions,
): Promise<SweepTiming> {
  const began = performance.now();
  const chains = await engine.start(job);
  let made = 0;
  const time = async (sweeps: number): Promise<Omit<SweepTiming, 'startSeconds'>> => {
    signal?.throwIfAborted();
    const before = performance.now();
    const { hostSeconds = 0 } = await chains.advance({
      firstSweep: made,
      sweeps,
      keep: keepsDraws ? { first: 0, every: 1 } : null,
      walkPeriod: walkPeriodFor(job.model),
      holdPopulation: false,
      gatherMoments: false,
    });
    const taken = (performance.now() - before) / 1000;
    made += sweeps;
    onBlock?.();
    return { secondsPerSweep: taken / sweeps, hostShare: hostSeconds / taken };
  };

  try {
    await chains.tune(job.model.groups.map((group) => initialProposals(group, job.starts.length)));
    await time(1);
    const startSeconds = (performance.now() - began) / 1000;

    // Doubling up to a repeat's length also gives compilers time to optimise.
    let sweeps = 1;
    const most = keepsDraws ? MOST_KEPT_SWEEPS : MAX_BLOCK_SWEEPS;
    while (sweeps < most && sweeps * (await time(sweeps)).secondsPerSweep < seconds / repeats / 2)
      sweeps *= 2;
    const timings = [];
    while (timings.length < repeats) timings.push(await time(sweeps));
    timings.sort((one, other) => one.secondsPerSweep - other.secondsPerSweep);
    return { startSeconds, ...timings[repeats >> 1] };
  } finally {
    await chains.close();
  }
}
