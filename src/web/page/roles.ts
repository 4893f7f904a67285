/** The role of each column, as the user sees it and as the options that say so. */
import type { InspectedColumn } from '../../commands/inspect.js';
import type { SourceFile } from '../../data/source.js';
import { groupBy } from '../../math/group-by.js';
import type { Options } from '../contract.js';
import type { Choice } from './controls.js';

export type Layout = SourceFile['layout'];

export type Column = Pick<InspectedColumn, 'name' | 'role' | 'reason' | 'cells'>;

export const LAYOUTS: readonly Choice[] = [
  ['wide', 'a respondent'],
  ['transposed', 'an item'],
  ['long', 'one response'],
];

export const ROLES: Readonly<Record<Layout, readonly Choice[]>> = {
  wide: [
    ['respondent', 'Respondent’s id'],
    ['response', 'Item'],
    ['group', 'Group'],
    ['count', 'Count'],
    ['other', 'Not used'],
  ],
  transposed: [
    ['item', 'Item’s id'],
    ['response', 'Respondent'],
    ['other', 'Not used'],
  ],
  long: [
    ['respondent', 'Respondent'],
    ['item', 'Item'],
    ['response', 'Response'],
    ['group', 'Group'],
    ['other', 'Not used'],
  ],
};

const UNSAID = {
  id: undefined,
  items: undefined,
  count: undefined,
  group: undefined,
  columns: undefined,
};

/** Every role is then found anew. */
export function layoutOptions(layout: Layout): Options {
  return {
    ...UNSAID,
    layout: layout === 'long' ? 'long' : 'wide',
    transpose: layout === 'transposed' || undefined,
  };
}

/** A role that only one column can have leaves the one that had it. */
export function withRole(
  layout: Layout,
  columns: readonly Column[],
  at: number,
  role: Column['role'],
): Column[] {
  const isShared = role === 'other' || (role === 'response' && layout !== 'long');
  return columns.map((column, each) => {
    if (each === at) return { ...column, role };
    return column.role === role && !isShared ? { ...column, role: 'other' } : column;
  });
}

/** `null` if a role that is needed has no column yet. */
export function roleOptions(layout: Layout, columns: readonly Column[]): Options | null {
  const counts = groupBy(columns, ({ name }) => name);
  const references = columns.map(({ name }, at) =>
    name !== '' && counts.get(name)?.length === 1 ? name : at + 1,
  );
  const having = (role: string): (string | number)[] =>
    references.filter((_, at) => columns[at].role === role);
  const common = { ...layoutOptions(layout), group: having('group').at(0) };
  if (layout === 'long') {
    const parts = ['respondent', 'item', 'response'].map(having);
    const joined = parts.map((each) => (each.length === 1 ? each[0] : each.join('+')));
    return joined.includes('') ? null : { ...common, columns: joined };
  }
  const [id, items] = [having(layout === 'wide' ? 'respondent' : 'item').at(0), having('response')];
  return items.length === 0 ? null : { ...common, id, items, count: having('count').at(0) };
}
