/** What calibration takes from each method: a few draws, and how noisy its probabilities are. */
import { MISFIT_RESPONSES } from '../../checks/misfit.js';
import { partOf, type Part } from '../../data/part.js';
import type { Responses } from '../../data/responses.js';
import type { Estimation } from '../../estimators/estimator.js';
import { rowsOf } from '../../math/vectors.js';
import { areUnitsAlike } from '../../model/blocks.js';
import type { Values } from '../../model/point.js';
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
import { calibrate, type Draws } from './calibrate.js';
import { STOPPING_NOISE, tiesOfChains, tiesOfEstimation } from './ties.js';

const SWEEPS = { warmup: 24, kept: 16 };

export function calibrateRun(
  interpreter: Interpreter,
  result: ModelResult,
  model: Model,
  settings: RunSettings,
  { sample, assessment }: Run,
): Promise<void> {
  return calibrate(interpreter, result, model, settings.calibrate, {
    draw: () => Promise.resolve({ model, blocks: sample.blocks }),
    isTie: tiesOfChains(model.data, assessment.events),
  });
}

/**
 * Residuals at a point estimate are not independent even where the model fits, since it has been fitted
 * to them. So the draws come from a few short chains that start there.
 */
export function calibrateEstimation(
  interpreter: Interpreter & { create(data: Responses, settings: EstimateSettings): Model },
  result: ModelResult,
  model: Model,
  settings: EstimateSettings,
  estimation: Estimation,
  signal?: AbortSignal,
): Promise<void> {
  const draw = (): Promise<Draws> => {
    const part = partOf(
      model.data,
      areUnitsAlike(model.posterior.graph) ? MISFIT_RESPONSES : Infinity,
    );
    const start = model.reals.map(({ name, over }) => {
      const values = estimation.reals[name]?.estimate;
      return [
        name,
        values && over === part.side ? valuesIn(part, model.data, values) : values,
      ] as const;
    });
    const own = part.units ? interpreter.create(part.data, settings) : model;
    return drawNear(own, Object.fromEntries(start), signal);
  };
  const isTie = tiesOfEstimation(model.data, estimation);
  const { probabilities } = estimation;
  return calibrate(interpreter, result, model, settings.calibrate, { draw, isTie, probabilities });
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
  const draw = async (): Promise<Draws> =>
    !fit.chains && items.some(({ known }) => known)
      ? drawNear(before, valuesOf(before, recoverEstimates(fit, before)), signal)
      : { model: before, blocks: fit.chains?.shown.sample.blocks ?? [] };
  await calibrate(interpreter, result, model, fit.settings.calibrate, {
    draw,
    isTie: (_culture, _item, _leader, _rival, gap) => gap <= STOPPING_NOISE,
    saved: calibration,
  });
}

/** A row of each unit's values, or several rows, for the units of a part. */
function valuesIn(
  { side, units }: Part,
  whole: Responses,
  values: Float64Array,
): ArrayLike<number> {
  const rows = rowsOf(values, values.length / whole[side].length);
  return units ? rows.flatMap((row) => units.map((unit) => row[unit])) : values;
}

async function drawNear(model: Model, start: Values, signal?: AbortSignal): Promise<Draws> {
  const windows = [
    ...warmupWindows(SWEEPS.warmup).map((window) => ({ ...window, holdPopulation: false })),
    { sweeps: SWEEPS.kept, walkOnly: false, holdPopulation: false },
  ];
  const run = { windows, thin: SWEEPS.kept / 4, starts: [start], chainsEach: 4, signal };
  return { model, blocks: await runBriefly(model, run) };
}
