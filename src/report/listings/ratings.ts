/** The items, respondents and cultures of `ltrm`, `crm` and `ranking`. */
import { fixed, probability } from '../../data/figures.js';
import type { RatedItem, RatedResult, Rater } from '../../findings/ratings/result.js';
import { raterTerms, truthTerms } from '../../findings/ratings/wording.js';
import type { FitResult, ModelResult } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { cultureName } from '../../findings/wording/phrases.js';
import {
  estimateColumn,
  numberColumn,
  textColumn,
  type Bounded,
  type Column,
  type Listing,
} from '../columns.js';
import { comparedItems, DIFFERS, type Compared } from './cultures.js';
import { parametersListing } from './overall.js';
import { ITEM, membershipColumn, RESPONDENT } from './units.js';

/** Of rankings, only the centred one means anything. */
export function shownTruth({ truth }: RatedItem): Bounded {
  return truth.centered ?? truth;
}

export function highestFirst(items: readonly RatedItem[]): RatedItem[] {
  return items.toSorted((a, b) => b.truth.mean - a.truth.mean);
}

/** Enough to show about three figures of the truths' range. */
function digitsOf(items: readonly RatedItem[]): number {
  const [highest, ...rest] = highestFirst(items).map(({ truth }) => truth.mean);
  const range = highest - (rest.at(-1) ?? 0) || 1;
  return Math.max(0, Math.min(12, 2 - Math.floor(Math.log10(Math.abs(range)))));
}

export function truthsListing(result: RatedResult, items = result.items): Listing<RatedItem> {
  const digits = digitsOf(items);
  const ofKind: Record<string, Column<RatedItem>[]> = {
    ltrm: [
      textColumn('Answer', ({ answer }) => String(answer)),
      numberColumn(
        'Probability',
        (item) => item.probabilities?.[item.answer],
        (value, { known }) => (known ? 'known' : probability(value)),
      ),
    ],
    ranking: [
      numberColumn('Rank', ({ answer }) => Number(answer), 0),
      textColumn('Could be', ({ rank, known }) =>
        known ? 'known' : rank ? [...new Set([rank.lower, rank.upper])].join(' to ') : null,
      ),
    ],
  };
  const { model: name } = result;
  return {
    title: 'The consensus, highest first',
    guide: truthTerms(result),
    rows: highestFirst(items),
    columns: [
      ITEM.id,
      ...(name in ofKind ? ofKind[name] : []),
      estimateColumn('Truth', shownTruth, digits),
      numberColumn(name === 'ranking' ? 'Mean rank' : 'Mean', (item) => item.meanResponse, digits),
    ],
  };
}

export function ratersListing(result: RatedResult): Listing<Rater> {
  return {
    title: 'The respondents, ablest first',
    guide: raterTerms(result),
    rows: result.respondents.toSorted((a, b) => b.ability.mean - a.ability.mean),
    columns: [
      RESPONDENT.id,
      membershipColumn(result as unknown as FitResult),
      RESPONDENT.ability,
      numberColumn('Correlation', (row) => row.correlation, 2),
    ],
  };
}

export const HABITS: readonly Column<Rater>[] = [
  RESPONDENT.bias,
  estimateColumn('Scale', ({ scale }) => scale),
];

/** The likeliest to differ come first. */
export function differencesListing(result: RatedResult): Listing<Compared> {
  const digits = digitsOf(result.items);
  const keys = (result.cultures ?? []).map(({ items }, culture) =>
    numberColumn<Compared>(
      cultureName(result, culture),
      ({ index }) => items[index].truth.mean,
      (truth, { index }) =>
        fixed(truth, digits) +
        (result.model === 'crm' ? '' : ` (${isolated(String(items[index].answer))})`),
    ),
  );
  return {
    title: 'Where the truths differ',
    guide: `${result.model === 'crm' ? '' : 'Beside each truth is its answer. '}Differ is the probability that two of the truths lie more than half a standard unit apart.`,
    rows: comparedItems(result as unknown as FitResult).sort((a, b) => b.differs - a.differs),
    columns: [ITEM.id, ...keys, DIFFERS],
  };
}

/** The thresholds say all that the levels' widths do. */
export function sharedListing(result: ModelResult): ReturnType<typeof parametersListing> {
  const parameters = { ...result.parameters, widthShares: null };
  return {
    ...parametersListing({ ...result, parameters }),
    guide:
      'They are shared by all respondents and items. All but thresholds are on the standard scale.',
  };
}
