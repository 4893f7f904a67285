/** The consensus and the respondents of `ltrm`, `crm` and `ranking`. */
import type { RatedResult } from '../../findings/ratings/result.js';
import { consensusFinding, truthScoreFindings } from '../../findings/ratings/wording.js';
import type { FitResult } from '../../findings/result.js';
import {
  differencesListing,
  HABITS,
  ratersListing,
  sharedListing,
  truthsListing,
} from '../listings/ratings.js';
import { memberSections } from './cultures.js';
import type { OwnSummary } from './fit.js';
import { MOST_ITEMS } from './key.js';
import { findingSection, listingSection, meanOnly } from './layout.js';
import { note } from './page.js';
import { rankedTable } from './respondents.js';

const CUT_ROWS = 20;

export const ratingSummary: OwnSummary = (fit) => {
  const result = fit.result as unknown as RatedResult;
  const { cultures, items, population } = result;
  const most = items.length > MOST_ITEMS ? CUT_ROWS : Infinity;
  const { rows, columns, guide } = ratersListing(result);
  return [
    ...findingSection(consensusFinding(fit), []),
    ...(cultures
      ? [
          ...memberSections(fit.result as FitResult),
          ...listingSection(differencesListing(result), most),
        ]
      : listingSection(truthsListing(result), most)),
    ...truthScoreFindings(result).flatMap((finding) => findingSection(finding, [])),
    ...rankedTable(rows, [...columns, ...HABITS.map(meanOnly)]),
    note(guide),
    ...(population ? listingSection(sharedListing(fit.result)) : []),
  ];
};
