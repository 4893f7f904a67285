/** The answer key, against a vote and against the true answers. */
import { certainty, isOverturned } from '../../findings/answer-key.js';
import type { KeyedResult } from '../../findings/result.js';
import { withoutIsolates } from '../../findings/wording/direction.js';
import { keyOverview, overturnFinding, probabilityTerms } from '../../findings/wording/key.js';
import { isAdjusted } from '../../findings/wording/calibration.js';
import { whoseEstimates } from '../../findings/wording/modes.js';
import { sentences } from '../../findings/wording/phrases.js';
import { scorePhrases, type Scored } from '../../findings/wording/score.js';
import { DIFFICULTY_MEANING } from '../../findings/wording/terms.js';
import { sortedBy } from '../../math/sorted-by.js';
import type { Column } from '../columns.js';
import { calibrationListing, mistakesListing } from '../listings/checks.js';
import { ITEM, type Item } from '../listings/units.js';
import { cutTable, findingSection, listingBlocks, meanOnly } from './layout.js';
import { facts, heading, note, paragraph, type Block } from './page.js';
import { name } from './wording.js';

/** A key of more items is cut to `CUT_ROWS`. */
export const MOST_ITEMS = 60;
const CUT_ROWS = 10;

const COLUMNS: readonly Column<Item>[] = [
  ITEM.id,
  ITEM.answer,
  ITEM.probability,
  ITEM.majority,
  meanOnly(ITEM.difficulty),
  ITEM.question,
];

/** @param hasDifficulty Whether an item's difficulty is the General Condorcet Model's. */
export function keySections(whole: KeyedResult, hasDifficulty = true): Block[] {
  const items = hasDifficulty
    ? whole.items
    : whole.items.map((item) => (item.difficulty ? { ...item, difficulty: null } : item));
  const result = { ...whole, items };
  const terms = sentences(probabilityTerms(result), items[0].difficulty && DIFFICULTY_MEANING);
  const rows = sortedBy(items.filter(isOverturned), (item) => -certainty(item));
  const overturned =
    items.length > MOST_ITEMS ? cutTable({ rows, columns: COLUMNS }, CUT_ROWS) : [];
  return [
    ...keySection(result, keyTitle('Answer key', result), terms),
    ...findingSection(overturnFinding(result), overturned, 'Against a majority vote'),
  ];
}

export function keyTitle(title: string, result: KeyedResult): string {
  const shown = result.modes?.findIndex(({ isShown }) => isShown);
  if (shown === undefined)
    return whoseEstimates(result) ? `${title}, averaged over the modes` : title;
  return `${title} of mode ${shown + 1}${isAdjusted(result) ? ', adjusted towards a vote' : ''}`;
}

export function keySection(
  result: { items: readonly Item[]; method: string } & Pick<KeyedResult, 'data'>,
  title: string,
  terms: string,
): Block[] {
  const { items } = result;
  const isCut = items.length > MOST_ITEMS;
  const rows = isCut ? sortedBy(items, certainty) : items;
  return [
    heading(title),
    paragraph(sentences(keyOverview(result), isCut && 'The least certain are these.')),
    ...listingBlocks({ guide: terms, rows, columns: COLUMNS }, isCut ? CUT_ROWS : Infinity),
  ];
}

export function scoreSection(result: Scored): Block[] {
  if (result.score === null) return [];
  const { whose, key, vote, brier, explanation } = scorePhrases(result, result.score);
  const calibration = calibrationListing(result.score);
  return [
    heading(calibration.title),
    facts([name(withoutIsolates(whose)), key], ['Majority vote', vote], ['Brier score', brier]),
    ...cutTable(calibration),
    note(sentences(calibration.guide, explanation)),
    ...listingBlocks(mistakesListing(result.score), CUT_ROWS),
  ];
}
