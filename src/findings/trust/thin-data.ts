/** Data too thin for a model without a key. For one with a key, the respondents' agreement decides. */
import type { ModelFit } from '../fit.js';
import { hasKey } from '../result.js';
import type { Doubt } from './doubt.js';
import { INSPECT } from './remedies.js';

export function doubtThinData({ result }: ModelFit): Doubt[] {
  const thin = result.warnings.find(({ code }) => /^(one-(respon|item)|unanimous)/.test(code));
  if (!thin || hasKey(result)) return [];
  return [{ ...thin, code: 'no-information', about: 'data', isDecisive: true, remedy: INSPECT }];
}
