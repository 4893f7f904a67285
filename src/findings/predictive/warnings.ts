/** Warnings are about the model as a whole. Respondents and items get flags, which never warn. */
import type { CheckFindings } from '../../checks/predictive/run-checks.js';
import { grouped } from '../../data/phrases.js';
import { keyOf, type Model } from '../../models/model.js';
import type { Warning } from '../../platform/errors.js';
import { remedyForCamps } from '../advice.js';
import { isGcm } from '../../models/gcm/model.js';

/** For each of three checks. */
const LEVEL = 0.005;

/** The data counts as one of its replicates, so that a few draws can never raise a warning. */
export function failsAmong(draws: number): (pValue: number) => boolean {
  return (pValue) => (pValue * draws + 1) / (draws + 1) <= LEVEL;
}

export function cutWarnings(draws: number, plannedDraws: number): Warning[] {
  if (draws >= plannedDraws) return [];
  const power = failsAmong(draws)(0) ? '' : ' So few can show no misfit of the model as a whole.';
  const message =
    draws === 0
      ? '--time-limit left no time for the checks.'
      : `--time-limit left time to check ${grouped(draws)} of ${grouped(plannedDraws)} draws, so p-values are rougher.${power}`;
  return [{ code: 'checks-cut', message }];
}

export function checkWarnings(
  { draws, plannedDraws, classes: cultures, pValue, eigenvalues, itemVariance }: CheckFindings,
  model: Model,
): Warning[] {
  const fails = failsAmong(draws);
  const warnings = cutWarnings(draws, plannedDraws);
  if (eigenvalues && fails(eigenvalues.ratio.pValue)) {
    const { observed, median } = eigenvalues.ratio;
    const finding =
      cultures === 1
        ? `The respondents may ${keyOf(model) || 'cultures' in model.posterior.graph.axes ? 'not share one answer key' : 'differ in more ways than the model allows'}: the ratio of the first two principal components of their correlations`
        : `There may be more than ${cultures} ${'classes' in model.posterior.graph.axes ? 'classes' : 'answer keys'}: the ratio of principal components 1 and ${cultures + 1} of the respondents' correlations`;
    warnings.push({
      code: 'second-factor',
      message:
        `${finding} is ${observed.toFixed(1)}, where the model expects ` +
        `${Number.isFinite(median) ? `about ${median.toFixed(1)}` : 'far more'}. To see, ${remedyForCamps(model)}.`,
    });
  }
  if (itemVariance && isGcm(model) && !model.freeDifficulty && fails(itemVariance.pValue)) {
    warnings.push({
      code: 'unequal-difficulty',
      message:
        'The items differ in difficulty, and this model holds them equal. Fit again with --model gcm3.',
    });
  }
  if (fails(pValue) || (itemVariance && !isGcm(model) && fails(itemVariance.pValue))) {
    warnings.push({
      code: 'poor-fit',
      message:
        'The model fits the responses worse than it fits nearly all of its own replicates, so its probabilities may be too sure. ' +
        'Look at the flagged respondents and items, and at the priors.',
    });
  }
  return warnings;
}
