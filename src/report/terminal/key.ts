/** The answer key, and where it differs from a vote. */
import type { ConsensusItem } from '../../findings/consensus/result.js';
import { certainty, isOverturned, SETTLED } from '../../findings/answer-key.js';
import type { FitResult, ItemResult } from '../../findings/result.js';
import { counted, grouped } from '../../data/phrases.js';
import { NO, YES } from '../../data/responses.js';
import { heading, note, paragraph, table, type Block, type Column } from './page.js';
import { fixed, hiddenRows, name, names, probability } from './wording.js';

/** A key of more items is cut to `CUT_ROWS`. */
const MOST_ROWS = 60;
const CUT_ROWS = 10;

/** What is optional here, classical consensus analysis does not have. */
type Row = ConsensusItem & Partial<Pick<ItemResult, 'known' | 'difficulty'>>;
type Keyed = { items: Row[] } & Pick<FitResult, 'data'> &
  Partial<Pick<FitResult, 'cultures' | 'convergence'>>;

const COLUMNS: readonly Column<Row>[] = [
  { title: 'Item', cell: ({ id }) => id },
  { title: 'Answer', cell: ({ answer }) => answer },
  {
    title: 'Probability',
    isFigure: true,
    cell: (item) => (item.known ? 'known' : probability(certainty(item))),
  },
  { title: 'Majority', cell: (item) => item.majority ?? (item.responses > 0 ? '(tie)' : '(none)') },
  { title: 'Difficulty', isFigure: true, cell: ({ difficulty }) => fixed(difficulty?.mean, 2) },
  { title: 'Question', cell: ({ id, text }) => (text === id ? '' : (text ?? '')) },
];

export function keySection({ items, data, cultures = null, convergence = null }: Keyed): Block[] {
  if (cultures !== null) return [];
  const count = (test: (item: Row) => boolean): string => grouped(items.filter(test).length);
  const labels = data.multipleChoice ? data.labels : [data.labels[YES], data.labels[NO]];
  const [first, ...rest] = labels.map(
    (label) => `"${name(label)}" for ${count(({ answer }) => answer === label)}`,
  );
  const overview =
    `The answer is ${first} of ${counted(items.length, 'item')}, ` +
    `${rest.with(-1, `and ${rest[rest.length - 1]}`).join(', ')}. ` +
    `Answers with a probability of ${SETTLED} or more: ${count((item) => certainty(item) >= SETTLED)}.`;
  const explanation = note(
    'Probability is the chance that the answer is right, if the model is.' +
      (items[0].difficulty
        ? ' Difficulty runs from 0 (everyone knows) to 1 (everyone guesses).'
        : ''),
  );

  const isBlend = convergence !== null && convergence.modes.length > 1;
  const title = heading(isBlend ? 'Answer key, averaged over the modes' : 'Answer key');
  if (items.length <= MOST_ROWS)
    return [title, paragraph(overview), table(items, COLUMNS), explanation];
  return [
    title,
    paragraph(`${overview} The least certain are these.`),
    table(items.toSorted((a, b) => certainty(a) - certainty(b)).slice(0, CUT_ROWS), COLUMNS),
    paragraph(hiddenRows(items.length - CUT_ROWS)),
    explanation,
  ];
}

export function overturnedSection({ items, cultures }: FitResult): Block[] {
  // A vote across cultures has no one key to be compared with.
  if (cultures !== null) return [];
  const overturned = items.filter(isOverturned);
  const ties = items.filter(({ majority, responses }) => majority === null && responses > 0).length;
  const overview =
    (overturned.length === 0
      ? 'The key never overturns the majority'
      : `The key overturns the majority on ${counted(overturned.length, 'item')}`) +
    (ties > 0 ? `, and breaks ${counted(ties, 'tie')}` : '');
  const title = heading('Against a majority vote');
  if (overturned.length === 0) return [title, paragraph(`${overview}.`)];

  const explanation = note(
    'A vote counts everyone alike. The model gives more weight to abler respondents, and to ' +
      "responses that go against a respondent's habit of guessing.",
  );
  if (items.length <= MOST_ROWS) {
    const ids = overturned.map(({ id }) => id);
    return [title, paragraph(`${overview}. Overturned: ${names(ids)}.`), explanation];
  }
  const hidden = overturned.length - CUT_ROWS;
  return [
    title,
    paragraph(`${overview}. The most certain first:`),
    table(overturned.sort((a, b) => certainty(b) - certainty(a)).slice(0, CUT_ROWS), COLUMNS),
    ...(hidden > 0 ? [paragraph(hiddenRows(hidden))] : []),
    explanation,
  ];
}
