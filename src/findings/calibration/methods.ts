/** What calibration takes from each method: a few draws, and how noisy its probabilities are. */
import type { Misfit } from '../../checks/misfit.js';
import type { Estimation } from '../../estimators/estimator.js';
import type { Values } from '../../model/point.js';
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';
import type { EstimateSettings, RunSettings } from '../../options/settings.js';
import type { Run } from '../../sampling/run.js';
import { warmupWindows } from '../../sampling/schedule.js';
import { runBriefly } from '../../sampling/short-run.js';
import { valuesOf } from '../findings.js';
import type { ModelFit } from '../fit.js';
import { recoverEstimates } from '../recover.js';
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
  const draws = (): Promise<DrawBlock[]> => drawNear(model, start, signal);
  const ofSearch = settings.method === 'mcem' ? WIDEST_TIE : STOPPING_NOISE;
  const noise = filter ? 4 / Math.sqrt(filter.particles) : ofSearch;
  return calibrate(result, model, settings.calibrate, { draws, noise: () => noise });
}

/** New items are adjusted as far as the fit's own were. @param before The fit's model. */
export async function calibratePrediction(
  result: ModelResult,
  model: Model,
  fit: ModelFit,
  before: Model,
  signal?: AbortSignal,
): Promise<void> {
  const { calibration, items } = fit.result;
  if (calibration === null) return;
  // Only known answers have a use for draws.
  const draws = async (): Promise<readonly DrawBlock[]> =>
    fit.chains?.shown.sample.blocks ??
    (items.some(({ known }) => known)
      ? drawNear(before, valuesOf(before, recoverEstimates(fit, before)), signal)
      : []);
  const saved = { model: before, calibration };
  await calibrate(result, model, fit.settings.calibrate, {
    draws,
    noise: () => STOPPING_NOISE,
    saved,
  });
}

function drawNear(model: Model, start: Values, signal?: AbortSignal): Promise<DrawBlock[]> {
  const windows = warmupWindows(SWEEPS).map((window) => ({ ...window, holdPopulation: false }));
  return runBriefly(model, { windows, thin: 4, starts: [start], chainsEach: 4, signal });
}
