/** What `plan` takes and returns. These names are a promise. */
import type { Figure } from '../data/figures.js';
import type { ModelOptions } from '../options/model.js';
import type { Warning } from '../platform/errors.js';

/** One value for all, or two between which they are evenly spread. */
type Range = number | readonly [number] | readonly [number, number];

export interface PlanOptions extends Omit<ModelOptions, 'model'> {
  /** A saved run. Respondents and items are then drawn from its posterior, and nothing else is stated. */
  readonly pilot?: string;
  /** A built-in model with a key, a consensus value or an ability. Default: `gcm3`. */
  readonly model?: string;
  /** Default: 0.4 to 0.8 in the General Condorcet Model, and otherwise drawn as `simulate` would. */
  readonly ability?: Range;
  /** Default: 0.25 to 0.75 in the General Condorcet Model. */
  readonly difficulty?: Range;
  /** For multiple choice or ratings. */
  readonly labels?: number;
  /** The chance that a respondent answers an item. Default: 1. */
  readonly density?: number;
  /** The sizes to try. Default: more and more, until the goal is met. */
  readonly respondents?: number | readonly number[];
  /** Default: 20 and 40, or as many as the pilot has. */
  readonly items?: number | readonly number[];
  /** The goal: this share of the answers is right, at that confidence. Both are 0.95 by default. */
  readonly share?: number;
  readonly confidence?: number;
  /** Without a key: how near an estimate must be, at that confidence. Default: half a level or standard unit. */
  readonly margin?: number;
  /** Simulated studies of each size. Default: 12. */
  readonly replicates?: number;
  readonly seed?: string | number;
  /** It never changes the result. */
  readonly threads?: number;
  /** A folder for `plan.json`, `plan.csv` and `report.html`. */
  readonly out?: string;
  readonly force?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { phase: 'simulating'; fraction: number }) => void;
}

export interface PlanResult {
  formatVersion: number;
  model: string;
  seed: string;
  /** What the simulated respondents and items were like, in words. */
  assumptions: string;
  goal: Goal;
  replicates: number;
  /** For each count of items, the fewest respondents that met the goal on average; `null` if none did. */
  needed: { items: number; respondents: Figure }[];
  designs: PlannedDesign[];
  warnings: Warning[];
  seconds: { total: number };
}

export interface Goal {
  /** What is to be settled: each item's answer, each item's value, or each respondent's ability. */
  of: 'key' | 'truth' | 'ability';
  share: number;
  confidence: number;
  /** `null` for a key. */
  margin: Figure;
}

export interface PlannedDesign {
  respondents: number;
  items: number;
  /** The share of the answers that were right and at the confidence; or of the estimates, within the margin. */
  settled: OverStudies;
  /** The share of the studies that met the goal. */
  chance: number;
  /** The share of the answers that were right; `null` without a key. */
  accuracy: OverStudies | null;
  /** By variable, the mean absolute error of its posterior means. */
  errors: Record<string, OverStudies>;
}

/** A figure's mean over the simulated studies, with its error, and its spread among them. */
export interface OverStudies {
  mean: number;
  mcse: number;
  sd: number;
}
