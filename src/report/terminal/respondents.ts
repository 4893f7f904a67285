import type { Estimate, FitResult, RespondentResult } from '../../findings/result.js';
import { grouped } from '../../data/phrases.js';
import { heading, note, paragraph, table, type Block, type Column } from './page.js';
import { fixed, hiddenRows, interval } from './wording.js';

/** A longer table is cut to `END_ROWS` at each end. */
const MOST_ROWS = 25;
const END_ROWS = 5;

const COLUMNS: readonly Column<RespondentResult>[] = [
  { title: 'Respondent', cell: ({ id }) => id },
  { title: 'Ability', isFigure: true, cell: ({ ability }) => fixed(ability.mean, 2) },
  { title: '95% interval', isFigure: true, cell: ({ ability }) => interval(ability) },
  { title: 'Bias', isFigure: true, cell: ({ bias }) => fixed(bias?.mean, 2) },
  { title: 'Usual guess', cell: (row) => usualGuess(row)?.[0] ?? '' },
  { title: 'Share', isFigure: true, cell: (row) => fixed(usualGuess(row)?.[1].mean, 2) },
  { title: 'Guess rate', isFigure: true, cell: ({ guessRate }) => fixed(guessRate?.mean, 2) },
  { title: 'Responses', isFigure: true, cell: ({ responses }) => grouped(responses) },
];

function usualGuess({ biasByLabel }: RespondentResult): [string, Estimate] | undefined {
  return Object.entries(biasByLabel ?? {})
    .sort(([, a], [, b]) => b.mean - a.mean)
    .at(0);
}

/** Where every column applies, the count of responses gives way. */
function columnsFor({ cultures, respondents }: FitResult): readonly Column<RespondentResult>[] {
  if (cultures === null) return COLUMNS;
  const [{ biasByLabel, guessRate }] = respondents;
  const columns = COLUMNS.toSpliced(1, 0, {
    title: cultures[0].group === null ? 'Culture' : 'Group',
    cell: ({ culture }) => cultures[(culture ?? 1) - 1].group ?? String(culture),
  });
  return biasByLabel && guessRate ? columns.slice(0, -1) : columns;
}

export function respondentsSection(result: FitResult): Block[] {
  const ranked = result.respondents.toSorted((a, b) => b.ability.mean - a.ability.mean);
  const explanation = note(
    'Ability is the chance of knowing the answer to an item of difficulty 0.5; at 0, a respondent ' +
      'only guesses.' +
      (ranked[0].bias ? ' Bias is the chance of saying Yes when guessing.' : '') +
      (ranked[0].biasByLabel ? ' Beside the usual guess is its share of the guesses.' : '') +
      (ranked[0].guessRate
        ? ' The guess rate is the chance of guessing at an unknown answer, rather than saying so.'
        : ''),
  );
  return [...rankedTable(ranked, columnsFor(result)), explanation];
}

/** @param ranked Ablest first. */
export function rankedTable<Row>(ranked: readonly Row[], all: readonly Column<Row>[]): Block[] {
  if (ranked.length <= MOST_ROWS) return [heading('Respondents, ablest first'), table(ranked, all)];

  // `null` stands for the rows between the two ends.
  const ends = [...ranked.slice(0, END_ROWS), null, ...ranked.slice(-END_ROWS)];
  const columns = all.map((column, index) => ({
    ...column,
    cell: (row: Row | null) => (row ? column.cell(row) : index === 0 ? '…' : ''),
  }));
  return [
    heading(`Respondents: the ${END_ROWS} ablest and the ${END_ROWS} least able`),
    table(ends, columns),
    paragraph(hiddenRows(ranked.length - 2 * END_ROWS)),
  ];
}
