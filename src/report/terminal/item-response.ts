/** A test's estimates, and what its developer looks at. */
import { percent } from '../../data/figures.js';
import type { ItemResponseResult, TestFit } from '../../findings/item-response/result.js';
import {
  dependenceFinding,
  flagged,
  groupFinding,
  precisionFinding,
} from '../../findings/item-response/wording.js';
import { numberColumn } from '../columns.js';
import {
  choicesListing,
  dependentPairsListing,
  groupListing,
  itemFitListing,
  asShown,
} from '../listings/item-response.js';
import { estimateBlocks } from './estimates.js';
import type { OwnSummary } from './fit.js';
import { MOST_ITEMS } from './key.js';
import { findingSection, listingBlocks, listingSection } from './layout.js';
import { table, type Block } from './page.js';

const MOST_ROWS = 10;
const MOST_MISKEYS = 3;
/** The abilities that get a row. */
const MAP_ROWS = 9;

export const testSummary: OwnSummary = (fit) => {
  const result = fit.result as ItemResponseResult;
  const estimates = estimateBlocks({ ...fit, result: asShown(result) });
  const { test, items } = result;
  if (test === null) return estimates;
  const isLong = items.length > MOST_ITEMS;
  const worstFirst = items.toSorted((first, second) => second.flags.length - first.flags.length);
  const miskeyed = flagged(result, 'miskeyed').slice(0, MOST_MISKEYS);
  const { groups } = result;
  return [
    ...estimates,
    ...findingSection(precisionFinding(test), [mapOf(result, test)]),
    ...listingSection(
      { ...itemFitListing(result), ...(isLong && { rows: worstFirst }) },
      isLong ? MOST_ROWS : Infinity,
    ),
    ...(miskeyed.length > 0 ? listingSection(choicesListing(miskeyed)) : []),
    ...findingSection(
      dependenceFinding(test),
      listingBlocks(dependentPairsListing(test), MOST_ROWS),
    ),
    ...(groups
      ? findingSection(
          groupFinding(result, groups),
          listingBlocks(groupListing(flagged(result, 'dif'), groups), MOST_ROWS),
        )
      : []),
  ];
};

/** Respondents and items on one scale, each in the row that is nearest. */
function mapOf(
  { respondents, items }: ItemResponseResult,
  { abilities, information }: TestFit,
): Block {
  const places = Array.from({ length: MAP_ROWS }, (_, row) =>
    Math.round((row * (abilities.length - 1)) / (MAP_ROWS - 1)),
  );
  const rows = places.map((at) => ({
    ability: abilities[at],
    information: information[at],
    respondents: 0,
    items: 0,
  }));
  const step = rows[1].ability - rows[0].ability;
  const rowOf = (value: number): (typeof rows)[number] =>
    rows[Math.max(0, Math.min(MAP_ROWS - 1, Math.round((value - rows[0].ability) / step) || 0))];
  for (const { ability } of respondents)
    rowOf(ability?.mean ?? 0).respondents += 1 / respondents.length;
  for (const { difficulty, thresholds = [difficulty] } of items)
    for (const each of thresholds) if (each) rowOf(each.mean).items++;
  return table(rows.reverse(), [
    numberColumn('Ability', (row) => row.ability, 1),
    numberColumn('Information', (row) => row.information, 1),
    numberColumn('Standard error', (row) => 1 / Math.sqrt(row.information), 2),
    numberColumn('Respondents', (row) => row.respondents, percent),
    numberColumn(items[0].thresholds ? 'Thresholds' : 'Items', (row) => row.items, 0),
  ]);
}
