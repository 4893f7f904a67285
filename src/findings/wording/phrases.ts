/** How findings write names, lists and figures. */
import { fixed, pValue as plainPValue, type Figure } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Culture, Estimate, ModelResult, ItemResult } from '../result.js';
import { isolated } from './direction.js';

const LISTS = { mostNames: 12, mostCharacters: 300 };

export function quoted(label: string): string {
  return `“${isolated(label)}”`;
}

/** Where the file gave one beside the id. */
export function questionOf({ id, text }: Pick<ItemResult, 'id' | 'text'>): string | null {
  return text === id ? null : text;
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
export function laterEigenvalue({ cultures }: ModelResult): string {
  const number = (cultures?.length ?? 1) + 1;
  return (
    ['the second', 'the third', 'the fourth', 'the fifth'].at(number - 2) ?? `number ${number}`
  );
}

/** The check of eigenvalues takes only some of the respondents, if they are many or share few items. */
export function correlations({ checks, data }: ModelResult): string {
  const taken = checks?.eigenvalueRatio?.respondents ?? data.respondents;
  return `the correlations among ${taken < data.respondents ? `${grouped(taken)} of ` : ''}the respondents`;
}

/** By `--sampler published`, wherever a bias is not ½. */
export function missesPosterior(result: ModelResult): boolean {
  return isWarned(result, 'published-sampler');
}

export function isWarned({ warnings }: ModelResult, code: string): boolean {
  return warnings.some((warning) => warning.code === code);
}

export function isUnconverged({ convergence, search }: ModelResult): boolean {
  return (convergence ?? search)?.converged === false;
}

/** @param culture From 0. */
export function cultureName(
  { cultures }: { readonly cultures?: readonly Pick<Culture, 'group'>[] | null },
  culture: number,
): string {
  return cultures?.[culture].group ?? `Culture ${culture + 1}`;
}

export function dataSize({ respondents, items, responses }: ModelResult['data']): string {
  return `${counted(responses, 'response')} of ${counted(respondents, 'respondent')} to ${counted(items, 'item')}`;
}

/** Joins those that are there. */
export function clauses(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('; ');
}

/** To a tenth of a point. */
export function percentage(share: Figure | undefined): string {
  return typeof share === 'number' ? `${fixed(100 * share, 1)}%` : '';
}

export function interval({ lower, upper }: Pick<Estimate, 'lower' | 'upper'>): string {
  return lower === null || upper === null ? '' : `${fixed(lower, 2)} to ${fixed(upper, 2)}`;
}

export function cultureNoun(cultures: readonly Culture[]): 'culture' | 'group' {
  return cultures[0].group === null ? 'culture' : 'group';
}
