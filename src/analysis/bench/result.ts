/** What `bench` returns, and `condorcet bench --json` prints. These names are a promise. */
import type { Warning } from '../../platform/errors.js';
import type { Figure } from '../result.js';

export interface BenchResult {
  formatVersion: number;
  model: string;
  seed: string;
  processor: string;
  threads: number;
  engines: EngineBench[];
  /** They name each engine that cannot run here, or that failed its check. */
  warnings: Warning[];
}

export interface EngineBench {
  name: string;
  device: string;
  /** The device is a CPU that acts as a GPU. Its speed says nothing about any GPU. */
  software: boolean;
  check: EngineCheck;
  /** None, if the check failed. */
  timings: Timing[];
}

export interface EngineCheck {
  passed: boolean;
  /** The largest difference from float64 in a log-likelihood, log ratio or log odds. */
  likelihoodError: Figure;
  /** The largest difference from the exact posterior means of examples/medical.csv. */
  posteriorError: Figure;
}

export interface Timing {
  respondents: number;
  items: number;
  responses: number;
  chains: number;
  /** Why it was not timed; the figures are then `null`. */
  skipped: string | null;
  /** From starting the chains to the end of their first sweep. It includes compiling. */
  startSeconds: Figure;
  /** Responses × chains × sweeps ÷ seconds, with no draws kept: the median of the repeats. */
  responseSweepsPerSecond: Figure;
  /** The most that the process held. A GPU's own memory is not counted. */
  peakMegabytes: Figure;
  /** A short fit; `null` if one would take too long, or its draws would not fit in memory. */
  fit: TimedFit | null;
}

export interface TimedFit {
  warmup: number;
  draws: number;
  /** The smallest bulk ESS of any parameter, over all the fit's seconds. */
  essPerSecond: Figure;
  seconds: {
    /** Sweeping. For `gpujs`, its kernel calls, with their arguments' and results' copies. */
    kernels: number;
    /** What keeping draws and exchanging proposals add to the sweeps. */
    transfers: number;
    /** Tuning, summaries and diagnostics; for `gpujs`, also its part of each sweep. */
    host: number;
  };
}
