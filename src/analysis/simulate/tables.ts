/** Simulated data as CSV, in pieces. */
import type { ResponseList } from '../../data/responses.js';
import type { Truth } from './given-state.js';
import { largestCulture } from './parameters.js';

export function cultureName(culture: number): string {
  return `culture${culture + 1}`;
}

/** Given ids may hold anything. */
function field(id: string): string {
  return /^[\w.?-]+$/.test(id) ? id : `"${id.replaceAll('"', '""')}"`;
}

/** Each kind of response, after its comma. */
function cellsOf({ questionnaire: { labels, dontKnow } }: Truth): string[] {
  return labels.concat(dontKnow ?? []).map((name) => `,${field(name)}`);
}

/** The header of the columns that describe a respondent, and each respondent's fields in them. */
function leadsOf({ questionnaire, state }: Truth, group?: string): [string, string[]] {
  const ids = questionnaire.respondents.map(field);
  if (group === undefined) return ['respondent', ids];
  return [
    `respondent,${field(group)}`,
    ids.map((id, row) => `${id},${cultureName(state.culture[row])}`),
  ];
}

/** @param batches Every cell, by respondent and then by item. */
export function* wideTable(
  batches: Iterable<ResponseList>,
  truth: Truth,
  group?: string,
): Generator<string> {
  const [cells, [header, leads]] = [cellsOf(truth), leadsOf(truth, group)];
  yield header;
  for (const id of truth.questionnaire.items) yield `,${field(id)}`;
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++) {
      if (item[index] === 0) text += `\n${leads[respondent[index]]}`;
      text += cells[label[index]];
    }
    yield text;
  }
  yield '\n';
}

export function* longTable(
  batches: Iterable<ResponseList>,
  truth: Truth,
  group?: string,
): Generator<string> {
  const [cells, [header, leads]] = [cellsOf(truth), leadsOf(truth, group)];
  const items = truth.questionnaire.items.map(field);
  yield `${header},item,response\n`;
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
  const { items } = truth.questionnaire;
  const cells = cellsOf(truth);
  const listed = cultures > 1 ? [...Array(cultures).keys()] : [];
  const columns = [largestCulture(truth), ...listed];
  yield `${['item', 'answer', ...listed.map(cultureName)].join()}\n`;
  for (const [item, id] of items.entries()) {
    const answers = columns.map((culture) => cells[truth.state.key[culture * items.length + item]]);
    yield `${field(id)}${answers.join('')}\n`;
  }
}
