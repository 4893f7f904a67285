/** Doubts about a search whose objective may have many maxima. */
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import type { Search } from '../../estimators/estimator.js';
import type { Doubt } from './doubt.js';

/** An optimum whose objective is within this of the best fits about as well. */
const NEAR_RIVAL = 2;
/** One within this is the best itself, short of its last digits. */
const SAME_HEIGHT = 0.01;
const MORE_STARTS = { factor: 8, most: 4096 };

export function doubtSearch(search: Search | null): Doubt[] {
  if (search === null) return [];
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
      message: `Another optimum, with other estimates, has a ${search.objectiveName} that is only ${fixed(gap, 2)} lower.`,
    });
  return doubts;
}
