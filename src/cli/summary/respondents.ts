import type { FitResult, RespondentResult } from '../../analysis/result.js';
import { grouped } from '../../data/phrases.js';
import { heading, note, paragraph, table, type Block, type Column } from '../terminal/page.js';
import { fixed, hiddenRows, interval } from './wording.js';

/** A longer table is cut to `END_ROWS` at each end. */
const MOST_ROWS = 25;
const END_ROWS = 5;

const COLUMNS: readonly Column<RespondentResult>[] = [
  { title: 'Respondent', cell: ({ id }) => id },
  { title: 'Ability', isFigure: true, cell: ({ ability }) => fixed(ability.mean, 2) },
  { title: '95% interval', isFigure: true, cell: ({ ability }) => interval(ability) },
  { title: 'Bias', isFigure: true, cell: ({ bias }) => fixed(bias?.mean, 2) },
  { title: 'Responses', isFigure: true, cell: ({ responses }) => grouped(responses) },
];

export function respondentsSection({ respondents }: FitResult): Block[] {
  const ranked = respondents.toSorted((a, b) => b.ability.mean - a.ability.mean);
  const explanation = note(
    'Ability is the chance of knowing the answer to an item of difficulty 0.5; at 0, a respondent ' +
      'only guesses.' +
      (ranked[0].bias ? ' Bias is the chance of saying Yes when guessing.' : ''),
  );
  if (ranked.length <= MOST_ROWS)
    return [heading('Respondents, ablest first'), table(ranked, COLUMNS), explanation];

  // `null` stands for the rows between the two ends.
  const ends = [...ranked.slice(0, END_ROWS), null, ...ranked.slice(-END_ROWS)];
  const columns = COLUMNS.map((column, index) => ({
    ...column,
    cell: (row: RespondentResult | null) => (row ? column.cell(row) : index === 0 ? '…' : ''),
  }));
  return [
    heading(`Respondents: the ${END_ROWS} ablest and the ${END_ROWS} least able`),
    table(ends, columns),
    paragraph(hiddenRows(ranked.length - 2 * END_ROWS)),
    explanation,
  ];
}
