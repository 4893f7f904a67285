/** What calibration takes from each method: a few draws, and how noisy its probabilities are. */
import type { Misfit } from '../../checks/misfit.js';
import type { Estimation } from '../../estimators/estimator.js';
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';
import type { EstimateSettings, RunSettings } from '../../options/settings.js';
import type { Run } from '../../sampling/run.js';
import { warmupWindows } from '../../sampling/schedule.js';
import { runBriefly } from '../../sampling/short-run.js';
import type { ModelResult } from '../result.js';
import { calibrate } from './calibrate.js';
import { noiseOfChains, WIDEST_TIE } from './ties.js';

const SWEEPS = 120;

/** The noise of a search that has met its stopping rule. */
const STOPPING_NOISE = 0.002;

export function calibrateRun(
  result: ModelResult,
  model: Model,
  settings: RunSettings,
  { sample, assessment }: Run,
): Promise<Misfit | null> {
  return calibrate(result, model, settings.calibrate, {
    draws: () => Promise.resolve(sample.blocks),
    noise: noiseOfChains(model.data, assessment.events),
  });
}

/**
 * Residuals at a point estimate are not independent even where the model fits, since it has been fitted
 * to them. So the draws come from a few short chains that start there.
 */
export function calibrateEstimation(
  result: ModelResult,
  model: Model,
  settings: EstimateSettings,
  { reals, filter }: Estimation,
  signal?: AbortSignal,
): Promise<Misfit | null> {
  const start = Object.fromEntries(
    Object.entries(reals).map(([name, own]) => [name, own?.estimate]),
  );
  const windows = warmupWindows(SWEEPS).map((window) => ({ ...window, holdPopulation: false }));
  const draws = (): Promise<DrawBlock[]> =>
    runBriefly(model, { windows, thin: 4, starts: [start], chainsEach: 4, signal });
  const ofSearch = settings.method === 'mcem' ? WIDEST_TIE : STOPPING_NOISE;
  const noise = filter ? 4 / Math.sqrt(filter.particles) : ofSearch;
  return calibrate(result, model, settings.calibrate, { draws, noise: () => noise });
}
