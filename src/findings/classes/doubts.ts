/** Reasons not to take a fit's classes at their word. */
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { ModelFit } from '../fit.js';
import type { Doubt, Remedy } from '../trust/doubt.js';
import { modelOf } from '../trust/remedies.js';
import { isGraded, type ClassResult } from './result.js';

/** An optimum whose objective is within this of the best fits about as well. */
const NEAR_RIVAL = 2;
/** One within this is the best itself, short of its last digits. */
const SAME_HEIGHT = 0.01;
const MORE_STARTS = { factor: 8, most: 4096 };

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
  return [...warned, ...(result.identified ? doubtSearch(result) : [])];
}

function doubtSearch({ search, classes }: ClassResult): Doubt[] {
  if (search === null || classes.length === 1) return [];
  const doubts: Doubt[] = [];
  const gaps = search.optima.map(({ objective }) => (search.objective ?? 0) - (objective ?? 0));
  if (search.optima[0].starts === 1) {
    const starts = Math.min(MORE_STARTS.most, MORE_STARTS.factor * search.starts);
    doubts.push({
      ...{ code: 'optimum-found-once', about: 'computation', isDecisive: false },
      message: `Only 1 of ${counted(search.starts, 'start')} reached this optimum, so a better one may be unseen.`,
      remedy: { advice: 'Search from more starts.', options: (asked) => ({ ...asked, starts }) },
    });
  }
  const gap = gaps.find((own) => own > SAME_HEIGHT);
  if (gap !== undefined && gap < NEAR_RIVAL)
    doubts.push({
      ...{ code: 'rival-optimum', about: 'data', isDecisive: false },
      message: `Another optimum, with other classes, has a ${search.objectiveName} that is only ${fixed(gap, 2)} lower.`,
    });
  return doubts;
}
