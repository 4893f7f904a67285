/** What `bench` returns, and `condorcet bench --json` prints. These names are a promise. */
import type { GcmName } from '../../models/gcm/specification.js';
import type { Warning } from '../../platform/errors.js';
import type { Figure } from '../../findings/result.js';

export interface BenchResult {
  formatVersion: number;
  model: string;
  seed: string;
  processor: string;
  threads: number;
  engines: EngineBench[];
  /** With `full`, which has its timings here and none in `engines`; otherwise `null`. */
  steps: BenchStep[] | null;
  /** For each data set. */
  fastest: Fastest[];
  /** They name each engine that cannot run here, or that failed its check. */
  warnings: Warning[];
}

export type Measurements = Pick<BenchResult, 'engines' | 'steps' | 'warnings'>;

export interface Fastest {
  respondents: number;
  items: number;
  /** For `condorcet fit`. */
  flags: string;
  /** `null` if no fit was timed, so that the speed of sweeps decided. */
  essPerSecond: Figure;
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
  /** A short fit; or else why a row that was timed has none, such as `needs --time 3`. */
  fit: TimedFit | null;
  noFit: string | null;
}

export interface TimedFit {
  warmup: number;
  draws: number;
  /** The smallest bulk ESS of anything drawn, over all the fit's seconds. */
  essPerSecond: number;
  seconds: {
    /** Sweeping. For `gpujs`, its kernel calls, with their arguments' and results' copies. */
    kernels: number;
    /** What keeping draws and exchanging proposals add to the sweeps. */
    transfers: number;
    /** Tuning, summaries and diagnostics; for `gpujs`, also its part of each sweep. */
    host: number;
  };
}

export interface BenchProgress {
  phase: 'benchmarking';
  fraction: number;
  /** With `full`, the step that has just ended. */
  step?: BenchStep;
}

/** What a step of `full` measures. Its data are simulated. */
export interface StepSubject {
  kind: 'check' | 'sweeps' | 'fit';
  engine: string;
  model: GcmName;
  respondents: number;
  items: number;
  density: number;
  cultures: number;
  /** `null` for the default. */
  chains: number | null;
  threads: number | null;
  /** Every sweep gives a draw, which is read back. */
  keepsDraws: boolean;
  /** Of all the GPUs of one kind, and not only the first. */
  usesEveryGpu: boolean;
}

export interface BenchStep extends StepSubject {
  /** `null` if the engine's check did not end. A software adapter says that it is one. */
  device: string | null;
  outcome: 'done' | 'timed-out' | 'failed' | 'unavailable';
  /** Why it is not done. */
  message: string | null;
  /** Of its whole process, and the most that it was given. */
  seconds: number;
  limitSeconds: number;
  /** The figures of its kind, if it is done. */
  check: (EngineCheck & { /** In a log acceptance ratio. */ longColumnError: Figure }) | null;
  sweeps: SweepSpeed | null;
  fit: WholeFit | null;
}

export interface SweepSpeed {
  responses: number;
  /** From opening the engine to the end of the first sweep. */
  startSeconds: number;
  responseSweepsPerSecond: number;
  /** Of a sweep's time, that spent outside kernels. */
  hostShare: number;
  /** With `keepsDraws`. */
  drawBytesPerSecond: Figure;
}

/** A default fit with `out`, from reading its file to writing its report. */
export interface WholeFit {
  responses: number;
  seconds: number;
  samplingSeconds: number;
  chains: number;
  /** Of each chain, with warm-up. */
  sweeps: number;
  converged: boolean;
  minEssBulk: Figure;
  /** That over `seconds`. */
  essPerSecond: Figure;
  /** The share of the key that is right. */
  accuracy: Figure;
  peakMegabytes: number;
}
