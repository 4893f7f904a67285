/** How the report writes names, lists and figures. */
import { fixed, pValue as plainPValue } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import { isolated } from '../direction.js';
import { numberColumn, type Column } from '../table.js';
import type { Estimate, FitResult, ItemResult } from '../../findings/result.js';

const LISTS = { mostNames: 6, mostCharacters: 300 };

/** A culture's `meanAbility`. It is not on the scale of the abilities, so it goes by another name. */
export const KNOWING = 'Chance of knowing an average item';

export function quoted(label: string): string {
  return `“${isolated(label)}”`;
}

/** Where the file gave one beside the id. */
export function questionOf({ id, text }: ItemResult): string | null {
  return text === id ? null : text;
}

/** For a row of a figure. The id comes last, so that the page sees which questions open alike. */
export function itemName(item: ItemResult): string {
  const question = questionOf(item);
  return question === null ? item.id : `${question} (${item.id})`;
}

/** The first few. Questions and other phrases are quoted, or they would run into the sentence. */
export function names(units: readonly { readonly id: string }[]): string {
  const first = units.slice(0, LISTS.mostNames).map(({ id }) => id);
  let length = 0;
  const shown = first
    .map(first.some((id) => /[\s,?]/.test(id)) ? quoted : isolated)
    .filter((text) => (length += text.length) <= LISTS.mostCharacters || length === text.length);
  const rest = units.length - shown.length;
  return listed(rest > 0 ? [...shown, `${grouped(rest)} more`] : shown, 'and');
}

/** Bare numbers would not read as names, so they get the noun. */
export function named(units: readonly { readonly id: string }[], noun: string): string {
  if (!units.slice(0, LISTS.mostNames).some(({ id }) => /^\d+$/.test(id))) return names(units);
  return `${noun}${units.length === 1 ? '' : 's'} ${names(units)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Joins those that are there. */
export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** It stays on one line. */
export function pValue(share: number, draws: number): string {
  return plainPValue(share, draws).replaceAll(' ', '\u00a0');
}

/** The eigenvalue that the first is set against: with K cultures, number K + 1. */
export function laterEigenvalue({ cultures }: FitResult): string {
  const number = (cultures?.length ?? 1) + 1;
  return (
    ['the second', 'the third', 'the fourth', 'the fifth'].at(number - 2) ?? `number ${number}`
  );
}

/** The check of eigenvalues takes only some of the respondents, if they are many or share few items. */
export function correlations({ checks, data }: FitResult): string {
  const taken = checks?.eigenvalueRatio?.respondents ?? data.respondents;
  return `the correlations among ${taken < data.respondents ? `${grouped(taken)} of ` : ''}the respondents`;
}

/** By `--sampler published`, wherever a bias is not ½. */
export function missesPosterior(result: FitResult): boolean {
  return isWarned(result, 'published-sampler');
}

export function isWarned({ warnings }: FitResult, code: string): boolean {
  return warnings.some((warning) => warning.code === code);
}

export function isUnconverged({ convergence, search }: FitResult): boolean {
  return (convergence ?? search)?.converged === false;
}

/** Why the key's probabilities are not the model's chances of its answers; empty if they are. */
export function doubtOfProbabilities(result: FitResult): string {
  if (missesPosterior(result)) return 'The probabilities are not those of the posterior.';
  if ((result.convergence?.modes.length ?? 1) > 1)
    return 'The probabilities are averages over the modes, and say how the chains divided.';
  return isUnconverged(result) ? 'The run has not converged, so the probabilities may be off.' : '';
}

/** These methods pick one key, and give each of its answers a probability of 1. */
export function picksKey({ method }: FitResult): boolean {
  return method === 'jml' || method === 'anneal';
}

/** @param culture From 0. */
export function cultureName({ cultures }: FitResult, culture: number): string {
  return cultures?.[culture].group ?? `Culture ${culture + 1}`;
}

export function titleOf(what: string, { source }: FitResult['data']): string {
  const files = source?.files.map((file) => file.name.replace(/^.*[\\/]/, '')) ?? [];
  if (files.length === 0) return what;
  return `${what}: ${files.length === 1 ? isolated(files[0]) : names(files.map((id) => ({ id })))}`;
}

export function dataSize({ respondents, items, responses }: FitResult['data']): string {
  return `${counted(responses, 'response')} of ${counted(respondents, 'respondent')} to ${counted(items, 'item')}`;
}

export function intervalGuide(estimates: readonly Pick<Estimate, 'lower' | 'upper'>[]): string {
  return estimates.some(({ lower, upper }) => lower !== upper)
    ? 'Dots are estimates, and lines 95% intervals.'
    : 'Dots are estimates, which have no intervals.';
}

export function tableGuide({ respondents, checks }: FitResult, unit: string): string {
  return sentences(
    respondents.some(({ ability }) => ability.lower !== ability.upper) &&
      'Brackets hold 95% intervals.',
    checks && `A small p means that the model fits the ${unit} badly.`,
  );
}

/** The mean, and its interval where there is one. */
export function estimateColumn<Row>(
  title: string,
  estimateOf: (row: Row) => Pick<Estimate, 'mean' | 'lower' | 'upper'> | null,
): Column<Row> {
  return numberColumn(
    title,
    {
      '': (row) => estimateOf(row)?.mean,
      lower: (row) => estimateOf(row)?.lower,
      upper: (row) => estimateOf(row)?.upper,
    },
    (mean, row) => {
      const { lower = null, upper = null } = estimateOf(row) ?? {};
      const interval = lower === upper ? '' : ` [${fixed(lower, 2)}, ${fixed(upper, 2)}]`;
      return fixed(mean, 2) + interval;
    },
  );
}
