import type { Model } from '../models/model.js';
import { unitPriors } from '../models/gcm/constraints.js';
import type { Warning } from '../platform/errors.js';
import { isGcm } from '../models/gcm/model.js';

/** Eq. 12 as printed is a Gibbs step only when every bias is ½. */
function drawsFromPosterior(model: Model): boolean {
  if (model.sampler !== 'published' || !isGcm(model) || !model.freeBias) return true;
  const { specification, data } = model;
  return unitPriors(specification, 'bias', data.respondents.length).every((bias) => bias === 0.5);
}

export function samplerWarnings(model: Model): Warning[] {
  if (drawsFromPosterior(model)) return [];
  const message =
    "--sampler published draws the key by the paper's eq. 12 as printed, which is right only when every bias is 0.5. " +
    "The result is not the posterior: use it only to reproduce the paper's tables. Leave out --sampler for the posterior.";
  return [{ code: 'published-sampler', message }];
}
