/** Gives each column of a wide table its role, by rules from the surest to the weakest. */
import { InputError } from '../../platform/errors.js';
import { quote } from '../phrases.js';
import { findColumn, findItemColumns } from '../tables/select.js';
import { Vocabulary } from '../tables/vocabulary.js';
import { findCheckboxes } from './boxes.js';
import { findCount } from './counts.js';
import { type Evidence, type Reading, Roles } from './reading.js';
import { setAside } from './set-aside.js';
import { findIdColumn } from './wide-id.js';
import { claimResponses } from './wide-responses.js';

/** @param transpose Whether the rows are items. */
export function wideRoles(
  evidence: Evidence,
  transpose: boolean,
): Pick<Reading, 'roles' | 'ticked'> & { vocabulary: Vocabulary } {
  const { table, census, filters, options } = evidence;
  const { names } = table;
  const roles = new Roles(names.length);
  const idRole = transpose ? 'item' : 'respondent';

  const told = claimTold(evidence, roles, idRole);
  const aside = setAside(evidence, roles.open(), transpose);
  const picked =
    options.items &&
    findItemColumns(table, options.items, (c) => !told.has(c) && aside.of(c).role !== 'metadata');
  const clash = picked?.find((column) => told.has(column) && roles.of(column).role !== idRole);
  if (clash !== undefined)
    throw new InputError(
      `${told.get(clash)} and --items both name the column ${quote(table.title(clash))}. Drop it from one of them.`,
    );
  roles.claim(picked ?? [], 'response', '--items names it');

  const voters = picked ?? aside.open((column) => !told.has(column) && !filters.includes(column));
  const vocabulary = new Vocabulary(census, voters, options);
  if (!picked && !transpose && options.count === undefined) {
    const count = findCount(evidence, voters, vocabulary);
    if (count !== null)
      roles.claim([count], 'count', 'it is named as a count, and no two rows are alike');
  }
  const id =
    options.id === undefined
      ? findIdColumn(evidence, roles.open(), vocabulary, aside, transpose)
      : null;
  if (id) roles.claim([id.column], idRole, id.reason);

  for (const column of roles.open((open) => aside.has(open)))
    roles.claim([column], aside.of(column).role, aside.of(column).reason);
  roles.claim(filters, 'other', '--where uses it');
  const ticked = findCheckboxes(evidence, picked ?? roles.open());
  if (picked) roles.claim(roles.open(), 'other', '--items leaves it out');
  else claimResponses(evidence, roles, vocabulary, ticked, transpose);
  return { roles, ticked, vocabulary };
}

/** @returns The flag that named each column. */
function claimTold(
  { table, group, traits, options }: Evidence,
  roles: Roles,
  idRole: 'respondent' | 'item',
): Map<number, string> {
  const told = new Map<number, string>();
  for (const [flag, role, wanted] of [
    ['--group', 'group', group === null ? undefined : group + 1],
    ['--id', idRole, options.id],
    ['--count', 'count', options.count],
  ] as const) {
    if (wanted === undefined) continue;
    const column = findColumn(table, wanted, flag);
    if (told.has(column))
      throw new InputError(
        `${told.get(column)} and ${flag} both name the column ${quote(table.title(column))}. Drop it from one of them.`,
      );
    told.set(column, flag);
    roles.claim([column], role, `${flag} names it`);
  }
  for (const { option, column } of traits.filter((trait) => !told.has(trait.column))) {
    told.set(column, `--${option}`);
    roles.claim([column], 'trait', `--${option} names it`);
  }
  return told;
}
