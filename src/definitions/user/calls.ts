/** Every call that a user's graph may hold: what it takes, and what it does. Saved runs rely on these. */
import * as priors from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { ITEMS, RESPONDENTS, type Expression, type Side } from '../../model/expression.js';
import { dot, normalBetween, normalCdf } from '../../model/functions.js';
import type { Statement } from '../../model/statement.js';
import { InputError } from '../../platform/errors.js';
import { isListOf, isObject, TEXT, wholeNumber, type Rule } from '../../platform/option-rules.js';

export const MOST_VALUES = 256;

// The only objects that reach these rules are the results of earlier calls.
const isNumber = (value: unknown): boolean => Number.isFinite(Math.fround(value as number));
const isValue = (value: unknown): boolean =>
  isObject(value) ? 'operation' in value : typeof value === 'number' && isNumber(value);
const hasMember =
  (...members: string[]) =>
  (value: unknown): boolean =>
    isObject(value) && members.some((member) => member in value);

const VALUE: Rule = [isValue, 'a number or a variable'];
const VALUES: Rule = [isListOf(isValue), 'a list of numbers or variables'];
const TABLE: Rule = [isListOf(VALUES[0]), 'a list of lists of numbers or variables'];
const PAIRS: Rule = [
  isListOf((pair) => isListOf(isValue, 2, 2)(pair) && typeof (pair as unknown[])[1] === 'number'),
  'a list such as [[ability, 1], [slope, -1]]',
];
const NUMBERS: Rule = [
  isListOf((value) => typeof value === 'number' && isNumber(value)),
  'a list of numbers',
];
const PRIOR: Rule = [hasMember('declare'), 'a distribution, such as normal(0, 1)'];
const OUTCOME: Rule = [
  hasMember('chances', 'logDensity'),
  'bernoulli, categorical, normal, logNormal or a function of the label',
];
const AXES: Rule = [(by) => by === null || isListOf(TEXT[0])(by), "{ by: ['name'] }"];
const LENGTH = wholeNumber(1, MOST_VALUES);
const IDS: Rule = [
  (ids) =>
    LENGTH[0](ids) || (isListOf(TEXT[0])(ids) && new Set(ids as []).size === (ids as []).length),
  `${LENGTH[1]}, or a list of different ids`,
];

export interface Callable {
  /** A rule for each argument; or one for any number of them. */
  readonly takes: readonly Rule[] | { readonly each: Rule };
  readonly run: (model: Statement, ...args: never[]) => unknown;
}

function pure(run: (...args: never[]) => unknown, ...takes: Rule[]): Callable {
  return { takes, run: (_, ...args) => run(...args) };
}

function stating(run: Callable['run'], ...takes: Rule[]): Callable {
  return { takes, run };
}

type By = readonly string[] | null;

function declaring(side: 'global' | 'respondent' | 'item'): Callable {
  const run = (model: Statement, name: string, prior: priors.Distribution, by: By): unknown =>
    side === 'item' && name === 'key'
      ? declareKey(model, prior)
      : model[side](name, prior, by ? { by } : undefined);
  return stating(run, TEXT, PRIOR, AXES);
}

function declareKey(model: Statement, prior: priors.Distribution): Expression {
  const { labels, multipleChoice } = model.responses;
  const { chances = [] } = prior as Partial<priors.OverLabels>;
  if (chances.length !== Math.max(2, labels.length) || model.declared('key').length > 0)
    throw new InputError(
      `The answer key must be one bernoulli or categorical, with a chance for each of the ${labels.length} labels.`,
    );
  const key = model.item('key', prior, multipleChoice ? { indexes: 'labels' } : undefined);
  const shown = model.chancesOf(key).slice(multipleChoice ? 0 : 1);
  model.average('key', ITEMS, shown, { by: multipleChoice ? ['labels'] : [] });
  model.score({ answer: key });
  return key;
}

function knowing(side: Side): Callable {
  const noun = side === ITEMS ? 'items' : 'respondents';
  return stating((model, numbers: number[]) => {
    const { length } = model.responses[noun];
    if (numbers.length === length) return math.data(side, numbers);
    throw new InputError(`There are ${numbers.length} known numbers for ${length} ${noun}.`);
  }, NUMBERS);
}

