/** What is known of the respondents, as the terms of a regression. */
import { whitening } from '../math/cholesky.js';
import { groupBy } from '../math/group-by.js';
import { dot, mean } from '../math/vectors.js';
import { InputError, type Warning } from '../platform/errors.js';
import { isNumber, NumberReader } from './numbers.js';
import type { ReadOptions } from './options.js';
import { counted, quote, quoteSome } from './phrases.js';
import type { Responses } from './responses.js';
import { compareValues, missingKeys, wordKey } from './values.js';
import { isAbstention } from './wordings.js';

/** A column of numbers, or one category of a column against its reference. */
export interface Covariate {
  readonly column: string;
  /** Both are `null` for numbers. */
  readonly category: string | null;
  readonly reference: string | null;
  /** `values` are (value − centre) / scale. The scale is 1 for a category. */
  readonly centre: number;
  readonly scale: number;
  readonly values: Float64Array;
  /** How many respondents have none, and so the value that their other covariates predict. */
  readonly missing: number;
}

/** A column's cells by respondent, and the category that the user chose to compare with. */
export interface Trait {
  readonly name: string;
  readonly texts: readonly string[];
  readonly reference?: string | undefined;
}

const MOST_TERMS = 24;
/** It keeps a regression on collinear terms solvable. */
const RIDGE = 1e-3;
/** A term is redundant if the others leave less than this share of its variance. */
const LEAST_OWN = 1e-4;

export function nameOfCovariate({
  column,
  category,
}: Pick<Covariate, 'column' | 'category'>): string {
  return category === null ? column : `${column}: ${category}`;
}

/**
 * A fit's terms, with more respondents after its own. Their values are read as the fit would have
 * read them, and `missing` counts only theirs.
 *
 * @throws InputError for a value that the fit could not have had.
 */
export function extended(
  fitted: readonly Covariate[],
  textsOf: (column: string) => readonly string[],
  respondents: readonly string[],
  options: ReadOptions,
): Covariate[] {
  const terms = fitted.map((term) => {
    const { column, centre, scale, values } = term;
    const trait = { name: column, texts: textsOf(column) };
    const raw =
      term.category === null
        ? numbersOf(trait, respondents, options, rangeOf(term))
        : indicatorsOf(term, fitted, trait, respondents, options);
    const more = raw.map((value) => (value - centre) / scale);
    const missing = more.filter(Number.isNaN).length;
    return { ...term, values: Float64Array.from([...values, ...more]), missing };
  });
  return filledIn(terms, fitted[0].values.length);
}

/** In the user's units. */
function rangeOf({ values, centre, scale }: Covariate): number[] {
  const sorted = values.toSorted();
  return [sorted[0], sorted[sorted.length - 1]].map((value) => centre + scale * value);
}

function indicatorsOf(
  { column, category, reference }: Covariate,
  fitted: readonly Covariate[],
  { texts }: Trait,
  respondents: readonly string[],
  options: ReadOptions,
): number[] {
  const known = [
    reference,
    ...fitted.map((each) => (each.column === column ? each.category : null)),
  ].filter((text) => text !== null);
  const keys = known.map(wordKey);
  return keysOf(texts, options, keys).map((key, at) => {
    if (key === null) return NaN;
    if (keys.includes(key)) return Number(key === wordKey(category ?? ''));
    throw new InputError(
      `${placeOf(column, respondents[at])} is ${quote(texts[at])}, but the run knows only ${quoteSome(known)}. ` +
        'Spell it as those are, leave it blank, or fit all the responses together.',
    );
  });
}

/** @throws InputError for a column that cannot be regressed on. */
export function withCovariates(
  responses: Responses,
  traits: readonly Trait[],
  options: ReadOptions,
): Responses {
  const terms = traits.flatMap((trait) => termsOf(trait, responses.respondents, options));
  if (terms.length > MOST_TERMS)
    throw new InputError(
      `--covariates makes ${terms.length} effects, and takes up to ${MOST_TERMS}. Join some categories, or drop a column.`,
    );
  const covariates = filledIn(terms, responses.respondents.length);
  refuseRedundant(covariates);
  const warnings = [...responses.warnings, ...missingWarnings(covariates)];
  return { ...responses, covariates, warnings };
}

export function missingWarnings(terms: readonly Covariate[]): Warning[] {
  const columns = groupBy(terms, ({ column }) => column);
  return [...columns].flatMap(([column, [{ missing }]]) => {
    const message = `${quote(column)} is missing for ${counted(missing, 'respondent')}. They are kept, with ${columns.size > 1 ? 'the value that their other covariates predict' : 'its average'}.`;
    return missing > 0 ? [{ code: 'missing-covariate', message }] : [];
  });
}

/** Only the prior would share an effect among such terms, and none would seem to have one. */
function refuseRedundant(terms: readonly Covariate[]): void {
  const centred = terms.map(({ values }) => {
    const centre = mean(values);
    return values.map((value) => value - centre);
  });
  const products = centred.map((own, row) =>
    Float64Array.from(centred, (other, at) => dot(own, other) * (at === row ? 1 - LEAST_OWN : 1)),
  );
  const redundant = terms.find(
    (_, at) => !whitening(products.slice(0, at + 1).map((row) => row.slice())),
  );
  if (redundant)
    throw new InputError(
      `--covariates names ${quote(redundant.column)}, but ${redundant.category === null ? 'it' : `who is ${quote(redundant.category)}`} follows from the covariates before it, so their effects cannot be told apart. Drop one of them.`,
    );
}

