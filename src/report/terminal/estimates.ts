/** Any model's key and estimates. */
import type { ModelFit } from '../../findings/fit.js';
import { measuresOf } from '../../findings/measures.js';
import { hasKey } from '../../findings/result.js';
import type { Column } from '../columns.js';
import { measureColumn, rankRespondents } from '../listings/estimates.js';
import { parametersListing } from '../listings/overall.js';
import { ITEM, RESPONDENT } from '../listings/units.js';
import { keySections, MOST_ITEMS, scoreSection } from './key.js';
import { cutTable, meanOnly } from './layout.js';
import { heading, note, type Block } from './page.js';
import { rankedTable } from './respondents.js';

/** Of a narrow page's columns. */
const MOST_INTERVALS = 2;
const MOST_MEANS = 5;
const CUT_ROWS = 10;
const MOST_PARAMETERS = 25;

export function estimateBlocks({ result }: ModelFit): Block[] {
  const { items, respondents } = result;
  const parameters = parametersListing(result);
  const ofItems = (columns: Column<object>[]): Block[] => [
    heading('Items'),
    ...cutTable(
      { rows: items, columns: [ITEM.id, ...columns] },
      items.length > MOST_ITEMS ? CUT_ROWS : Infinity,
    ),
  ];
  const ofRespondents = (columns: Column<object>[]): Block[] =>
    respondents[0].ability?.mean === undefined
      ? [
          heading('Respondents'),
          ...cutTable({ rows: respondents, columns: [RESPONDENT.id, ...columns] }, CUT_ROWS),
        ]
      : rankedTable(rankRespondents(result), [RESPONDENT.id, ...columns]);
  return [
    ...(hasKey(result) ? [...keySections(result, false), ...scoreSection(result)] : []),
    ...section(items, ofItems),
    ...section(respondents, ofRespondents),
    ...(parameters.rows.length > 0 ? [heading(parameters.title)] : []),
    ...cutTable(parameters, MOST_PARAMETERS),
  ];
}

function section(rows: readonly object[], layOut: (columns: Column<object>[]) => Block[]): Block[] {
  const all = measuresOf(rows).map(measureColumn);
  if (all.length === 0) return [];
  if (all.length <= MOST_INTERVALS) return layOut(all);
  return [
    ...layOut(all.slice(0, MOST_MEANS).map(meanOnly)),
    note(`--json and --out give the intervals${all.length > MOST_MEANS ? ', and the rest' : ''}.`),
  ];
}
