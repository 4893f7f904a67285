/** Wide tables: a row for each respondent and a column for each item, or the other way round. */
import { InputError, type Warning } from '../../platform/errors.js';
import { counted, quote, quoteSome } from '../phrases.js';
import { isNumberedItem, isOneRespondent, namesRespondent, rankOf } from '../tables/names.js';
import { AmbiguityError } from './ambiguity.js';
import { repeats } from './dependence.js';
import { refuseDoubtfulEdges } from './edges.js';
import { type Cell, oddsOfSecond, SAMPLE_ACROSS, SAMPLE_LINES } from './orientation.js';
import type { Evidence, Reading, Roles } from './reading.js';
import { wideRoles } from './wide-roles.js';

export const IF_LONG = 'If each row is one response, use --columns RESPONDENT,ITEM,RESPONSE.';

/** With over this many rows to a column, a table is as likely to be one way round as the other. */
const TALL = 5;
/** Log odds that are enough to bear out a name. */
const CLEAR = 3;
/** Below even, since a misreading costs more than a refusal. */
const DOUBTFUL = -1;
/** The flatter a table, the more it takes to doubt that its rows are respondents. */
const PER_FLATNESS = 6;

export function readAsWide(evidence: Evidence, hasKey = true): Reading {
  const { table, tool, group, traits, options } = evidence;
  if (options.transpose && (traits.length > 0 || options.ranked === 'order'))
    throw new InputError(
      `${traits.length > 0 ? `--${traits[0].option}` : '--ranked order'} needs a row for each respondent, and under --transpose each is a column. Drop one of them.`,
    );
  if (options.ranked === 'order') return finish(evidence, false, 'each row lists items in order');
  if (options.transpose) return finish(evidence, true, '--transpose says so');
  if (tool?.added) return finish(evidence, false, `it is an export of ${tool.name}`);
  if (
    options.layout ||
    options.items ||
    options.count !== undefined ||
    group !== null ||
    traits.length > 0
  )
    return finish(evidence, false, 'the flags say so');

  const assigned = wideRoles(evidence, false);
  const { roles } = assigned;
  const straight = (why: string): Reading => finish(evidence, false, why, assigned);
  refuseIfLong(evidence, roles);
  const { across, down } = whatNamesSay(evidence, roles);
  if (down.length > 0 && across.length === 0) return straight(down[0]);

  const columns = roles.columns('response');
  const areLabels = !options.continuous && !options.ranked;
  const odds = hasKey && areLabels ? oddsOfSecond(sample(evidence, columns)) : -Infinity;
  const agreement = 'the columns agree with each other as respondents do';
  const signs = odds > CLEAR ? [...across, agreement] : across;
  if (down.length === 0 && signs.length >= 2) return finish(evidence, true, signs.join('; '));
  const flatness = Math.max(0, Math.log((TALL * columns.length) / table.rows.length));
  if (across.length === 0 && (columns.length < 2 || odds <= DOUBTFUL + PER_FLATNESS * flatness))
    return straight('nothing suggests another layout');
  throw new AmbiguityError(
    `${table.sheet.file.name}: ${across.at(0) ?? agreement}, so the respondents may be in the columns`,
    [
      [
        `each row is an item, and ${quoteSome(columns.map((column) => table.title(column)))} are respondents`,
        { transpose: true },
      ],
      ['each row is a respondent', { layout: 'wide' }],
    ],
  );
}

function finish(
  evidence: Evidence,
  transpose: boolean,
  why: string,
  { roles, ticked, vocabulary } = wideRoles(evidence, transpose),
): Reading {
  const { table, census, filters, traits, options } = evidence;
  const { name } = table.sheet.file;
  const isYesNo = !options.multipleChoice && !options.continuous && !options.ranked;
  if (roles.columns('response').length === 0)
    throw new InputError(
      `${name}: no column looks like responses${isYesNo ? ', such as 0/1 or yes/no' : ''}. ` +
        `Choose the columns with --items${isYesNo ? ', or use --ordinal, --multiple-choice, --continuous or --ranked' : ''}. ${IF_LONG}`,
    );
  if (options.multipleChoice || options.ranked === 'ranks') refuseDoubtfulEdges(evidence, roles);

  const warnings: Warning[] = [];
  const isDoubtful = (column: number): boolean =>
    !options.items &&
    !filters.includes(column) &&
    !traits.some((trait) => trait.column === column) &&
    !census.isEmpty(column) &&
    table.names[column] !== '';
  // Details and metadata go without a word, unless they could pass for responses.
  const unread = [...roles.columns('other'), ...roles.columns('answer')].filter(isDoubtful);
  const lookalikes = roles
    .columns('detail')
    .filter((c) => isDoubtful(c) && census.values(c).every((key) => vocabulary.isWrittenSo(key)));
  const titles = [...unread, ...lookalikes]
    .sort((a, b) => a - b)
    .map((column) => table.title(column));
  const hasId = roles.columns(transpose ? 'item' : 'respondent').length > 0;
  if (titles.length > 0)
    warnings.push({
      code: 'columns-ignored',
      message:
        `${name}: left out ${counted(titles.length, 'column')}: ${quoteSome(titles)}. "condorcet inspect" says why. ` +
        `Use --items to choose the columns yourself${hasId ? '' : ', or --id if one names the rows'}.`,
    });
  return { layout: transpose ? 'transposed' : 'wide', why, roles, ticked, warnings };
}

