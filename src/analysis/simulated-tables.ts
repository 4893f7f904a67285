/** Simulated data as CSV, in pieces. Its ids and labels need no quoting. */
import type { ResponseList } from '../data/responses.js';
import { itemId, respondentId, SIMULATED_LABELS } from '../models/gcm/simulate.js';

const CELLS = SIMULATED_LABELS.map((label) => `,${label}`);

/** @param batches Every cell, by respondent and then by item. */
export function* wideTable(batches: Iterable<ResponseList>, items: number): Generator<string> {
  yield 'respondent';
  for (let item = 0; item < items; item++) yield `,${itemId(item)}`;
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++) {
      if (item[index] === 0) text += `\n${respondentId(respondent[index])}`;
      text += CELLS[label[index]];
    }
    yield text;
  }
  yield '\n';
}

export function* longTable(batches: Iterable<ResponseList>): Generator<string> {
  yield 'respondent,item,response\n';
  for (const { respondent, item, label } of batches) {
    let text = '';
    for (let index = 0; index < label.length; index++)
      text += `${respondentId(respondent[index])},${itemId(item[index])}${CELLS[label[index]]}\n`;
    yield text;
  }
}

export function* truthTable(key: ArrayLike<number>): Generator<string> {
  yield 'item,answer\n';
  for (let item = 0; item < key.length; item++) yield `${itemId(item)}${CELLS[key[item]]}\n`;
}
