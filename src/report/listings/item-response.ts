/** A test's items, pairs and groups, as tables. */
import { percent, probability } from '../../data/figures.js';
import type {
  ItemResponseItem,
  ItemResponseResult,
  TestFit,
} from '../../findings/item-response/result.js';
import { ITEM_FIT_MEANING } from '../../findings/item-response/wording.js';
import type { Estimate, Nested } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { numberColumn, textColumn, type Listing } from '../columns.js';
import { ITEM } from './units.js';

type Item = ItemResponseItem;

/** Intercepts say again what difficulties and thresholds do, and groups are better known by name. */
export function asShown(result: ItemResponseResult): ItemResponseResult {
  const items = result.items.map((item) => ({
    ...item,
    intercept: undefined,
    intercepts: undefined,
  }));
  const byGroup = (values: Nested<Estimate> | null): typeof values =>
    result.groups && Array.isArray(values)
      ? Object.fromEntries(result.groups.map((name, group) => [name, values[group]]))
      : values;
  const { abilityMean, abilitySd } = result.parameters;
  const parameters = {
    ...result.parameters,
    abilityMean: byGroup(abilityMean),
    abilitySd: byGroup(abilitySd),
  };
  return { ...result, items, parameters };
}

export function itemFitListing({ items }: ItemResponseResult): Listing<Item> {
  return {
    title: 'Item fit',
    guide: ITEM_FIT_MEANING,
    rows: items,
    columns: [
      ITEM.id,
      numberColumn('Mean', ({ fit }) => fit?.meanScore, 2),
      numberColumn('r', ({ fit }) => fit?.correlation, 2),
      numberColumn('Infit', ({ fit }) => fit?.infit, 2),
      numberColumn('Outfit', ({ fit }) => fit?.outfit, 2),
      numberColumn('S-X²', ({ fit }) => fit?.sx2?.statistic, 1),
      numberColumn('df', ({ fit }) => fit?.sx2?.df, 0),
      numberColumn('p', ({ fit }) => fit?.sx2?.pValue, probability),
      textColumn('Flags', ({ flags }) => flags.join(', ')),
    ],
  };
}

type Choice = NonNullable<NonNullable<Item['fit']>['choices']>[number] & {
  id: string;
  note: string;
};

export function choicesListing(items: readonly Item[]): Listing<Choice> {
  const rows = items.flatMap(({ id, fit }) =>
    (fit?.choices ?? []).map((own) => {
      const note =
        own.choice === fit?.key ? 'the key' : own.choice === fit?.likelyKey ? 'looks right' : '';
      return { ...own, id, note };
    }),
  );
  return {
    title: 'Who made each choice',
    guide:
      'Abilities are by the other items, and r is the choice’s correlation with them. The right one should have the highest.',
    rows,
    columns: [
      ITEM.id,
      textColumn('Choice', ({ choice }) => choice),
      numberColumn('Share', ({ share }) => share, percent),
      numberColumn('Mean ability', ({ meanAbility }) => meanAbility, 2),
      numberColumn('r', ({ correlation }) => correlation, 2),
      textColumn('Note', ({ note }) => note),
    ],
  };
}

export function dependentPairsListing({
  dependentPairs,
}: TestFit): Listing<TestFit['dependentPairs'][number]> {
  return {
    title: 'Dependent pairs',
    guide: 'Q3 is the correlation of two items’ residuals.',
    rows: dependentPairs,
    columns: [
      textColumn('Item', ({ items }) => items[0]),
      textColumn('With', ({ items }) => items[1]),
      numberColumn('Q3', ({ correlation }) => correlation, 2),
      numberColumn('Respondents', ({ shared }) => shared, 0),
    ],
  };
}

export function groupListing(rows: readonly Item[], groups: readonly string[]): Listing<Item> {
  return {
    title: 'Items by group',
    guide:
      'How much easier the item is for the group than the model says, in log odds. The p also tests whether its slope differs.',
    rows,
    columns: [
      ITEM.id,
      ...groups.map((name, group) =>
        numberColumn<Item>(isolated(name), ({ fit }) => fit?.dif?.shifts[group], 2),
      ),
      numberColumn('p', ({ fit }) => fit?.dif?.pValue, probability),
    ],
  };
}