/** One item beside columns that repeat is more likely a long table, too small to show it. */
function refuseIfLong({ table, census, options }: Evidence, roles: Roles): void {
  const responses = roles.columns('response');
  const ids = [...roles.columns('respondent'), ...roles.columns('other')].filter(
    (column) => repeats(table, column) && census.counts(column).size > 1 && !census.isYesNo(column),
  );
  if (responses.length !== 1 || options.id !== undefined) return;
  if (ids.length === 1 && rankOf('item', table.names[ids[0]]) < Infinity)
    throw new AmbiguityError(
      `${table.sheet.file.name} seems to have a row for each response to ${quote(table.title(ids[0]))}, but no column says whose it is`,
      [['each row is a respondent', { layout: 'wide' }]],
      ' Otherwise, add a column of respondents, or give each a file.',
    );
  if (ids.length < 2) return;
  throw new AmbiguityError(
    `${table.sheet.file.name} has one column of responses, beside columns that repeat`,
    [
      [
        'each row is one response',
        { columns: [ids[0], ids[1], responses[0]].map((column) => table.reference(column)) },
      ],
      ['each row is a respondent', { layout: 'wide' }],
    ],
  );
}

/** The signs that the respondents run across the table, and that they run down it. */
function whatNamesSay(
  { table, census }: Evidence,
  roles: Roles,
): { across: string[]; down: string[] } {
  const { names, header, sheet } = table;
  const most = (texts: readonly string[], test: (text: string) => boolean): boolean =>
    texts.filter(test).length > Math.max(1, texts.length / 2);
  const isItem = (text: string): boolean => isNumberedItem(text) || /[?？]/.test(text);
  const responses = roles.columns('response');
  const titles = responses.map((column) =>
    header.texts?.[column].includes('?') ? '?' : names[column],
  );
  const id = roles.columns('respondent').at(0);
  const ids =
    id === undefined
      ? []
      : Array.from(table.rows.subarray(0, SAMPLE_LINES), (row) => sheet.text(row, id));

  const down = [
    most(titles, isItem) && 'the columns are named like items',
    (most(ids, isOneRespondent) || (id !== undefined && namesRespondent(names[id]))) &&
      'the rows are named like respondents',
    roles.columns('count').length > 0 && 'a column counts the respondents of each row',
  ].filter((sign) => sign !== false);
  const itemIds = [id ?? [], down.length > 0 ? [] : roles.columns('other')]
    .flat()
    .find(
      (column) =>
        rankOf('item', names[column]) < Infinity &&
        !census.hasRepeats(column) &&
        !census.isEmpty(column),
    );
  const across = [
    most(titles, isOneRespondent) && 'the columns are named like respondents',
    itemIds === undefined
      ? most(ids, isItem) && !namesRespondent(names[id ?? 0]) && 'the rows are named like items'
      : `the rows are named by the column ${quote(names[itemIds])}`,
  ].filter((sign) => sign !== false);
  return { across, down };
}

function sample({ table, census }: Evidence, responses: readonly number[]): Cell[] {
  const spread = (all: ArrayLike<number>, most: number): number[] => {
    const length = Math.min(all.length, most);
    return Array.from({ length }, (_, index) => all[Math.floor((index * all.length) / length)]);
  };
  const isTall = table.rows.length > responses.length;
  const columns = spread(responses, isTall ? SAMPLE_ACROSS : SAMPLE_LINES);
  return spread(table.rows, isTall ? SAMPLE_LINES : SAMPLE_ACROSS).flatMap((row) =>
    columns.flatMap((column): Cell[] => {
      const key = census.key(row, column);
      return key === null ? [] : [[row, column, key]];
    }),
  );
}
