/** Among the columns that nothing else explains, finds those that hold responses. */
import { quoteSome } from '../phrases.js';
import { isIndex, isNumberedItem } from '../tables/names.js';
import type { Vocabulary } from '../tables/vocabulary.js';
import { AmbiguityError } from './ambiguity.js';
import type { Evidence, Roles } from './reading.js';
import { findRuns, refuseMirroredRuns } from './runs.js';

const MOST_NUMBERED_OUTSIDERS = 4;

export function claimResponses(
  evidence: Evidence,
  roles: Roles,
  vocabulary: Vocabulary,
  ticked: ReadonlySet<number>,
  transpose: boolean,
): void {
  const { table, census, tool, options } = evidence;
  const { names, header } = table;
  // Without a header, nothing tells a column of notes from a column of faulty responses.
  if (header.kind === 'none') {
    roles.claim(roles.open(), 'response', 'there is no header, so every column but the ids counts');
    return;
  }
  const filled = (): number[] => roles.open((column) => !census.isEmpty(column));
  const isRowNames = isIndex(names[0]) && !(vocabulary.isOnlyLabels(0) && census.hasRepeats(0));
  if (isRowNames) roles.claim([0], 'other', 'it only numbers the rows');
  const holdsResponses = (column: number): boolean =>
    ticked.size > 0
      ? ticked.has(column) || census.isYesNo(column)
      : vocabulary.holdsResponses(column);
  if (options.multipleChoice && !vocabulary.isClosed)
    refuseOwnChoices(evidence, filled(), holdsResponses);
  roles.claim(
    filled().filter((column) => !holdsResponses(column)),
    'other',
    'it does not hold the labels',
  );
  // A respondent need not be named like the others.
  if (!transpose && options.ranked !== 'order')
    roles.claim(
      outsideTheRun(evidence, filled()),
      'other',
      'it stands outside the numbered run of items',
    );

  const isUsual = (column: number): boolean =>
    ticked.size > 0 ||
    /\d|\s\S+\s/.test(names[column].slice(0, 60)) ||
    census.values(column).some((key) => vocabulary.isWrittenSo(key));
  const usual = filled().filter(isUsual);
  const flags = filled().filter((column) => !isUsual(column) && !isAmong(usual, column));
  if (flags.length <= 2 && 2 * flags.length < usual.length)
    roles.claim(flags, 'other', 'it writes Yes and No otherwise than the rest');

  const responses = filled();
  const empty = roles.open((column) => census.isEmpty(column) && names[column] !== '');
  const pattern = (column: number): string => patternOf(names[column]);
  const patterns = new Set(responses.map(pattern));
  // A survey has notes and headings between its questions.
  const mayBeItem = 2 * patterns.size > responses.length && !tool;
  const unanswered = new Set(
    empty.filter(
      (column) =>
        responses.length === 0 ||
        patterns.has(pattern(column)) ||
        (mayBeItem && isAmong(responses, column)),
    ),
  );
  roles.claim(
    roles.open((column) => !census.isEmpty(column) || unanswered.has(column)),
    'response',
    (column) =>
      unanswered.has(column)
        ? 'it is empty, but stands among the responses'
        : 'it holds the labels',
  );
  roles.claim(roles.open(), 'other', 'it is empty');
  refuseMirroredRuns(evidence, responses);
}

function patternOf(name: string): string {
  return name.replace(/\d+/g, '#');
}

/** A question that is numbered as the items are, with choices of its own, may be one or be background. */
function refuseOwnChoices(
  { table, census }: Evidence,
  columns: readonly number[],
  holdsResponses: (column: number) => boolean,
): void {
  const responses = columns.filter(holdsResponses);
  const patterns = new Set(responses.map((column) => patternOf(table.names[column])));
  const others = columns.filter(
    (column) =>
      !holdsResponses(column) &&
      census.isCategorical(column) &&
      census.counts(column).size > 1 &&
      patterns.has(patternOf(table.names[column])),
  );
  if (others.length === 0) return;
  throw new AmbiguityError(
    `${table.sheet.file.name}: ${quoteSome(others.map((column) => table.title(column)))} are numbered as the items are, but have other choices`,
    [
      [
        'they are items too',
        {
          items: table.references([...responses, ...others].sort((a, b) => a - b)),
          choices: 'seen',
        },
      ],
      ['they are not', { items: table.references(responses) }],
    ],
  );
}

function isAmong(columns: readonly number[], column: number): boolean {
  return column > columns[0] && column < columns[columns.length - 1];
}

/** A few, before or after the run, are background. Many make the run a detail. In between is a doubt. */
function outsideTheRun({ table }: Evidence, columns: readonly number[]): number[] {
  const runs = findRuns(columns.map((column) => table.names[column]));
  const [members, outsiders] = [runs.members, runs.outsiders].map((indices) =>
    indices.map((at) => columns[at]),
  );
  // One that stands within the run, or ends as its names do, may be of it all the same.
  const ending = (column: number): string | undefined =>
    /\?$|\.[a-z]{3,4}$/.exec(table.names[column])?.[0];
  const isWithin = (column: number): boolean =>
    (isAmong(members, column) && !/\d/.test(table.names[column])) ||
    (ending(column) ?? '') === ending(members[0]);
  const numbered = outsiders.filter((column) => /\d/.test(table.names[column]));
  const areFew =
    2 * outsiders.length <= members.length && numbered.length <= MOST_NUMBERED_OUTSIDERS;
  if (areFew && !outsiders.some(isWithin))
    return 2 * members.length > columns.length ? outsiders : [];
  if (members.length < outsiders.length && !isNumberedItem(table.names[members[0]])) return [];
  throw new AmbiguityError(
    `${table.sheet.file.name}: ${quoteSome(outsiders.map((column) => table.title(column)))} hold the labels, but are outside the numbered run of items`,
    [
      ['they are items too', { items: table.references(columns) }],
      [
        'they are not',
        { items: table.references(columns.filter((column) => !outsiders.includes(column))) },
      ],
    ],
  );
}
