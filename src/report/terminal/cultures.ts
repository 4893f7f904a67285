/** Cultures or groups: who is in them, how able they are, and each one's key. */
import type { Culture, Differences, FitResult, ItemResult } from '../../findings/result.js';
import { counted, grouped } from '../../data/phrases.js';
import {
  facts,
  heading,
  note,
  paragraph,
  table,
  type Block,
  type Column,
  type Fact,
} from './page.js';
import { widthOf } from './width.js';
import { fixed, hiddenRows, interval, name, names, percent, probability } from './wording.js';

/** What a page leaves for keys side by side, beside the items' ids and the last column. */
const ROOM_FOR_KEYS = 60;
const MOST_PAIRS = 10;
/** A key of more items is cut to `CUT_ROWS`. */
const MOST_ROWS = 60;
const CUT_ROWS = 20;
const CONFIDENT = 0.95;

/** `culture` counts from 1. */
export function cultureName(cultures: readonly Culture[], culture: number): string {
  return cultures[culture - 1].group ?? `Culture ${culture}`;
}

export function culturesSection({ cultures, differences, respondents }: FitResult): Block[] {
  if (cultures === null || differences === null) return [];
  const areKnown = cultures[0].group !== null;
  const rows = cultures.map((culture, index) => ({ ...culture, number: index + 1 }));
  const members = rows.map(({ number }): Fact => [
    cultureName(cultures, number),
    names(respondents.filter(({ culture }) => culture === number).map(({ id }) => id)),
  ]);
  const unsure = respondents.flatMap(({ id, cultureProbabilities }) => {
    const best = Math.max(...(cultureProbabilities ?? []));
    return best < CONFIDENT ? `${name(id)} (${fixed(best, 2)})` : [];
  });
  return [
    heading(areKnown ? 'Groups, largest first' : 'Cultures, largest first'),
    table(rows, [
      { title: areKnown ? 'Group' : 'Culture', cell: (row) => row.group ?? String(row.number) },
      { title: 'Members', isFigure: true, cell: (row) => grouped(row.respondents) },
      { title: 'Share', isFigure: true, cell: ({ share }) => percent(share) },
      { title: 'Mean ability', isFigure: true, cell: (row) => fixed(row.meanAbility.mean, 2) },
      { title: '95% interval', isFigure: true, cell: (row) => interval(row.meanAbility) },
    ]),
    ...(areKnown ? [] : [facts(...members, ['Unsure', names(unsure) || 'nobody'])]),
    ...abilityDifferences(cultures, differences),
    note(
      "Mean ability is the members' chance of knowing an item of average difficulty for them." +
        (areKnown
          ? ''
          : ` Each respondent is listed in their likeliest culture, and is unsure if its probability is under ${CONFIDENT}.`),
    ),
  ];
}

function abilityDifferences(cultures: readonly Culture[], { meanAbility }: Differences): Block[] {
  const widest = meanAbility.toSorted((a, b) => Math.abs(b.mean) - Math.abs(a.mean));
  return [
    table(widest.slice(0, MOST_PAIRS), [
      { title: 'Mean ability of', cell: ({ first }) => cultureName(cultures, first) },
      { title: 'Less that of', cell: ({ second }) => cultureName(cultures, second) },
      { title: 'Difference', isFigure: true, cell: ({ mean }) => fixed(mean, 2) },
      { title: '95% interval', isFigure: true, cell: interval },
    ]),
    ...(widest.length > MOST_PAIRS ? [paragraph(hiddenRows(widest.length - MOST_PAIRS))] : []),
  ];
}

type Row = Differences['items'][number] & { readonly index: number };

export function keysSection({ cultures, differences, convergence }: FitResult): Block[] {
  if (cultures === null || differences === null) return [];
  const all = differences.items.map((item, index): Row => ({ ...item, index }));
  const disputed = all.filter((item) => item.probability >= CONFIDENT).map(({ id }) => id);
  const agreed = all.filter((item) => item.probability <= 1 - CONFIDENT).length;
  const isCut = all.length > MOST_ROWS;
  const rows = isCut
    ? all.toSorted((a, b) => b.probability - a.probability).slice(0, CUT_ROWS)
    : all;
  const keys = cultures.map(({ items }, culture): Column<Row> => ({
    title: name(cultureName(cultures, culture + 1)),
    cell: ({ index }) => answerOf(items[index]),
  }));
  const widest = Math.max(
    ...keys.flatMap(({ title, cell }) => [title, ...rows.map(cell)]).map(widthOf),
  );
  const across = Math.max(1, Math.floor(ROOM_FOR_KEYS / (widest + 2)));
  const tables = Array.from({ length: Math.ceil(keys.length / across) }, (_, part) =>
    table(rows, [
      { title: 'Item', cell: ({ id }) => id },
      ...keys.slice(part * across, (part + 1) * across),
      { title: 'Differ', isFigure: true, cell: (row) => probability(row.probability) },
    ]),
  );
  const isBlend = convergence !== null && convergence.modes.length > 1;
  return [
    heading(isBlend ? 'Answer keys, averaged over the modes' : 'Answer keys'),
    paragraph(
      `With a probability of ${CONFIDENT} or more, the keys agree on ${grouped(agreed)} of ` +
        `${counted(all.length, 'item')}, and differ on ${grouped(disputed.length)}` +
        (disputed.length > 0 ? `: ${names(disputed)}.` : '.') +
        (isCut ? ' The likeliest to differ are these.' : ''),
    ),
    ...tables,
    ...(isCut ? [paragraph(hiddenRows(all.length - CUT_ROWS))] : []),
    note(
      'Beside each answer is the chance that it is right for those respondents, if the model is. ' +
        'Differ is the chance that the keys are not all the same.',
    ),
  ];
}

function answerOf({ answer, known, probabilities }: ItemResult): string {
  const chance = probabilities[answer] >= 0.995 ? '>0.99' : fixed(probabilities[answer], 2);
  return `${name(answer)} (${known ? 'known' : chance})`;
}
