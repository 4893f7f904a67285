/** Long tables: a row for each response. */
import { InputError } from '../../platform/errors.js';
import { matching } from '../matching.js';
import { flagForLong, flagForWide, type ReadOptions } from '../options.js';
import { quote, quoteSome } from '../phrases.js';
import { isAnswerKey, rankOf } from '../tables/names.js';
import { findColumn } from '../tables/select.js';
import { type Alternative, AmbiguityError } from './ambiguity.js';
import { likeness, recurs, shareValues } from './dependence.js';
import { AS_WIDE, describePair, findIds, type Ids, MOST_ALTERNATIVES } from './long-ids.js';
import { findResponses } from './long-response.js';
import { identifies, type Pair } from './pairs.js';
import { type Evidence, type Reading, Roles } from './reading.js';

/** @returns `null` if the table is not long. */
export function readAsLong(evidence: Evidence): Reading | null {
  const { table, census, tool, filters, group, traits, options } = evidence;
  if (options.columns) return asTold(evidence, options.columns);
  const isWide =
    options.layout === 'wide' ||
    options.ranked === 'order' ||
    options.items ||
    options.count !== undefined;
  if (isWide || (tool?.added && !flagForLong(options))) return null;

  const told = [group, ...traits.map(({ column }) => column)];
  const open = [...table.names.keys()].filter((c) => !told.includes(c) && !census.isEmpty(c));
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

function assignRoles(evidence: Evidence, { pair, why }: Ids, open: readonly number[]): Reading {
  const { table, census, options } = evidence;
  const [respondent, item] = pair;
  const { candidates, fixed } = findResponses(evidence, pair, open);
  if (candidates.length === 0)
    throw new InputError(
      `${table.sheet.file.name}: ${describePair(evidence, pair)}, but no column holds responses. ` +
        'Use --columns RESPONDENT,ITEM,RESPONSE, or --layout wide if each row is a respondent.',
    );

  if (candidates.length > 1)
    throw new AmbiguityError(
      `${table.sheet.file.name}: the responses could be in any of ${quoteSome(candidates.map((c) => table.title(c)))}`,
      [
        ...candidates
          .slice(0, MOST_ALTERNATIVES)
          .map((column): Alternative => [
            `they are in ${quote(table.title(column))}`,
            { columns: [...pair, column].map((one) => table.reference(one)) },
          ]),
        ...(candidates.length > 2 ? [AS_WIDE] : []),
      ],
    );

  if (!options.duplicates) refuseThirdId(evidence, pair, candidates[0], open);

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
  const isLikeResponses = (column: number): boolean => shareValues(census, column, candidates[0]);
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

/** Stops if another column tells apart the rows that would be dropped as repeats. */
function refuseThirdId(
  { table, census }: Evidence,
  pair: Pair,
  response: number,
  open: readonly number[],
): void {
  const others = open.filter((column) => column !== response && !pair.includes(column));
  const repeated = others.length > 0 ? likeness(table, pair).repeated : 0;
  if (repeated === 0) return;
  const areMany = !identifies(table, pair);
  const third = others.find((column) => {
    const mayBeId =
      rankOf('item', table.names[column]) < Infinity
        ? recurs(table, column)
        : areMany && census.isCategorical(column);
    return mayBeId && 10 * likeness(table, [...pair, column]).repeated <= repeated;
  });
  if (third === undefined) return;
  const values = table.distinct(third).map((code) => table.textOf(code));
  const [respondent, item, label, part] = [...pair, response, third].map((column) =>
    table.reference(column),
  );
  throw new AmbiguityError(
    `${table.sheet.file.name}: respondents answer an item again for each ${quote(table.title(third))}, ${quoteSome(values)}`,
    [
      ['one is wanted', { where: { [part]: values[0] } }],
      ['each makes another item', { columns: [respondent, `${item}+${part}`, label] }],
      ['each makes another respondent', { columns: [`${respondent}+${part}`, item, label] }],
      ['they are repeats', { duplicates: 'first' }],
    ],
  );
}
