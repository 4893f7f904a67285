/** The classical analysis of a fit's responses, for its report. */
import { asGiven } from '../../data/families.js';
import { usualMethod } from '../../estimators/classical/agreement.js';
import { analyseAgreement } from '../../estimators/classical/analyse.js';
import { describeConsensus } from '../../findings/consensus/findings.js';
import type { AnyConsensus } from '../../findings/consensus/result.js';
import type { ModelFit } from '../../findings/fit.js';
import { InputError } from '../../platform/errors.js';

/** Pairs × passes over them: a fraction of a second. `consensus` itself goes on for longer. */
const MOST_WORK = 1e8;
const MOST_RESPONDENTS = 500;

/** @returns `null` where it does not apply, would say little, or would be slow. */
export async function classicalOf(fit: ModelFit): Promise<AnyConsensus | null> {
  const data = asGiven(fit.data);
  const { length } = data.respondents;
  const isSparse = 2 * data.count < length * data.items.length;
  if (data.groups || data.dontKnow !== undefined || isSparse || length > MOST_RESPONDENTS)
    return null;
  let passes = -length;
  const pace = (): Promise<void> =>
    ++passes * length ** 2 > MOST_WORK
      ? Promise.reject(new InputError('It is slow.'))
      : Promise.resolve();
  const method = usualMethod(data);
  try {
    return describeConsensus(data, method, 0.5, await analyseAgreement(data, method, 0.5, pace));
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
