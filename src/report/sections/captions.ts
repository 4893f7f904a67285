/** Titles and guides that several sections of the page share. */
import type { Estimate, ModelResult, ItemResult } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { names, questionOf, sentences } from '../../findings/wording/phrases.js';
import { measuresOf } from '../../findings/measures.js';

export function titleOf(what: string, { source }: ModelResult['data']): string {
  const files = source?.files.map((file) => file.name.replace(/^.*[\\/]/, '')) ?? [];
  if (files.length === 0) return what;
  return `${what}: ${files.length === 1 ? isolated(files[0]) : names(files.map((id) => ({ id })))}`;
}

/** For a row of a figure. The id comes last, so that the page sees which questions open alike. */
export function itemName(item: Pick<ItemResult, 'id' | 'text'>): string {
  const question = questionOf(item);
  return question === null ? item.id : `${question} (${item.id})`;
}

export function intervalGuide(estimates: readonly Pick<Estimate, 'lower' | 'upper'>[]): string {
  return estimates.some(({ lower, upper }) => lower !== upper)
    ? 'Dots are estimates, and lines 95% intervals.'
    : 'Dots are estimates, which have no intervals.';
}

export function tableGuide({ respondents, items, checks }: ModelResult, unit: string): string {
  const hasIntervals = [respondents, items].some((rows) =>
    measuresOf(rows).some(({ of }) => rows.some((row) => of(row)?.lower !== of(row)?.upper)),
  );
  return sentences(
    hasIntervals && 'Brackets hold 95% intervals.',
    checks && `A small p means that the model fits the ${unit} badly.`,
  );
}
