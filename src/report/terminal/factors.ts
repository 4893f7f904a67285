/** A factor analysis: its loadings, factors, fit and scores. */
import type { FactorItem, FactorResult } from '../../findings/factor/result.js';
import { factorCountFinding, fitIndicesFinding } from '../../findings/factor/wording.js';
import type { Estimate } from '../../findings/result.js';
import { intervalColumn, numberColumn, numbered, type Column } from '../columns.js';
import {
  byFactor,
  factorsListing,
  groupsListing,
  loadingOf,
  loadingsGuide,
  UNIQUENESS,
} from '../listings/factors.js';
import { ITEM, RESPONDENT } from '../listings/units.js';
import type { OwnSummary } from './fit.js';
import { cutTable, findingSection, listingBlocks, listingSection, meanOnly } from './layout.js';
import { heading, note, table, type Block } from './page.js';

/** Of a narrow page's columns. */
const MOST_INTERVALS = 2;
const MOST_MEANS = 5;

const MOST_ITEMS = 60;
const MOST_RESPONDENTS = 5;

export const factorSummary: OwnSummary = (fit) => {
  const result = fit.result as FactorResult;
  const { items, respondents, factors, groups } = result;
  const isNarrow = factors.length <= MOST_INTERVALS;
  const columns = [
    ITEM.id,
    ...fitted(byFactor(result, loadingOf), isNarrow),
    ...(isNarrow ? [] : [intervalColumn('Largest, 95%', largestLoading)]),
    meanOnly(UNIQUENESS),
  ];
  const ofFactors = factorsListing(result);
  const scores = byFactor<(typeof respondents)[number]>(result, (row, at) => row.scores[at]);
  return [
    heading('Loadings'),
    ...listingBlocks({ rows: items, columns, guide: loadingsGuide(result) }, MOST_ITEMS),
    ...(factors.length > MOST_MEANS ? [note('--json and --out have the other factors.')] : []),
    ...(factors.length > 1
      ? listingSection({
          ...ofFactors,
          columns: fitted(ofFactors.columns, factors.length <= MOST_INTERVALS + 1, MOST_MEANS + 2),
        })
      : []),
    ...(groups ? listingSection(groupsListing(result)) : []),
    ...findingSection(factorCountFinding(result), scree(result)),
    ...findingSection(fitIndicesFinding(result), []),
    heading('Scores'),
    ...cutTable(
      { rows: respondents, columns: [RESPONDENT.id, ...fitted(scores, isNarrow)] },
      MOST_RESPONDENTS,
    ),
  ];
};

function fitted<Row>(
  columns: readonly Column<Row>[],
  hasRoom: boolean,
  most = MOST_MEANS,
): Column<Row>[] {
  return hasRoom
    ? columns.map((column) => ({ ...column, apart: undefined }))
    : columns.slice(0, most).map(meanOnly);
}

function largestLoading({ loadings }: FactorItem): Estimate {
  return loadings.reduce((most, own) => (Math.abs(own.mean) > Math.abs(most.mean) ? own : most));
}

function scree({ parallelAnalysis, factors }: FactorResult): Block[] {
  if (parallelAnalysis === null) return [];
  const { eigenvalues, noise, factors: found } = parallelAnalysis;
  const rows = numbered(eigenvalues.map((own, rank) => ({ own, ofNoise: noise[rank] })));
  return [
    table(rows.slice(0, Math.max(found, factors.length) + 2), [
      numberColumn('Rank', ({ number }) => number, 0),
      numberColumn('Eigenvalue', ({ own }) => own, 2),
      numberColumn('Noise', ({ ofNoise }) => ofNoise, 2),
    ]),
  ];
}
