/** Gives each column of a wide table its role, by rules from the surest to the weakest. */
import { InputError } from '../../platform/errors.js';
import { quote } from '../phrases.js';
import { isAnswerKey, isBackground, isBookkeeping, isIndex, rankOf } from '../tables/names.js';
import { findColumn, findItemColumns } from '../tables/select.js';
import { Vocabulary } from '../tables/vocabulary.js';
import { findCheckboxes } from './boxes.js';
import { findCount } from './counts.js';
import { findDetails, findRuns, refuseMirroredRuns } from './families.js';
import { type Evidence, type Reading, Roles } from './reading.js';
import { findIdColumn } from './wide-id.js';

/** Fewer yes/no columns than this, in other words than the rest, are no part of the same survey. */
const FEWEST_IN_OTHER_WORDS = 3;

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
    findItemColumns(table, options.items, (c) => !told.has(c) && aside.of(c).role === 'other');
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
  if (transpose && columns.length > 2) {
    const isKey = (name: string): boolean => isAnswerKey(name) || rankOf('response', name) === 1;
    const keys = where((name) => isKey(name) && !options.include?.map(String).includes(name));
    aside.claim(keys, 'answer', 'it is named as an answer, not a respondent');
  }
  aside.claim(where(isBackground), 'other', 'it is named as background');
  return aside;
}

function claimResponses(
  evidence: Evidence,
  roles: Roles,
  vocabulary: Vocabulary,
  ticked: ReadonlySet<number>,
  transpose: boolean,
): void {
  const { table, census } = evidence;
  const { names, header } = table;
  // Without a header, nothing tells a column of notes from a column of faulty responses.
  if (header.kind === 'none') {
    roles.claim(roles.open(), 'response', 'there is no header, so every column but the ids counts');
    return;
  }
  const isRowNames = isIndex(names[0]) && !(vocabulary.isOnlyLabels(0) && census.hasRepeats(0));
  if (isRowNames) roles.claim([0], 'other', 'it only numbers the rows');
  const holdsResponses = (column: number): boolean =>
    ticked.size > 0
      ? ticked.has(column) || census.isYesNo(column)
      : vocabulary.holdsResponses(column);
  roles.claim(
    roles.open((c) => !census.isEmpty(c) && !holdsResponses(c)),
    'other',
    'it does not hold the labels',
  );

  const open = roles.open((column) => names[column] !== '' || !census.isEmpty(column));
  const filled = open.filter((column) => !census.isEmpty(column));
  // An empty column is of the run if its name is, but has no say in whether there is one.
  const hasRun = findRuns(filled.map((column) => names[column])).size > 0;
  const named = open.filter((column) => !census.isEmpty(column) || /\d/.test(names[column]));
  const run = new Set([...findRuns(named.map((column) => names[column]))].map((at) => named[at]));
  // A respondent need not be named like the others.
  if (hasRun && !transpose)
    roles.claim(
      filled.filter((column) => !run.has(column)),
      'other',
      'it stands outside the numbered run of items',
    );
  const inOtherWords = filled.filter(
    (c) => !census.values(c).some((key) => vocabulary.isWrittenSo(key)),
  );
  if (
    !hasRun &&
    ticked.size === 0 &&
    inOtherWords.length < FEWEST_IN_OTHER_WORDS &&
    3 * inOtherWords.length < filled.length
  )
    roles.claim(inOtherWords, 'other', 'it writes Yes and No otherwise than the rest');

  const isAmongItems = (column: number): boolean =>
    hasRun
      ? run.has(column)
      : filled.length === 0 || (column > filled[0] && column < filled[filled.length - 1]);
  const isKept = (column: number): boolean =>
    !census.isEmpty(column) || (names[column] !== '' && isAmongItems(column));
  roles.claim(roles.open(isKept), 'response', (column) =>
    census.isEmpty(column) ? 'it is empty, but stands among the responses' : 'it holds the labels',
  );
  roles.claim(roles.open(), 'other', 'it is empty');
  refuseMirroredRuns(evidence, roles.columns('response'));
}
