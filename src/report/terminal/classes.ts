/** The classes, their profiles, and how clearly respondents fall into them. */
import { grouped } from '../../data/phrases.js';
import type { ClassResult } from '../../findings/classes/result.js';
import { classificationFinding, NOT_SHOWN } from '../../findings/classes/wording.js';
import { sentences } from '../../findings/wording/phrases.js';
import { classesListing, mostTelling, profilesListing } from '../listings/classes.js';
import type { OwnSummary } from './fit.js';
import { findingSection, listingSection, meanOnly } from './layout.js';
import { heading, paragraph } from './page.js';

const MOST_ROWS = 30;
/** A narrow page has room for the intervals of so many classes. */
const MOST_INTERVALS = 3;

export const classSummary: OwnSummary = (fit) => {
  const result = fit.result as ClassResult;
  if (!result.identified) return [heading('Classes'), paragraph(NOT_SHOWN)];
  const { title, guide, rows, columns } = profilesListing(result);
  const hasRoom = result.classes.length <= MOST_INTERVALS;
  const profiles = {
    title,
    guide: sentences(
      hasRoom
        ? guide
        : 'The chance that a member of the class gives the response. --json and --out give the intervals.',
      rows.length > MOST_ROWS &&
        `These are the ${MOST_ROWS} of ${grouped(rows.length)} rows on which the classes differ most.`,
    ),
    rows: mostTelling(rows, MOST_ROWS),
    columns: columns.map((column) =>
      hasRoom ? { ...column, apart: undefined } : meanOnly(column),
    ),
  };
  return [
    ...listingSection(classesListing(result)),
    ...listingSection(profiles),
    ...(result.classes.length > 1 ? findingSection(classificationFinding(result), []) : []),
  ];
};
