/** Cultures or groups, and how they differ. */
import { percent, probability } from '../../data/figures.js';
import { hasKey, type Culture, type Differences, type FitResult } from '../../findings/result.js';
import type { ItemResult, ModelResult } from '../../findings/result.js';
import { capitalised, cultureName, cultureNoun } from '../../findings/wording/phrases.js';
import { KNOWING } from '../../findings/wording/terms.js';
import { estimateColumn, numberColumn, textColumn, type Listing } from '../columns.js';

/** What `meanAbility` is. */
const skillOf = (result: ModelResult): string =>
  hasKey(result) ? KNOWING : 'Ability on an average item';

export function culturesListing(cultures: Culture[], result: ModelResult): Listing<Culture> {
  const noun = cultureNoun(cultures);
  return {
    title: `${capitalised(noun)}s, largest first`,
    guide: `The ${skillOf(result).toLowerCase()} is a mean over the members. It allows for how hard each key’s items are, which their abilities do not.`,
    rows: cultures,
    columns: [
      textColumn(capitalised(noun), (row) => cultureName({ cultures }, cultures.indexOf(row))),
      numberColumn('Members', ({ respondents }) => respondents, 0),
      noun === 'culture'
        ? estimateColumn('Share', ({ shareEstimate }) => shareEstimate)
        : numberColumn('Share', ({ share }) => share, percent),
      estimateColumn(skillOf(result), ({ meanAbility }) => meanAbility),
    ],
  };
}

export function gapsListing(result: FitResult): Listing<Differences['meanAbility'][number]> {
  return {
    title: `Differences in the ${skillOf(result).toLowerCase()}`,
    guide: 'The first’s less the second’s. An interval that leaves out 0 is a clear difference.',
    rows:
      result.differences?.meanAbility.toSorted((a, b) => Math.abs(b.mean) - Math.abs(a.mean)) ?? [],
    columns: [
      textColumn('First', ({ first }) => cultureName(result, first - 1)),
      textColumn('Second', ({ second }) => cultureName(result, second - 1)),
      estimateColumn('Difference', (pair) => pair),
    ],
  };
}

/** An item in every key. */
export type Compared = Pick<ItemResult, 'id' | 'text'> & { index: number; differs: number };

export const DIFFERS = numberColumn<Compared>('Differ', ({ differs }) => differs, probability);

export const DIFFERS_MEANING = 'Differ is the probability that the keys are not all the same.';

/** In the order of the file. */
export function comparedItems({ items, differences }: FitResult): Compared[] {
  return items.map(({ id, text }, index) => {
    return { id, text, index, differs: differences?.items[index].probability ?? 0 };
  });
}
