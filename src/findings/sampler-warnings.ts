import type { AnyModel } from '../engines/engine.js';
import { unitPriors } from '../models/gcm/constraints.js';
import type { Warning } from '../platform/errors.js';

/** Eq. 12 as printed is a Gibbs step only when every bias is ½. */
export function drawsFromPosterior({ sampler, freeBias, specification, data }: AnyModel): boolean {
  if (sampler !== 'published' || !freeBias) return true;
  return unitPriors(specification, 'bias', data.respondents.length).every((bias) => bias === 0.5);
}

export const NOT_THE_POSTERIOR =
  'Converged, but not on the posterior: --sampler published only reproduces the paper, so leave it out for estimates that you can use.';

export function samplerWarnings(model: AnyModel): Warning[] {
  if (drawsFromPosterior(model)) return [];
  const message =
    "--sampler published draws the key by the paper's eq. 12 as printed, which is right only when every bias is 0.5. " +
    "The result is not the posterior: use it only to reproduce the paper's tables. Leave out --sampler for the posterior.";
  return [{ code: 'published-sampler', message }];
}
