/** Cultures or groups: who is in them, how able they are, and each one's key. */
import { fixed } from '../../data/figures.js';
import { SETTLED } from '../../findings/answer-key.js';
import type { Culture, FitResult, ItemResult } from '../../findings/result.js';
import { keysOverview, probabilityTerms } from '../../findings/wording/key.js';
import { cultureName, cultureNoun, sentences } from '../../findings/wording/phrases.js';
import {
  comparedItems,
  culturesListing,
  DIFFERS,
  DIFFERS_MEANING,
  gapsListing,
  type Compared,
} from '../listings/cultures.js';
import { ITEM } from '../listings/units.js';
import { keyTitle, MOST_ITEMS } from './key.js';
import { listingSection } from './layout.js';
import { facts, heading, note, paragraph, table, type Block, type Fact } from './page.js';
import { widthOf } from './width.js';
import { hiddenRows, name, names } from './wording.js';

/** What a page leaves for keys side by side, beside the items' ids and the last column. */
const ROOM_FOR_KEYS = 60;
const MOST_PAIRS = 10;
const CUT_ROWS = 20;

export function cultureSections(result: FitResult, cultures: Culture[]): Block[] {
  return [...memberSections(result), ...keysSection(result, cultures)];
}

export function memberSections(result: FitResult): Block[] {
  const cultures = result.cultures ?? [];
  return [
    ...listingSection(culturesListing(cultures, result)),
    ...(cultureNoun(cultures) === 'culture' ? members(result, cultures) : []),
    ...listingSection(gapsListing(result), MOST_PAIRS),
  ];
}

function members({ respondents }: FitResult, cultures: Culture[]): Block[] {
  const lists = cultures.map((_, index): Fact => [
    cultureName({ cultures }, index),
    names(respondents.filter(({ culture }) => culture === index + 1).map(({ id }) => id)),
  ]);
  const unsure = respondents.flatMap(({ id, cultureProbabilities }) => {
    const best = Math.max(...(cultureProbabilities ?? []));
    return best < SETTLED ? `${name(id)} (${fixed(best, 2)})` : [];
  });
  return [
    facts(...lists, ['Unsure', names(unsure) || 'nobody']),
    note(
      `Each respondent is listed in their likeliest culture, and is unsure if its probability is under ${SETTLED}.`,
    ),
  ];
}

function keysSection(result: FitResult, cultures: readonly Culture[]): Block[] {
  const all = comparedItems(result);
  const isCut = all.length > MOST_ITEMS;
  const rows = isCut ? all.sort((a, b) => b.differs - a.differs).slice(0, CUT_ROWS) : all;
  const keys = cultures.map(({ items }, culture) => ({
    title: name(cultureName(result, culture)),
    cell: ({ index }: Compared) => answerOf(items[index]),
  }));
  const widest = Math.max(
    ...keys.flatMap(({ title, cell }) => [title, ...rows.map(cell)]).map(widthOf),
  );
  const across = Math.max(1, Math.floor(ROOM_FOR_KEYS / (widest + 2)));
  const tables = Array.from({ length: Math.ceil(keys.length / across) }, (_, part) =>
    table(rows, [ITEM.id, ...keys.slice(part * across, (part + 1) * across), DIFFERS]),
  );
  return [
    heading(keyTitle('Answer keys', result)),
    paragraph(sentences(keysOverview(result), isCut && 'The likeliest to differ are these.')),
    ...tables,
    ...(isCut ? [paragraph(hiddenRows(all.length - CUT_ROWS))] : []),
    note(
      sentences(
        'Beside each answer is its probability.',
        probabilityTerms(result),
        DIFFERS_MEANING,
      ),
    ),
  ];
}

function answerOf({ answer, known, tie, probabilities }: ItemResult): string {
  const chance = probabilities[answer] >= 0.995 ? '>0.99' : fixed(probabilities[answer], 2);
  return `${name(answer)} (${known ? 'known' : tie ? 'tie' : chance})`;
}
