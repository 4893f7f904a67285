/** What `predict` and `next` print. */
import type { NextItem, NextResult } from '../../commands/next.js';
import type { PredictResult } from '../../commands/predict/predict.js';
import { probability } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import { measuresOf } from '../../findings/measures.js';
import type { ModelItem, ModelRespondent } from '../../findings/result.js';
import { cultureName } from '../../findings/wording/phrases.js';
import { numberColumn, textColumn, type Column } from '../../report/columns.js';
import { measureColumn } from '../../report/listings/estimates.js';
import { ITEM, RESPONDENT, RESPONSES } from '../../report/listings/units.js';
import { dataSection } from '../../report/terminal/data.js';
import { scoreSection } from '../../report/terminal/key.js';
import { cutTable, meanOnly } from '../../report/terminal/layout.js';
import { heading, note, paragraph, table, type Block } from '../../report/terminal/page.js';

const MOST_ROWS = 60;
const MOST_MEASURES = 3;

export function summarizePrediction(result: PredictResult): Block[] {
  const { items, respondents, cultures, calibration } = result;
  const answers = items.at(0)?.answer
    ? ([ITEM.answer, ITEM.probability, ITEM.majority] as Column<object>[])
    : [];
  const keys = cultures?.map((culture, index) => ({
    title: `New items: ${cultureName({ cultures }, index)}`,
    rows: culture.items,
  })) ?? [{ title: 'New items', rows: items }];
  const culture = numberColumn<ModelRespondent>('Culture', (row) => row.culture, 0);
  return [
    ...dataSection(result),
    ...keys.flatMap(({ title, rows }) => section<ModelItem>(title, rows, [ITEM.id, ...answers])),
    ...(answers.length > 0 && calibration?.strength
      ? [note('The probabilities are adjusted for the run’s misfit, as its own were.')]
      : []),
    ...scoreSection({ ...result, cultures: null }),
    ...section(`New respondents`, respondents, [RESPONDENT.id, culture]),
  ];
}

function section<Row extends { responses: number }>(
  title: string,
  rows: readonly Row[],
  first: readonly Column<Row>[],
): Block[] {
  if (rows.length === 0) return [];
  const measures = measuresOf(rows).slice(0, MOST_MEASURES).map(measureColumn);
  // Beside the answers, there is no room for an interval.
  const shown = measures.map((each, at) => (at === 0 && first.length <= 2 ? each : meanOnly(each)));
  return [
    heading(title),
    ...cutTable({ rows, columns: [...first, ...shown, RESPONSES] }, MOST_ROWS),
  ];
}

export function summarizeNext({ items }: NextResult): Block[] {
  if (items.length === 0)
    return [paragraph('Every answer is certain, so no response would gain anything.')];
  return [
    heading(`The ${counted(items.length, 'item')} most worth another response`),
    table<NextItem>(items, [
      ITEM.id,
      textColumn('Answer', ({ answer }) => answer),
      numberColumn('Probability', (item) => item.probability, probability),
      RESPONSES,
      numberColumn('Gain', ({ gain }) => gain, 3),
      textColumn('Ask', ({ ask }) => ask.join(', ') || '(someone new)'),
    ]),
    note(
      'The gain is the expected fall in the item’s Brier score if the first of those to ask answers it; a coin scores 0.25. ' +
        'Nobody is named who has answered it. Add the new responses, fit again, and repeat.',
    ),
  ];
}
