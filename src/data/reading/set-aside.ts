/** The columns of a wide table that are no responses, even if they hold the labels. */
import { quote } from '../phrases.js';
import { isBackground, isBookkeeping, namesAnswers } from '../tables/names.js';
import { findDetails } from './details.js';
import { type Evidence, type Role, Roles } from './reading.js';

type Rule = [
  role: Role,
  reason: string | ((column: number) => string),
  applies: (column: number) => boolean,
];

/** One of them may yet be the id. */
export function setAside(
  evidence: Evidence,
  columns: readonly number[],
  transpose: boolean,
): Roles {
  const { table, census, tool, options } = evidence;
  const { names, header } = table;
  const isText = (column: number): boolean =>
    !census.isEmpty(column) &&
    !census.isYesNo(column) &&
    (!census.isCategorical(column) || census.counts(column).size === 1);
  const keepsBooks = columns.some((column) => isBookkeeping(names[column]) && isText(column));
  const details = findDetails(evidence, columns);
  const totals = transpose ? [] : totalsOfQuiz(evidence, columns, details);
  const isKey = (column: number): boolean =>
    transpose &&
    columns.length > 2 &&
    namesAnswers(names[column]) &&
    !options.include?.includes(names[column]);

  const rules: Rule[] = [
    ['metadata', `${tool?.name} adds it`, (column) => tool?.added?.(header, column) ?? false],
    [
      'metadata',
      'it is named as what survey tools add',
      (column) => keepsBooks && isBookkeeping(names[column]),
    ],
    ['metadata', 'it holds dates or times', (column) => census.isTime(column)],
    [
      'detail',
      (column) => `it belongs to ${quote(names[details.get(column) ?? column])}`,
      (column) => details.has(column),
    ],
    ['other', 'it has no details, as the questions do', (column) => totals.includes(column)],
    ['answer', 'it is named as an answer, not a respondent', isKey],
    [
      'other',
      'it is named as background',
      (column) => [names[column], header.texts?.[column] ?? ''].some(isBackground),
    ],
  ];
  const aside = new Roles(names.length);
  for (const [role, reason, applies] of rules) aside.claim(columns.filter(applies), role, reason);
  return aside;
}

/** In a quiz every question has its details, and the few totals come before them all. */
function totalsOfQuiz(
  { table, census }: Evidence,
  columns: readonly number[],
  details: ReadonlyMap<number, number>,
): number[] {
  const questions = new Set(details.values());
  const first = columns.findIndex((column) => questions.has(column));
  const totals = columns
    .slice(1, Math.max(0, first))
    .filter(
      (column) =>
        census.isCategorical(column) &&
        !census.isYesNo(column) &&
        !/[\d?]/.test(table.names[column]),
    );
  return 3 * totals.length <= questions.size ? totals : [];
}
