/** What a model must supply to run on this engine. */
import type { Position } from '../../models/model.js';
import type { Cohort } from './host/cohort.js';
import type { AdaptiveProposer } from './host/proposer.js';
import type { Recorder } from './host/recorder.js';
import type { TableExtent } from './runtime/limits.js';
import type { Passes, PassPlan } from './runtime/passes.js';

export interface Sampler {
  readonly passes: readonly PassPlan[];
  readonly largestTable: TableExtent;
  /** @param starts One for each of the cohort's chains. */
  createSweep(cohort: Cohort, starts: readonly Position[]): Sweep;
}

/** A model's state in one cohort of chains, and how it moves. */
export interface Sweep {
  /** One for each of the model's groups; none if the sweep is not tuned. */
  readonly proposers: readonly AdaptiveProposer[];
  /** All that carries over from one sweep to the next, each as `[entry][chain]`. */
  readonly state: readonly Float64Array[];
  /** They run in order. */
  readonly steps: readonly Step[];
  /** Writes the state that a sweep has just left, as a draw. */
  record(recorder: Recorder): void;
}

export type Step = (turn: Turn) => void | Promise<void>;

/** What a step needs to know of the sweep in hand. */
export interface Turn {
  readonly passes: Passes;
  readonly recorder: Recorder;
  readonly walk: boolean;
  readonly holdPopulation: boolean;
  readonly gatherMoments: boolean;
}
