/** A row for each response, with its fitted probability and p-value, as CSV. */
import { forEachInLine, responseNames, YES } from '../data/responses.js';
import type { SampledFit } from '../findings/fit.js';
import { csvField, csvHeader } from '../store/csv.js';
import { FLOAT32_DIGITS } from '../store/draws-table.js';

const CELL_COLUMNS = ['respondent', 'item', 'response', 'answer', 'probability_yes', 'p_value'];

export function cellColumns({ result }: SampledFit): string[] {
  return result.cultures ? [...CELL_COLUMNS, 'culture'] : CELL_COLUMNS;
}

/**
 * By item, then by response. A response's p-value is the chance of giving it again (eq. 20), which
 * settles the chance of Yes only where No is the one other response.
 */
export function* cellRows(fitted: SampledFit): Generator<string> {
  const { data } = fitted;
  const { cultures, items, respondents } = fitted.result;
  const [ids, responses] = [data.respondents.map(csvField), responseNames(data).map(csvField)];
  const isYesNo = !data.multipleChoice && data.dontKnow === undefined;
  const pValues = fitted.chains.responsePValues as Float32Array;
  yield csvHeader(cellColumns(fitted), data.respondents, data.items, responseNames(data));
  let response = 0;
  for (const [index, item] of data.items.map(csvField).entries()) {
    const answers = (cultures ?? [{ items }]).map((key) => csvField(key.items[index].answer ?? ''));
    let rows = '';
    forEachInLine(data.byItem, index, (respondent, label) => {
      const { culture } = respondents[respondent];
      const pValue = pValues[response++];
      const yes = isYesNo ? (label === YES ? pValue : 1 - pValue).toPrecision(FLOAT32_DIGITS) : '';
      rows +=
        `${ids[respondent]},${item},${responses[label]},${answers[(culture ?? 1) - 1]},` +
        `${yes},${pValue.toPrecision(FLOAT32_DIGITS)}${culture === null ? '' : `,${culture}`}\n`;
    });
    yield rows;
  }
}