function choosing(index: Expression, options: Expression[]): Expression {
  if (typeof index !== 'number' || index in options) return math.pick(index, options);
  throw new InputError(`There is no option ${index} among ${options.length}, counted from 0.`);
}

function dotted(left: Expression[], right: Expression[]): Expression {
  if (left.length === right.length) return dot(left, right);
  throw new InputError(`dot has lists of ${left.length} and ${right.length} values.`);
}

const { negate, square, sqrt, abs, exp, log, sigmoid, odds } = math;
const { subtract, divide, min, max, less, equal } = math;
const { normal, logNormal, halfNormal, gamma, beta, bernoulli, categorical, dirichlet } = priors;
const UNARY = { negate, square, sqrt, abs, exp, log, sigmoid, odds, normalCdf };
const BINARY = { subtract, divide, min, max, less, equal, normalBetween };

function allPure(
  functions: Record<string, (...args: never[]) => unknown>,
  ...takes: Rule[]
): Record<string, Callable> {
  const entries = Object.entries(functions).map(
    ([name, run]) => [name, pure(run, ...takes)] as const,
  );
  return Object.fromEntries(entries);
}

export const CALLS: Readonly<Record<string, Callable>> = {
  ...allPure({ ...UNARY, halfNormal, bernoulli }, VALUE),
  ...allPure({ ...BINARY, normal, logNormal, gamma, beta }, VALUE, VALUE),
  ...allPure({ categorical, dirichlet }, VALUES),
  add: { ...pure(math.add), takes: { each: VALUE } },
  multiply: { ...pure(math.multiply), takes: { each: VALUE } },
  dot: pure(dotted, VALUES, VALUES),
  pick: pure(choosing, VALUE, VALUES),
  choose: pure(
    (condition: Expression, ifSo: Expression, ifNot: Expression) =>
      choosing(condition, [ifNot, ifSo]),
    VALUE,
    VALUE,
    VALUE,
  ),
  at: pure(
    (list: Expression[], index: number) => choosing(index, list),
    VALUES,
    wholeNumber(0, MOST_VALUES),
  ),
  ordered: pure(
    (length: number, first: priors.Distribution, gap: priors.Distribution) =>
      priors.ordered(length, first, () => gap),
    LENGTH,
    PRIOR,
    PRIOR,
  ),

  global: declaring('global'),
  respondent: declaring('respondent'),
  item: declaring('item'),
  byRespondent: knowing(RESPONDENTS),
  byItem: knowing(ITEMS),
  axis: stating((model, name: string, ids: number) => model.axis(name, ids), TEXT, IDS),
  response: stating((model, outcome: priors.OverLabels) => {
    model.response(outcome);
  }, OUTCOME),
  chances: stating((model, chances: Expression[]) => {
    model.response({ chances });
  }, VALUES),
  levels: stating((model, table: Expression[][]) => {
    model.levels((level, count) => table.find(({ length }) => length === count)?.[level] ?? 0);
  }, TABLE),
  derive: stating(
    (model, name: string, values: Expression[], by: By) => {
      model.derive(name, values, by ? { by } : undefined);
    },
    TEXT,
    VALUES,
    AXES,
  ),
  shift: stating((model, variables: Expression[]) => {
    model.shift(variables.map((variable) => [variable, 0]));
  }, VALUES),
  regularize: stating((model, variables: Expression[]) => {
    model.regularize(...variables);
  }, VALUES),
  stretch: stating((model, powers: [Expression, number][]) => {
    model.stretch(powers);
  }, PAIRS),
  sign: stating(
    (model, variables: Expression[], positive: Expression) => {
      model.sign(variables, positive);
    },
    VALUES,
    VALUE,
  ),
  exchangeable: stating(
    (model, membership: Expression, owned: Expression[][]) => {
      model.exchangeable(membership, owned);
    },
    VALUE,
    TABLE,
  ),
};
