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

/** The same term, with more respondents after those of a fit. A missing value is average. */
export function extended(
  covariate: Covariate,
  texts: readonly string[],
  options: ReadOptions,
): Covariate {
  const { category, centre, scale, values } = covariate;
  const more = keysOf(texts, options).map((key) => {
    if (key === null) return 0;
    const value = category === null ? key.replace(',', '.') : key === wordKey(category);
    return (Number(value) - centre) / scale || 0;
  });
  return { ...covariate, values: Float64Array.from([...values, ...more]) };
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
  const covariates = terms.map((term) => {
    const others = terms.filter(({ column }) => column !== term.column);
    return { ...term, values: imputed(term, others) };
  });
  refuseRedundant(covariates);
  const warnings = [...groupBy(terms, ({ column }) => column)].flatMap(
    ([column, [{ missing }]]): Warning[] => {
      const message = `${quote(column)} is missing for ${counted(missing, 'respondent')}. They are kept, with ${traits.length > 1 ? 'the value that their other covariates predict' : 'its average'}.`;
      return missing > 0 ? [{ code: 'missing-covariate', message }] : [];
    },
  );
  return { ...responses, covariates, warnings: [...responses.warnings, ...warnings] };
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
    const reader = new NumberReader(options);
    const values = keys.map((key, at) => {
      const place = (): string => `The ${quote(column)} of respondent ${quote(respondents[at])}`;
      return key === null ? NaN : reader.values[reader.read(texts[at], key, place, () => '') - 1];
    });
    reader.refuseDoubts();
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

/** `null` where missing. A code of `--missing` that lies among the other numbers is a value here. */
function keysOf(texts: readonly string[], { missing }: ReadOptions): (string | null)[] {
  const [keys, codes] = [texts.map(wordKey), missingKeys(missing)];
  const others = [...new Set(keys)].filter((key) => !codes.has(key)).map(Number);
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

/** Regression calibration. The plain mean would bias the other terms' effects. */
function imputed({ values, missing }: Covariate, others: readonly Covariate[]): Float64Array {
  if (missing === 0) return values;
  const columns = [values.map(() => 1), ...others.map((other) => other.values.map((x) => x || 0))];
  const seen = columns.map((column) => column.filter((_, at) => !Number.isNaN(values[at])));
  const whiten = whitening(
    seen.map((row, first) =>
      Float64Array.from(
        seen,
        (other, at) => dot(row, other) + (at === first ? RIDGE * row.length : 0),
      ),
    ),
  );
  const known = values.filter((value) => !Number.isNaN(value));
  const products = whiten?.(Float64Array.from(seen, (column) => dot(column, known)));
  const predicted = (at: number): number =>
    whiten && products ? dot(whiten(Float64Array.from(columns, (each) => each[at])), products) : 0;
  return values.map((value, at) => (Number.isNaN(value) ? predicted(at) : value));
}
