import type { Model } from '../models/model.js';
import { unitPriors } from '../models/gcm/constraints.js';
import type { Warning } from '../platform/errors.js';
import { isGcm } from '../models/gcm/model.js';

/** Eq. 12 as printed is a Gibbs step only when every bias is ½. */
export function drawsFromPosterior(model: Model): boolean {
  if (model.sampler !== 'published' || !isGcm(model) || !model.freeBias) return true;
  const { specification, data } = model;
  return unitPriors(specification, 'bias', data.respondents.length).every((bias) => bias === 0.5);
}

export const NOT_THE_POSTERIOR =
  'Converged, but not on the posterior: --sampler published only reproduces the paper, so leave it out for estimates that you can use.';

export function samplerWarnings(model: Model): Warning[] {
  if (drawsFromPosterior(model)) return [];
  const message =
    "--sampler published draws the key by the paper's eq. 12 as printed, which is right only when every bias is 0.5. " +
    "The result is not the posterior: use it only to reproduce the paper's tables. Leave out --sampler for the posterior.";
  return [{ code: 'published-sampler', message }];
}
