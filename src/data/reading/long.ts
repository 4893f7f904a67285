/** Long tables: a row for each response. */
import { InputError } from '../../platform/errors.js';
import { matching } from '../matching.js';
import { flagForLong, flagForWide, type ReadOptions } from '../options.js';
import { quote, quoteSome } from '../phrases.js';
import { isAnswerKey, namesRespondent, rankOf } from '../tables/names.js';
import { findColumn } from '../tables/select.js';
import { type Alternative, AmbiguityError } from './ambiguity.js';
import { likeness, recurs, repeats, variesWithin } from './dependence.js';
import { describePair, identifies, identifyingPairs, namedPairs, type Pair } from './long-ids.js';
import { findResponses } from './long-response.js';
import { type Cell, DECISIVE, oddsOfSecond, SAMPLE_ACROSS, SAMPLE_LINES } from './orientation.js';
import { type Evidence, type Reading, Roles } from './reading.js';

const MOST_ALTERNATIVES = 4;
const AS_WIDE: Alternative = ['each row is a respondent', { layout: 'wide' }];

/** @returns `null` if the table is not long. */
export function readAsLong(evidence: Evidence): Reading | null {
  const { table, census, tool, filters, group, options } = evidence;
  if (options.columns) return asTold(evidence, options.columns);
  const isWide = options.layout === 'wide' || options.items || options.count !== undefined;
  if (isWide || (tool?.added && !flagForLong(options))) return null;

  const open = [...table.names.keys()].filter((c) => c !== group && !census.isEmpty(c));
  const found = findIds(evidence, open);
  const wideFlag = flagForWide(options);
  if (!found && !flagForLong(options)) return null;
  if (!found || wideFlag)
    throw new InputError(
      wideFlag
        ? `${table.sheet.file.name} seems to have a row for each response, and ${wideFlag} is for wide files. ` +
            'Use --columns RESPONDENT,ITEM,RESPONSE instead, or add --layout wide.'
        : `${table.sheet.file.name} does not show which columns name the respondent and the item. ` +
            'Use --columns RESPONDENT,ITEM,RESPONSE, by name or position; a+b makes one id of two columns.',
    );
  const usable = open.filter(
    (column) => !filters.includes(column) || rankOf('response', table.names[column]) < Infinity,
  );
  return assignRoles(evidence, found, usable);
}

function asTold(evidence: Evidence, wanted: NonNullable<ReadOptions['columns']>): Reading {
  const { table } = evidence;
  const columns = wanted.map((name, part) => {
    const isWhole =
      part === 2 || typeof name === 'number' || matching(table.names, name).length > 0;
    return (isWhole ? [name] : name.split('+')).map((one) => findColumn(table, one, '--columns'));
  });
  if (new Set(columns.flat()).size < columns.flat().length)
    throw new InputError('--columns names one column twice. Give RESPONDENT,ITEM,RESPONSE.');
  const roles = new Roles(table.names.length);
  for (const [part, role] of (['respondent', 'item', 'response'] as const).entries())
    roles.claim(columns[part], role, '--columns names it');
  return { layout: 'long', why: '--columns says so', roles };
}

interface Ids {
  readonly pair: Pair;
  readonly why: string;
}

/** By their names, if the cells bear those out; or else by the cells alone. */
function findIds(evidence: Evidence, open: readonly number[]): Ids | null {
  const { table, census, options } = evidence;
  const { names } = table;
  const refuse = (doubt: string, pairs: readonly Pair[], ...more: Alternative[]): never => {
    const alternatives = pairs
      .slice(0, MOST_ALTERNATIVES)
      .map((pair) => asLong(evidence, pair, open));
    throw new AmbiguityError(`${table.sheet.file.name}: ${doubt}`, [...alternatives, ...more]);
  };

  const named = namedPairs(evidence, open);
  const byName =
    named.length > 0
      ? { pair: named[0], why: 'its columns are named for a respondent and an item' }
      : null;
  const isBorneOut =
    byName !== null && repeats(table, byName.pair[0]) && identifies(evidence, byName.pair);
  if (isBorneOut && named.length > 1) refuse('several columns could hold the ids', named);
  if (byName && (isBorneOut || options.duplicates))
    return repeats(table, byName.pair[0]) ? byName : null;

  const hints = ([respondent, item]: Pair): number =>
    Number(namesRespondent(names[respondent])) + Number(rankOf('item', names[item]) < Infinity);
  const either = identifyingPairs(evidence, open).flatMap(([a, b]): Pair[] => [
    [a, b],
    [b, a],
  ]);
  const most = Math.max(...either.map(hints));
  const pairs = either.filter((pair) => hints(pair) === most);
  if (pairs.length > 0) {
    const why = `${quoteSome(pairs[0].map((c) => table.title(c)))} repeat, and together identify each row`;
    if (byName && repeats(table, byName.pair[0]) && most < 2)
      refuse(`by their names, many rows would repeat a response; but ${why}`, pairs, [
        describePair(evidence, byName.pair),
        { duplicates: 'first' },
      ]);
    if (most > 0 && pairs.length === 1) return { pair: pairs[0], why };
    const pair = most === 0 && pairs.length === 2 ? byAgreement(evidence, pairs[0], open) : null;
    if (pair) return { pair, why: `${why}; responses to one item agree` };
    refuse(`${why}, but do not show which is which`, pairs, AS_WIDE);
  }

  if (!byName) return null;
  const [respondent, item] = byName.pair;
  const rest = open.filter((column) => !byName.pair.includes(column));
  const yesNo = [item, ...rest].filter((column) => census.isYesNo(column));
  const isPoll = table.distinct(item).length === 1;
  // Items may be named "task" or "question", and a condition of a survey too.
  if (
    yesNo.includes(item) &&
    !isPoll &&
    (!repeats(table, respondent) || census.isYesNo(respondent))
  )
    return null;
  if (repeats(table, respondent)) return byName;
  const hasResponse =
    rest.length === 1 || rest.some((c) => rankOf('response', names[c]) < Infinity);
  if (!hasResponse || yesNo.length > 2) return null;
  const rivals = rest.filter(
    (c) => !isPoll && repeats(table, c) && rankOf('response', names[c]) === Infinity,
  );
  if (rivals.length > 0 && rest.length > 1)
    refuse(
      `no value of ${quote(table.title(respondent))} repeats, so it may only number the rows`,
      [respondent, ...rivals].map((column) => [column, item]),
      ['each row is an item', { layout: 'wide', transpose: true }],
    );
  return byName;
}

