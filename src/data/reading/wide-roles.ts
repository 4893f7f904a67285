/** Gives each column of a wide table its role, by rules from the surest to the weakest. */
import { InputError } from '../../platform/errors.js';
import { quote } from '../phrases.js';
import { isBackground, isBookkeeping, namesAnswers } from '../tables/names.js';
import { findColumn, findItemColumns } from '../tables/select.js';
import { Vocabulary } from '../tables/vocabulary.js';
import { findCheckboxes } from './boxes.js';
import { findCount } from './counts.js';
import { findDetails } from './details.js';
import { type Evidence, type Reading, Roles } from './reading.js';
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
  { table, group, options }: Evidence,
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
  return told;
}

/** The columns that are no responses, whatever they hold. One of them may yet be the id. */
function setAside(evidence: Evidence, columns: readonly number[], transpose: boolean): Roles {
  const { table, census, tool, options } = evidence;
  const { names, header } = table;
  const aside = new Roles(names.length);
  const where = (test: (name: string) => boolean): number[] =>
    columns.filter((column) => test(names[column]));

  if (tool)
    aside.claim(
      columns.filter((c) => tool.added?.(header, c)),
      'metadata',
      `${tool.name} adds it`,
    );
  const bookkeeping = where(isBookkeeping);
  const isTelling = (c: number): boolean =>
    !census.isEmpty(c) &&
    !census.isYesNo(c) &&
    (!census.isCategorical(c) || census.counts(c).size === 1);
  if (bookkeeping.some(isTelling))
    aside.claim(bookkeeping, 'metadata', 'it is named as what survey tools add');
  aside.claim(
    columns.filter((column) => census.isTime(column)),
    'metadata',
    'it holds dates or times',
  );
  const details = findDetails(evidence, columns);
  aside.claim(
    [...details.keys()],
    'detail',
    (column) => `it belongs to ${quote(names[details.get(column) ?? column])}`,
  );
  // In a quiz every question has its details, and the totals come before them all.
  const questions = new Set(details.values());
  const leading = columns.filter(
    (c) =>
      c < Math.min(...[...questions].slice(0, 1)) && !details.has(c) && census.isCategorical(c),
  );
  if (!transpose && questions.size >= 3 * leading.length && questions.size > 0)
    aside.claim(
      leading.filter((c) => !/\d|\?/.test(names[c]) && !census.isYesNo(c) && c > 0),
      'other',
      'it has no details, as the questions do',
    );
  if (transpose && columns.length > 2) {
    const keys = where(
      (name) => namesAnswers(name) && !options.include?.map(String).includes(name),
    );
    aside.claim(keys, 'answer', 'it is named as an answer, not a respondent');
  }
  aside.claim(
    columns.filter((c) => isBackground(names[c]) || isBackground(header.texts?.[c] ?? '')),
    'other',
    'it is named as background',
  );
  return aside;
}
