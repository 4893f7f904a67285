/** The key against true answers. */
import type { Figure, FitResult, Score } from '../../findings/result.js';
import { counted, grouped } from '../../data/phrases.js';
import { facts, heading, note, table, type Block, type Column } from './page.js';
import { cultureName } from './cultures.js';
import { fixed, name } from './wording.js';

const COLUMNS: readonly Column<Score['calibration'][number]>[] = [
  { title: 'Probability', cell: ({ from, to }) => `${fixed(from, 2)} to ${fixed(to, 2)}` },
  { title: 'Answers', isFigure: true, cell: ({ items }) => grouped(items) },
  { title: 'Expected right', isFigure: true, cell: (band) => percentage(band.meanProbability) },
  { title: 'Right', isFigure: true, cell: ({ accuracy }) => percentage(accuracy) },
];

export function scoreSection({
  score,
  data,
  cultures = null,
}: Pick<FitResult, 'score' | 'data'> & Partial<Pick<FitResult, 'cultures'>>): Block[] {
  if (score === null) return [];
  const { items, correct, accuracy, majority, brier, calibration } = score;
  const isYesNo = data.labels.length === 2;
  const credit = isYesNo ? 'counted as half right' : 'settled by lot';
  const ties = majority.ties > 0 ? ` (${counted(majority.ties, 'tie')} ${credit})` : '';
  return [
    heading('Against the true answers'),
    facts(
      [
        cultures ? `Key of ${name(cultureName(cultures, 1))}` : 'The key',
        `${percentage(accuracy)} right (${grouped(correct)} of ${grouped(items)})`,
      ],
      ['Majority vote', `${percentage(majority.accuracy)} right${ties}`],
      ['Brier score', fixed(brier, 3)],
    ),
    table(
      calibration.filter((band) => band.items > 0),
      COLUMNS,
    ),
    note(
      'The Brier score is the mean squared error of the probabilities: 0 is perfect, and ' +
        (isYesNo ? 'a coin gets 0.25. ' : 'a sure wrong answer gets 1. ') +
        'Where fewer answers are right than expected, the model is overconfident, as ' +
        'it is when respondents share their mistakes. The true answers had no part in the fit.',
    ),
  ];
}

/** To a tenth of a point. */
export function percentage(share: Figure | undefined): string {
  return typeof share === 'number' ? `${fixed(100 * share, 1)}%` : '';
}
