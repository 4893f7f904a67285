/** Simulated data as CSV, in pieces. */
import { responseNames, type ResponseList } from '../../data/responses.js';
import { csvField, csvHeader } from '../../store/csv.js';
import { cultureOf, keyOf, largestCulture, memberCounts, type Truth } from './draw-truth.js';

export function cultureName(culture: number): string {
  return `culture${culture + 1}`;
}

/** Writes a response, after its comma. */
function cellWriter({ graph, questionnaire }: Truth): (response: number) => string {
  const cells = responseNames(questionnaire).map((name) => `,${csvField(name)}`);
  return graph.draw === null ? (label) => cells[label] : (number) => `,${number}`;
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
  const [cellOf, leads] = [cellWriter(truth), leadsOf(truth, group)];
  const { items } = truth.questionnaire;
  yield headerOf(truth, items, group);
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++) {
      if (item[index] === 0) text += leads[respondent[index]];
      text += cellOf(label[index]);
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
  const [cellOf, leads] = [cellWriter(truth), leadsOf(truth, group)];
  const items = truth.questionnaire.items.map(csvField);
  yield headerOf(truth, ['item', 'response'], group);
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++)
      text += `${leads[respondent[index]]},${items[item[index]]}${cellOf(label[index])}\n`;
    yield text;
  }
}

/** The answer is the largest culture's, which is the one that `fit` scores. Each culture's follows. */
export function* truthTable(truth: Truth): Generator<string> {
  const cultures = memberCounts(truth).length;
  const { items, labels } = truth.questionnaire;
  const cellOf = cellWriter(truth);
  const listed = cultures > 1 ? [...Array(cultures).keys()] : [];
  const columns = [largestCulture(truth), ...listed];
  yield csvHeader(['item', 'answer', ...listed.map(cultureName)], items, labels);
  for (const [item, id] of items.entries()) {
    const answers = columns.map((culture) => cellOf(keyOf(truth, culture, item)));
    yield `${csvField(id)}${answers.join('')}\n`;
  }
}