function assignRoles(evidence: Evidence, { pair, why }: Ids, open: readonly number[]): Reading {
  const { table, census, options } = evidence;
  const [respondent, item] = pair;
  const { candidates, fixed } = findResponses(evidence, pair, open);
  if (candidates.length === 0)
    throw new InputError(
      `${table.sheet.file.name}: ${describePair(evidence, pair)}, but no column holds responses. ` +
        'Use --columns RESPONDENT,ITEM,RESPONSE, or --layout wide if each row is a respondent.',
    );
  const columnsWith = (items: string | number, response: number): ReadOptions => ({
    columns: [table.reference(respondent), items, table.reference(response)],
  });
  if (candidates.length > 1)
    throw new AmbiguityError(
      `${table.sheet.file.name}: the responses could be in any of ${quoteSome(candidates.map((c) => table.title(c)))}`,
      [
        ...candidates
          .slice(0, MOST_ALTERNATIVES)
          .map((column): Alternative => [
            `they are in ${quote(table.title(column))}`,
            columnsWith(table.reference(item), column),
          ]),
        ...(candidates.length > 2 ? [AS_WIDE] : []),
      ],
    );

  // A second column of items may tell apart rows that would otherwise be dropped as repeats.
  const question = open.find(
    (column) =>
      !pair.includes(column) &&
      rankOf('item', table.names[column]) < Infinity &&
      recurs(table, column) &&
      variesWithin(evidence, item, column) &&
      likeness(table, [...pair, column]).repeated < likeness(table, pair).repeated,
  );
  if (question !== undefined && !options.duplicates) {
    const [first, ...others] = table.distinct(question).map((code) => table.textOf(code));
    throw new AmbiguityError(
      `${table.sheet.file.name} has several questions for each ${quote(table.title(item))}: ${quoteSome([first, ...others])}`,
      [
        ['one is wanted', { where: { [table.reference(question)]: first } }],
        [
          'each is an item',
          columnsWith(`${table.reference(item)}+${table.reference(question)}`, candidates[0]),
        ],
      ],
    );
  }

  const roles = new Roles(table.names.length);
  roles.claim([respondent], 'respondent', 'with the item, it identifies each row');
  roles.claim([item], 'item', 'with the respondent, it identifies each row');
  roles.claim(
    candidates,
    'response',
    rankOf('response', table.names[candidates[0]]) < Infinity
      ? 'it is named as a response, and no true answer'
      : 'no other column could hold them',
  );
  const isLikeResponses = (column: number): boolean =>
    census.values(column).some((key) => census.counts(candidates[0]).has(key));
  roles.claim(fixed.filter(isLikeResponses), 'answer', (column) =>
    isAnswerKey(table.names[column])
      ? 'it is named as a true answer'
      : 'it never varies within an item',
  );
  roles.claim(fixed, 'other', 'it never varies within an item');
  roles.claim(
    roles.open((column) => census.isEmpty(column)),
    'other',
    'it is empty',
  );
  return { layout: 'long', why, roles };
}

/** The flags that read the table with this pair of ids. */
function asLong(evidence: Evidence, pair: Pair, open: readonly number[]): Alternative {
  const response = findResponses(evidence, pair, open).candidates.at(0);
  const ids = pair.map((column) => evidence.table.reference(column));
  const columns = [
    ...ids,
    response === undefined ? 'RESPONSE' : evidence.table.reference(response),
  ];
  return [describePair(evidence, pair), { columns }];
}

/**
 * The pair in the order that the responses show, if they do.
 * @param pair The column with fewer values first.
 */
function byAgreement(evidence: Evidence, pair: Pair, open: readonly number[]): Pair | null {
  const { table, census } = evidence;
  const { candidates } = findResponses(evidence, pair, open);
  if (candidates.length === 0) return null;
  const lineLength = table.rows.length / table.distinct(pair[1]).length;
  const across = Math.min(1, SAMPLE_ACROSS / lineLength);
  const down = (SAMPLE_LINES * SAMPLE_ACROSS) / (across * table.rows.length);
  const [firsts, seconds] = [across, down].map((share, side) => {
    const codes = table.distinct(pair[side]);
    return new Set(codes.slice(0, Math.ceil(share * codes.length)));
  });
  const cells: Cell[] = [];
  for (const row of table.rows) {
    const [first, second] = pair.map((column) => table.sheet.code(row, column));
    const key = firsts.has(first) && seconds.has(second) ? census.key(row, candidates[0]) : null;
    if (key !== null) cells.push([first, second, key]);
  }
  if (oddsOfSecond(cells.map(([first, second, key]) => [second, first, key])) > DECISIVE)
    return pair;
  return oddsOfSecond(cells) > DECISIVE ? [pair[1], pair[0]] : null;
}
