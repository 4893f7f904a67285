/** The summary of a classical consensus analysis. */
import { fixed } from '../../data/figures.js';
import { isInformal, type AnyConsensus } from '../../findings/consensus/result.js';
import { PROBABILITY_MEANING } from '../../findings/wording/terms.js';
import * as listings from '../listings/consensus.js';
import { dataSection } from './data.js';
import { keySection, MOST_ITEMS, scoreSection } from './key.js';
import { listingSection } from './layout.js';
import { facts, heading, note, paragraph, table, type Block } from './page.js';
import { rankedTable } from './respondents.js';

/** The matrix of more would not fit on a page. */
const MOST_IN_MATRIX = 8;

export function summarizeConsensus(result: AnyConsensus, out?: string): Block[] {
  const { rows, columns, guide } = listings.competencesListing(result);
  return [
    ...dataSection(result),
    heading('Is there a consensus?'),
    paragraph(result.verdict),
    facts(...listings.consensusFacts(result)),
    note(listings.EIGENVALUES_MEANING),
    ...rankedTable(rows, columns),
    note(guide),
    ...agreementSection(result),
    ...(isInformal(result)
      ? listingSection(listings.weightedValuesListing(result.items, result.data), MOST_ITEMS)
      : [...keySection(result, 'Answer key', PROBABILITY_MEANING), ...scoreSection(result)]),
    ...(out ? [heading('Saved'), facts(['Folder', out], ['Report', `${out}/report.html`])] : []),
  ];
}

function agreementSection({ agreement, respondents }: AnyConsensus): Block[] {
  if (agreement === null || agreement.length > MOST_IN_MATRIX) {
    const place =
      agreement === null
        ? 'The agreement matrix of so many respondents is left out, even with --json.'
        : '--json has the agreement matrix.';
    return [note(place)];
  }
  const rows = respondents.map(({ id }, row) => ({ name: `${row + 1} ${id}`, row }));
  return [
    heading('Agreement'),
    table(rows, [
      { title: 'Respondent', cell: ({ name }) => name },
      ...rows.map(({ row: column }) => ({
        title: String(column + 1),
        isFigure: true,
        cell: ({ row }: { row: number }) => fixed(agreement[row][column], 2),
      })),
    ]),
  ];
}