/** Their missing values are still `NaN`. */
function termsOf(trait: Trait, respondents: readonly string[], options: ReadOptions): Covariate[] {
  const { name: column, texts } = trait;
  const keys = keysOf(texts, options);
  const distinct = [...new Set(keys)].filter((key) => key !== null).sort(compareValues);
  if (distinct.length < 2)
    throw new InputError(
      `--covariates names ${quote(column)}, in which the respondents do not differ. Drop it.`,
    );
  const numbers = distinct.filter(isNumber).length;
  if (trait.reference === undefined && numbers > Math.max(2, distinct.length / 2)) {
    const values = numbersOf(trait, respondents, options);
    return [{ column, category: null, reference: null, ...standardised(values, true) }];
  }

  const textOf = (key: string): string => texts[keys.indexOf(key)];
  const listed = quoteSome(distinct.map(textOf));
  const members = groupBy(keys, (key) => key);
  const size = (key: string): number => members.get(key)?.length ?? 0;
  if (distinct.length > MOST_TERMS || distinct.every((key) => size(key) === 1))
    throw new InputError(
      `--covariates names ${quote(column)}, whose ${distinct.length} values are too many to be categories: ${listed}. Join some of them, or name another column.`,
    );
  const commonest = distinct.reduce((most, key) => (size(key) > size(most) ? key : most));
  // A 0/1 column gives the effect of 1, as a regression on its numbers would.
  const usual = numbers === distinct.length ? distinct[0] : commonest;
  const reference = trait.reference === undefined ? usual : wordKey(trait.reference);
  if (!distinct.includes(reference))
    throw new InputError(
      `--covariates compares with ${quote(trait.reference ?? '')}, but ${quote(column)} holds ${listed}. Name one of those.`,
    );
  return distinct
    .filter((category) => category !== reference)
    .map((category) => ({
      column,
      category: textOf(category),
      reference: textOf(reference),
      ...standardised(
        keys.map((key) => (key === null ? NaN : Number(key === category))),
        false,
      ),
    }));
}

/** `NaN` where missing. @param known Further numbers of the column, by which to tell a code. */
function numbersOf(
  { name, texts }: Trait,
  respondents: readonly string[],
  options: ReadOptions,
  known: readonly number[] = [],
): number[] {
  const reader = new NumberReader(options);
  reader.values.push(...known);
  const values = keysOf(texts, options, known.map(String)).map((key, at) => {
    const place = (): string => placeOf(name, respondents[at]);
    return key === null ? NaN : reader.values[reader.read(texts[at], key, place, () => '') - 1];
  });
  reader.refuseDoubts();
  return values;
}

function placeOf(column: string, respondent: string): string {
  return `The ${quote(column)} of respondent ${quote(respondent)}`;
}

/** `null` where missing. A code of `--missing` that lies among the other numbers is a value here. */
function keysOf(
  texts: readonly string[],
  { missing }: ReadOptions,
  known: readonly string[] = [],
): (string | null)[] {
  const [keys, codes] = [texts.map(wordKey), missingKeys(missing)];
  const others = [...new Set([...known, ...keys])].filter((key) => !codes.has(key)).map(Number);
  const isAmong = (key: string): boolean =>
    isNumber(key) && others.some((each) => each < +key) && others.some((each) => each > +key);
  return keys.map((key) => ((codes.has(key) && !isAmong(key)) || isAbstention(key) ? null : key));
}

function standardised(
  raw: readonly number[],
  isScaled: boolean,
): Pick<Covariate, 'centre' | 'scale' | 'values' | 'missing'> {
  const seen = raw.filter((value) => !Number.isNaN(value));
  const centre = seen.reduce((sum, value) => sum + value, 0) / seen.length;
  const squares = seen.reduce((sum, value) => sum + (value - centre) ** 2, 0);
  const scale = isScaled ? Math.sqrt(squares / (seen.length - 1)) : 1;
  const values = Float64Array.from(raw, (value) => (value - centre) / scale);
  return { centre, scale, values, missing: raw.length - seen.length };
}

/** @param fitted How many respondents, from the first, the regressions learn from. */
function filledIn(terms: readonly Covariate[], fitted: number): Covariate[] {
  return terms.map((term) => {
    const others = terms.filter(({ column }) => column !== term.column);
    return { ...term, values: imputed(term, others, fitted) };
  });
}

/** Regression calibration. The plain mean would bias the other terms' effects. */
function imputed(
  { values, missing }: Covariate,
  others: readonly Covariate[],
  fitted: number,
): Float64Array {
  if (missing === 0) return values;
  const columns = [values.map(() => 1), ...others.map((other) => other.values.map((x) => x || 0))];
  const [known, ...seen] = [values, ...columns].map((column) =>
    column.filter((_, at) => at < fitted && !Number.isNaN(values[at])),
  );
  const whiten = whitening(
    seen.map((row, first) =>
      Float64Array.from(
        seen,
        (other, at) => dot(row, other) + (at === first ? RIDGE * row.length : 0),
      ),
    ),
  );
  const products = whiten?.(Float64Array.from(seen, (column) => dot(column, known)));
  const predicted = (at: number): number =>
    whiten && products ? dot(whiten(Float64Array.from(columns, (each) => each[at])), products) : 0;
  return values.map((value, at) => (Number.isNaN(value) ? predicted(at) : value));
}
