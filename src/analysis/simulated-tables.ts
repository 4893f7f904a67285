/** Simulated data as CSV, in pieces. */
import type { ResponseList } from '../data/responses.js';
import { SIMULATED_LABELS } from '../models/gcm/simulate.js';
import type { Ids } from './given-parameters.js';

const CELLS = SIMULATED_LABELS.map((label) => `,${label}`);

/** Given ids may hold anything. */
function field(id: string): string {
  return /^[\w.-]+$/.test(id) ? id : `"${id.replaceAll('"', '""')}"`;
}

/** @param batches Every cell, by respondent and then by item. */
export function* wideTable(batches: Iterable<ResponseList>, ids: Ids): Generator<string> {
  yield 'respondent';
  for (const id of ids.items) yield `,${field(id)}`;
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++) {
      if (item[index] === 0) text += `\n${field(ids.respondents[respondent[index]])}`;
      text += CELLS[label[index]];
    }
    yield text;
  }
  yield '\n';
}

export function* longTable(batches: Iterable<ResponseList>, ids: Ids): Generator<string> {
  const [respondents, items] = [ids.respondents.map(field), ids.items.map(field)];
  yield 'respondent,item,response\n';
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++)
      text += `${respondents[respondent[index]]},${items[item[index]]}${CELLS[label[index]]}\n`;
    yield text;
  }
}

export function* truthTable(key: ArrayLike<number>, { items }: Ids): Generator<string> {
  yield 'item,answer\n';
  for (const [item, id] of items.entries()) yield `${field(id)}${CELLS[key[item]]}\n`;
}
