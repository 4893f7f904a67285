/** A respondent's several responses to one item. */
import { InputError, type Warning } from '../platform/errors.js';
import type { ResponseArrays } from './collector.js';
import type { ReadOptions } from './options.js';
import { counted, quote } from './phrases.js';
import type { Responses } from './responses.js';

const KEPT = {
  first: 'The first response of each pair was kept',
  last: 'The last response of each pair was kept',
  all: 'All were kept, as if independent',
};

/**
 * Applies the rule, in place.
 * @param placeOf Where the response at an index was read.
 */
export function resolveDuplicates(
  list: ResponseArrays,
  names: Pick<Responses, 'respondents' | 'items'>,
  rule: NonNullable<ReadOptions['duplicates']>,
  placeOf: (index: number) => string,
): { list: ResponseArrays; warnings: Warning[] } {
  const { respondent, item, label } = list;
  const dropped = new Uint8Array(label.length);
  const held = new Int32Array(names.items.length).fill(-1);
  let [repeats, conflicts, earliest] = [0, 0, Infinity];
  const order = orderByRespondent(respondent, names.respondents.length);
  for (let position = 0; position < order.length; position++) {
    const index = order[position];
    const previous = held[item[index]];
    if (previous < 0 || respondent[previous] !== respondent[index]) {
      held[item[index]] = index;
      continue;
    }
    repeats++;
    if (label[previous] !== label[index]) conflicts++;
    earliest = Math.min(earliest, index);
    if (rule === 'last') held[item[index]] = index;
    dropped[rule === 'last' ? previous : index] = 1;
  }
  if (repeats === 0) return { list, warnings: [] };

  const found =
    `${placeOf(earliest)}: respondent ${quote(names.respondents[respondent[earliest]])} answers ` +
    `item ${quote(names.items[item[earliest]])} again. In all: ${counted(repeats, 'repeat')}, ` +
    `with ${counted(conflicts, 'conflict')}.`;
  const remedy = 'Choose with --duplicates first, last or all.';
  if (rule === 'error') throw new InputError(`${found} ${remedy}`);
  return {
    list: rule === 'all' ? list : without(list, dropped),
    warnings: [{ code: 'repeated-responses', message: `${found} ${KEPT[rule]}. ${remedy}` }],
  };
}

/** The indices of the responses, by a stable counting sort. */
function orderByRespondent(respondent: Uint32Array, respondents: number): Uint32Array {
  const next = new Uint32Array(respondents + 1);
  for (let index = 0; index < respondent.length; index++) next[respondent[index] + 1]++;
  for (let line = 1; line < next.length; line++) next[line] += next[line - 1];
  const order = new Uint32Array(respondent.length);
  for (let index = 0; index < order.length; index++) order[next[respondent[index]]++] = index;
  return order;
}

function without({ respondent, item, label }: ResponseArrays, dropped: Uint8Array): ResponseArrays {
  let count = 0;
  for (let index = 0; index < dropped.length; index++) {
    if (dropped[index]) continue;
    respondent[count] = respondent[index];
    item[count] = item[index];
    label[count++] = label[index];
  }
  return {
    respondent: respondent.subarray(0, count),
    item: item.subarray(0, count),
    label: label.subarray(0, count),
  };
}
