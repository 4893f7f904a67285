/** What calibration takes from each method: a few draws, and how noisy its probabilities are. */
import type { Estimation } from '../../estimators/estimator.js';
import type { Values } from '../../model/point.js';
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';
import type { EstimateSettings, RunSettings } from '../../options/settings.js';
import type { Run } from '../../sampling/run.js';
import { warmupWindows } from '../../sampling/schedule.js';
import { runBriefly } from '../../sampling/short-run.js';
import type { Interpreter } from '../assemble.js';
import { valuesOf } from '../findings.js';
import type { ModelFit } from '../fit.js';
import { recoverEstimates } from '../recover.js';
import type { ModelResult } from '../result.js';
import { calibrate } from './calibrate.js';
import { STOPPING_NOISE, tiesOfChains, tiesOfEstimation } from './ties.js';

const SWEEPS = 120;

export function calibrateRun(
  interpreter: Interpreter,
  result: ModelResult,
  model: Model,
  settings: RunSettings,
  { sample, assessment }: Run,
): Promise<void> {
  return calibrate(interpreter, result, model, settings.calibrate, {
    draws: () => Promise.resolve(sample.blocks),
    isTie: tiesOfChains(model.data, assessment.events),
  });
}

/**
 * Residuals at a point estimate are not independent even where the model fits, since it has been fitted
 * to them. So the draws come from a few short chains that start there.
 */
export function calibrateEstimation(
  interpreter: Interpreter,
  result: ModelResult,
  model: Model,
  settings: EstimateSettings,
  estimation: Estimation,
  signal?: AbortSignal,
): Promise<void> {
  const start = Object.fromEntries(
    Object.entries(estimation.reals).map(([name, own]) => [name, own?.estimate]),
  );
  const draws = (): Promise<DrawBlock[]> => drawNear(model, start, signal);
  const isTie = tiesOfEstimation(model.data, estimation);
  const { probabilities } = estimation;
  return calibrate(interpreter, result, model, settings.calibrate, { draws, isTie, probabilities });
}

/** New items are adjusted as far as the fit's own were. @param before The fit's model. */
export async function calibratePrediction(
  interpreter: Interpreter,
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
  await calibrate(interpreter, result, model, fit.settings.calibrate, {
    draws,
    isTie: (_culture, _item, _labels, gap) => gap <= STOPPING_NOISE,
    saved,
  });
}

function drawNear(model: Model, start: Values, signal?: AbortSignal): Promise<DrawBlock[]> {
  const windows = warmupWindows(SWEEPS).map((window) => ({ ...window, holdPopulation: false }));
  return runBriefly(model, { windows, thin: 4, starts: [start], chainsEach: 4, signal });
}
