/** Rankings: each response is 1 + the count of the respondent's items that are ahead of it. */
import type { Warning } from '../platform/errors.js';
import type { ReadOptions } from './options.js';
import { counted, quoteSome } from './phrases.js';
import { unevenness } from './reading/dependence.js';
import { createResponses, forEachInLine, lineLength, type Responses } from './responses.js';

type Ranking = { readonly item: number; readonly rank: number }[];

/** Standard errors by which items differ in how often they are ranked, if respondents chose them. */
const CHOSEN = 3;
/** An item that one respondent ranked is odd where the average has this many. */
const USUAL_RANKERS = 5;
/** Nobody picks favourites from a longer list. */
const MOST_OFFERED = 200;

/** From any numbers that are lower for an earlier item. */
export function asRankings(responses: Responses, blankIs: ReadOptions['blankIs']): Responses {
  const { respondents, items, byRespondent } = responses;
  const rankings = respondents.map((_, respondent) => {
    const ranking: Ranking = [];
    forEachInLine(byRespondent, respondent, (item, _label, rank = 0) =>
      ranking.push({ item, rank }),
    );
    return ranking.sort((first, second) => first.rank - second.rank);
  });
  const partial = rankings.filter(({ length }) => length > 0 && length < items.length);
  const areLast = blankIs ? blankIs === 'last' : areFavourites(partial, items.length);

  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  for (const [respondent, given] of rankings.entries()) {
    const ranked = new Set(given.map(({ item }) => item));
    const rest = areLast && given.length > 0 ? [...items.keys()].filter((i) => !ranked.has(i)) : [];
    const ranking = [...given, ...rest.map((item) => ({ item, rank: Infinity }))];
    let place = 0;
    for (const [at, { item, rank }] of ranking.entries()) {
      if (rank !== ranking[at - 1]?.rank) place = at + 1;
      list.respondent.push(respondent);
      list.item.push(item);
      list.label.push(place);
    }
  }
  const notes = blankIs || partial.length === 0 ? [] : [partialRankings(partial.length, areLast)];
  const warnings = [...responses.warnings, ...notes, ...strayItems(responses)];
  return { ...responses, ...createResponses(responses, list, warnings), ranked: true };
}

/** Whether each lists its top few: no rank is skipped, and the items that are listed often come early. */
function areFavourites(rankings: readonly Ranking[], items: number): boolean {
  if (items > MOST_OFFERED || rankings.some((own) => own[own.length - 1].rank > own.length))
    return false;
  const listed = new Float64Array(items);
  for (const { item } of rankings.flat()) listed[item]++;
  const lateness = rankings
    .flatMap((own) => own.map(({ item }, at) => listed[item] * (at - (own.length - 1) / 2)))
    .reduce((sum, term) => sum + term, 0);
  const offered = listed.map(() => rankings.length);
  return lateness <= 0 && unevenness(listed, offered) > CHOSEN;
}

/** A slip of the keyboard in a list makes a new item. */
function strayItems({ items, byItem, count }: Responses): Warning[] {
  const strays = items.filter((_, item) => lineLength(byItem, item) === 1);
  const message = `Only one respondent ranked ${quoteSome(strays)}. If that is another item's name, spell it as the others do.`;
  return strays.length > 0 && count >= USUAL_RANKERS * items.length
    ? [{ code: 'stray-items', message }]
    : [];
}

function partialRankings(count: number, areLast: boolean): Warning {
  const reading = areLast
    ? 'They look like lists of favourites, so the items left out count as tied for last. If those were not shown, use --blank-is missing.'
    : 'Nothing is assumed of the items left out. If respondents listed only their favourites, use --blank-is last.';
  return {
    code: 'partial-rankings',
    message: `Some items are missing from ${counted(count, 'ranking')}. ${reading}`,
  };
}
