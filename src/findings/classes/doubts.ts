/** Reasons not to take a fit's classes at their word. */
import type { ModelFit } from '../fit.js';
import type { Doubt, Remedy } from '../trust/doubt.js';
import { modelOf } from '../trust/remedies.js';
import { doubtSearch } from '../trust/search.js';
import { isGraded, type ClassResult } from './result.js';

export function doubtClasses(fit: ModelFit): Doubt[] {
  const result = fit.result as ClassResult;
  const { length } = result.classes;
  const withClasses = (classes: number): Remedy => ({
    advice: `Fit again with --classes ${classes}, or let "condorcet compare --classes" choose.`,
    options: (asked) => ({ ...modelOf(asked), method: asked.method, classes }),
  });
  const fewer = length > (isGraded(result) ? 2 : 1) ? withClasses(length - 1) : undefined;
  const surplus = { about: 'data', isDecisive: true, remedy: fewer } as const;
  const byCode: Partial<Record<string, Omit<Doubt, 'code' | 'message'>>> = {
    'not-identified': surplus,
    'same-classes': surplus,
    'empty-class': surplus,
    'surplus-class': surplus,
    'doubtful-class': { ...surplus, isDecisive: false },
    'dependent-items': { about: 'model', isDecisive: false, remedy: withClasses(length + 1) },
    'boundary-estimates': {
      ...{ about: 'data', isDecisive: false },
      remedy: { advice: 'MCMC gives every estimate an interval.', options: modelOf },
    },
  };
  const warned = result.warnings.flatMap((warning) => {
    const doubt = byCode[warning.code];
    return doubt ? [{ ...warning, ...doubt }] : [];
  });
  return [...warned, ...(result.identified && length > 1 ? doubtSearch(result.search) : [])];
}
