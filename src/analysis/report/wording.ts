/** How the report writes names, lists and figures. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import { numberColumn, type Column } from '../../report/table.js';
import type { Estimate, FitResult, ItemResult } from '../result.js';

/** In characters. */
const LONGEST = { name: 40, cell: 200 };
const MOST_NAMES = 6;

/** An answer this probable is settled. */
export const SETTLED = 0.95;

/** A user's id or label, short enough for a sentence or an axis. */
export function name(text: string): string {
  return cut(text, LONGEST.name);
}

export function cellText(text: string): string {
  return cut(text, LONGEST.cell);
}

export function quoted(label: string): string {
  return `“${name(label)}”`;
}

export function names(units: readonly { readonly id: string }[]): string {
  const shown = units.slice(0, MOST_NAMES).map(({ id }) => name(id));
  const rest = units.length - shown.length;
  return listed(rest > 0 ? [...shown, `${grouped(rest)} more`] : shown, 'and');
}

/** Bare numbers would not read as names, so they get the noun. */
export function named(units: readonly { readonly id: string }[], noun: string): string {
  if (!units.slice(0, MOST_NAMES).some(({ id }) => /^\d+$/.test(id))) return names(units);
  return `${noun}${units.length === 1 ? '' : 's'} ${names(units)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Joins those that are there. */
export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** A share of `draws` replicates is never truly 0. */
export function pValue(share: number, draws: number): string {
  return share > 0
    ? `p\u00a0=\u00a0${fixed(share, share < 0.01 ? 3 : 2)}`
    : `p\u00a0<\u00a0${fixed(Math.ceil(1000 / draws) / 1000, 3)}`;
}

/** The eigenvalue that the first is set against: with K cultures, number K + 1. */
export function laterEigenvalue({ cultures }: FitResult): string {
  const number = (cultures?.length ?? 1) + 1;
  return (
    ['the second', 'the third', 'the fourth', 'the fifth'].at(number - 2) ?? `number ${number}`
  );
}

/** These methods pick one key, and give each of its answers a probability of 1. */
export function picksKey({ method }: FitResult): boolean {
  return method === 'jml' || method === 'anneal';
}

export function certainty({ answer, probabilities }: ItemResult): number {
  return probabilities[answer];
}

export function isOverturned({ answer, majority }: ItemResult): boolean {
  return majority !== null && majority !== answer;
}

/** @param culture From 0. */
export function cultureName({ cultures }: FitResult, culture: number): string {
  const group = cultures?.[culture].group ?? null;
  return group === null ? `Culture ${culture + 1}` : name(group);
}

export function titleOf(what: string, { source }: FitResult['data']): string {
  const files = source?.files.map((file) => ({ id: file.name.replace(/^.*[\\/]/, '') })) ?? [];
  return files.length === 0 ? what : `${what}: ${names(files)}`;
}

export function dataSize({ respondents, items, responses }: FitResult['data']): string {
  return `${counted(responses, 'response')} of ${counted(respondents, 'respondent')} to ${counted(items, 'item')}`;
}

export function intervalGuide(estimates: readonly Pick<Estimate, 'lower' | 'upper'>[]): string {
  return estimates.some(({ lower, upper }) => lower !== upper)
    ? 'Dots are estimates, and lines 95% intervals.'
    : 'Dots are estimates; this method gives no intervals.';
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
    (row) => estimateOf(row)?.mean,
    (mean, row) => {
      const { lower = null, upper = null } = estimateOf(row) ?? {};
      const interval = lower === upper ? '' : ` [${fixed(lower, 2)}, ${fixed(upper, 2)}]`;
      return fixed(mean, 2) + interval;
    },
  );
}

function cut(text: string, longest: number): string {
  const characters = Array.from(text);
  if (characters.length <= longest) return text;
  const tail = Math.floor(longest / 3);
  return [...characters.slice(0, longest - tail - 1), '…', ...characters.slice(-tail)].join('');
}
