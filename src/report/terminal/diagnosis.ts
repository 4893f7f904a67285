/** The skills, who has them, and the items. */
import type { DiagnosisResult } from '../../findings/diagnosis/result.js';
import { masteryFinding } from '../../findings/diagnosis/wording.js';
import * as listings from '../listings/diagnosis.js';
import type { OwnSummary } from './fit.js';
import { cutTable, findingSection, listingSection, meanOnly } from './layout.js';

/** A school class is shown whole. */
const ROWS = { most: 40, cut: 10 };

export const diagnosisSummary: OwnSummary = (fit) => {
  const result = fit.result as DiagnosisResult;
  const roomFor = ({ length }: readonly unknown[]): number =>
    length > ROWS.most ? ROWS.cut : length;
  const [skills, items] = [listings.skillsListing(result), listings.itemsListing(result)];
  const respondents = {
    ...listings.respondentsListing(result),
    ...(result.respondents.length > ROWS.most && { rows: result.respondents }),
  };
  // Under NIDA a narrow page has no room for three intervals.
  const columns = skills.columns.map((column) =>
    column.title === 'Prevalence' ? column : meanOnly(column),
  );
  return [
    ...listingSection({ ...skills, columns }, roomFor(skills.rows)),
    ...findingSection(masteryFinding(result), cutTable(respondents, roomFor(respondents.rows))),
    ...(result.method === 'cluster'
      ? []
      : listingSection({ ...items, columns: items.columns.map(meanOnly) }, roomFor(items.rows))),
    ...(result.contradictions.length > 0
      ? listingSection(listings.contradictionsListing(result), ROWS.cut)
      : []),
  ];
};
