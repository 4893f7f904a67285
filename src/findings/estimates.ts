import type { Summaries } from '../diagnostics/summary/summarize.js';
import { isFixed, type UnitPrior } from '../models/beta-prior.js';
import type { ByUnit } from '../models/gcm/constraints.js';
import type { Variable } from '../models/model.js';
import type { Estimate, Figure } from './result.js';

export function figure(value: number): Figure {
  return Number.isFinite(value) ? value : null;
}

/** One for each scalar of a variable; none if the model fixes it. */
export function estimatesOf(
  { offset, size }: Pick<Variable, 'offset' | 'size'>,
  summaries: Summaries,
  priors: ByUnit<UnitPrior> = {},
): Estimate[] {
  return Array.from({ length: size }, (_, unit) => {
    const prior = priors[unit];
    if (isFixed(prior)) return fixedAt(prior);
    const scalar = offset + unit;
    return {
      mean: summaries.mean[scalar],
      sd: figure(summaries.sd[scalar]),
      lower: figure(summaries.lower[scalar]),
      median: figure(summaries.median[scalar]),
      upper: figure(summaries.upper[scalar]),
      mcse: figure(summaries.mcse[scalar]),
      rhat: figure(summaries.rhat[scalar]),
      nestedRhat: figure(summaries.nestedRhat[scalar]),
      essBulk: figure(summaries.essBulk[scalar]),
      essTail: figure(summaries.essTail[scalar]),
      autocorrelation: figure(summaries.autocorrelation[scalar]),
      decayLag: figure(summaries.decayLag[scalar]),
      centered: null,
    };
  });
}

/** As it was given: its draws have only float32's digits. */
export function fixedAt(value: number): Estimate {
  return {
    mean: value,
    sd: 0,
    lower: value,
    median: value,
    upper: value,
    mcse: null,
    rhat: null,
    nestedRhat: null,
    essBulk: null,
    essTail: null,
    autocorrelation: null,
    decayLag: null,
    centered: null,
  };
}
