/** Simulated data as CSV, in pieces. */
import { responseNames, type ResponseList } from '../../data/responses.js';
import { csvField, csvHeader } from '../../store/csv.js';
import { cultureOf, keyOf, type Truth } from './given-state.js';
import { largestCulture } from './parameters.js';

export function cultureName(culture: number): string {
  return `culture${culture + 1}`;
}

/** Each kind of response, after its comma. */
function cellsOf({ questionnaire }: Truth): string[] {
  return responseNames(questionnaire).map((name) => `,${csvField(name)}`);
}

/** @param headings Of the columns after those that describe a respondent. */
function headerOf({ questionnaire }: Truth, headings: readonly string[], group?: string): string {
  const { respondents, items } = questionnaire;
  const all = ['respondent'].concat(group ?? [], headings);
  return csvHeader(all, respondents, items, responseNames(questionnaire));
}

/** Each respondent's fields in the columns that describe them. */
function leadsOf(truth: Truth, group?: string): string[] {
  const ids = truth.questionnaire.respondents.map(csvField);
  if (group === undefined) return ids;
  return ids.map((id, row) => `${id},${cultureName(cultureOf(truth, row))}`);
}

/** @param batches Every cell, by respondent and then by item. */
export function* wideTable(
  batches: Iterable<ResponseList>,
  truth: Truth,
  group?: string,
): Generator<string> {
  const [cells, leads] = [cellsOf(truth), leadsOf(truth, group)];
  const { items } = truth.questionnaire;
  yield headerOf(truth, items, group);
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++) {
      if (item[index] === 0) text += leads[respondent[index]];
      text += cells[label[index]];
      if (item[index] === items.length - 1) text += '\n';
    }
    yield text;
  }
}

export function* longTable(
  batches: Iterable<ResponseList>,
  truth: Truth,
  group?: string,
): Generator<string> {
  const [cells, leads] = [cellsOf(truth), leadsOf(truth, group)];
  const items = truth.questionnaire.items.map(csvField);
  yield headerOf(truth, ['item', 'response'], group);
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++)
      text += `${leads[respondent[index]]},${items[item[index]]}${cells[label[index]]}\n`;
    yield text;
  }
}

/** The answer is the largest culture's, which is the one that `fit` scores. Each culture's follows. */
export function* truthTable(truth: Truth): Generator<string> {
  const { cultures } = truth.specification;
  const { items, labels } = truth.questionnaire;
  const cells = cellsOf(truth);
  const listed = cultures > 1 ? [...Array(cultures).keys()] : [];
  const columns = [largestCulture(truth), ...listed];
  yield csvHeader(['item', 'answer', ...listed.map(cultureName)], items, labels);
  for (const [item, id] of items.entries()) {
    const answers = columns.map((culture) => cells[keyOf(truth, culture, item)]);
    yield `${csvField(id)}${answers.join('')}\n`;
  }
}
