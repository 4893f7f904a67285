/** The classes and their profiles, as tables. */
import { isGraded, type ClassResult, type LatentClass } from '../../findings/classes/result.js';
import type { Estimate } from '../../findings/result.js';
import { quoted, sentences } from '../../findings/wording/phrases.js';
import { estimateColumn, numberColumn, numbered, textColumn, type Listing } from '../columns.js';

export interface ProfileRow {
  readonly id: string;
  readonly label: string;
  /** By class. */
  readonly chances: readonly Estimate[];
}

export function className(index: number): string {
  return `Class ${index + 1}`;
}

export function classesListing(result: ClassResult): Listing<LatentClass & { number: number }> {
  const [column, guide] = isGraded(result)
    ? [
        'Their mean membership',
        'A class is a pure type, and its share the population’s mean membership in it. Respondents are counted where they belong most.',
      ]
    : [
        'Their mean probability',
        'A share is of the population. Respondents are counted in their likeliest class.',
      ];
  return {
    title: 'Classes',
    guide,
    rows: numbered(result.classes),
    columns: [
      numberColumn('Class', ({ number }) => number, 0),
      estimateColumn('Share', ({ share }) => share),
      numberColumn('Respondents', ({ respondents }) => respondents, 0),
      numberColumn(column, ({ meanMembership }) => meanMembership, 2),
    ],
  };
}

/** Of two labels, only the second has a row. */
export function profilesListing({ classes, data }: ClassResult): Listing<ProfileRow> {
  const rows = classes[0].items.flatMap(({ id, probabilities }, item) => {
    const labels = data.labels.filter((label) => Object.hasOwn(probabilities, label));
    return labels.slice(Number(labels.length === 2)).map((label) => ({
      ...{ id, label },
      chances: classes.map(({ items }) => items[item].probabilities[label]),
    }));
  });
  const hasOneLabel = rows.every(({ label }) => label === rows[0].label);
  const estimates = rows.flatMap(({ chances }) => chances);
  const bounded = estimates.filter(({ lower }) => lower !== null).length;
  return {
    title: 'Profiles',
    guide: sentences(
      `The chance that a member of the class answers ${hasOneLabel ? quoted(rows[0].label) : 'so'}${bounded > 0 ? ', with its 95% interval' : ''}.`,
      bounded > 0 && bounded < estimates.length && 'An estimate on the boundary has none.',
    ),
    rows,
    columns: [
      textColumn('Item', ({ id }) => id),
      textColumn('Response', ({ label }) => (hasOneLabel ? '' : label)),
      ...classes.map((_, each) =>
        estimateColumn<ProfileRow>(className(each), ({ chances }) => chances[each]),
      ),
    ],
  };
}

/** Those on which the classes differ most, in their own order. */
export function mostTelling(rows: readonly ProfileRow[], most: number): ProfileRow[] {
  const spreadOf = ({ chances }: ProfileRow): number =>
    Math.max(...chances.map(({ mean }) => mean)) - Math.min(...chances.map(({ mean }) => mean));
  const kept = new Set(rows.toSorted((a, b) => spreadOf(b) - spreadOf(a)).slice(0, most));
  return rows.filter((row) => kept.has(row));
}
