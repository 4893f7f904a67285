/** How the key grew surer as the particle filter took in respondents. */
import type { FitResult } from '../../analysis/result.js';
import { counted, grouped } from '../../data/phrases.js';
import type { Filter } from '../../estimators/estimator.js';
import { heading, note, paragraph, table, type Block } from '../terminal/page.js';
import { probability } from './wording.js';

const MOST_ROWS = 8;
/** With this share of the answers settled, the rest are too few to call for more respondents. */
const NEARLY_ALL = 0.95;

export function enoughSection({ filter, data }: Pick<FitResult, 'filter' | 'data'>): Block[] {
  if (filter === null || filter.steps.length === 0) return [];
  const { steps } = filter;
  const count = Math.min(MOST_ROWS, steps.length);
  const rows = Array.from({ length: count }, (_, row) => {
    const asked = Math.round(((row + 1) * steps.length) / count);
    return { ...steps[asked - 1], asked };
  });
  const held = steps.findLastIndex((step) => step.baseRateHeld) + 1;
  return [
    heading('Have I asked enough people?'),
    paragraph(verdict(steps, data.items)),
    table(rows, [
      { title: 'Respondents', isFigure: true, cell: ({ asked }) => grouped(asked) },
      { title: 'Settled answers', isFigure: true, cell: (row) => grouped(row.settledItems) },
      { title: 'Mean probability', isFigure: true, cell: (row) => probability(row.certainty) },
    ]),
    note(
      'An answer is settled when its probability is 0.95 or more. The way there depends on the ' +
        'order of the respondents, but the last row does not.' +
        (held > 0 ? ` Up to respondent ${grouped(held)}, the base rate was held at 0.5.` : ''),
    ),
  ];
}

function verdict(steps: Filter['steps'], items: number): string {
  const { settledItems, certainty } = steps[steps.length - 1];
  const open = items - settledItems;
  if (open === 0) return 'Yes. Every answer is settled.';
  const wrong = Math.round(items * (1 - certainty));
  const state =
    `${grouped(settledItems)} of ${counted(items, 'answer')} are settled, and the model expects ` +
    `${wrong === 0 ? 'less than one' : `about ${grouped(wrong)}`} of the ${grouped(items)} to be wrong.`;
  if (settledItems >= NEARLY_ALL * items) return `Yes, for nearly every item. ${state}`;

  const recent = Math.ceil(steps.length / 4);
  const gained = settledItems - (steps[steps.length - 1 - recent]?.settledItems ?? 0);
  const last = recent === 1 ? 'The last respondent' : `The last ${counted(recent, 'respondent')}`;
  const outlook =
    gained > 0
      ? `${last} settled ${grouped(gained)} more, so asking others is likely to help.`
      : `${last} settled no more, so it may take many more people, or abler ones.`;
  return `Not yet. ${state} ${outlook}`;
}
