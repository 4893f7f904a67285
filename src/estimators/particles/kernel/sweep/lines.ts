/** A line's responses, as addresses of entries in the other side's table. */
import { add, all } from './lanes';
import { Side } from './state';

export const NO = 0;
export const YES = 1;

export const INDEX_BYTES: usize = sizeof<u32>();

/** What a pass reads of each unit on the other side. A response uses two neighbouring fields. */
@unmanaged
export class Entry {
  matchNo: v128;
  total: v128;
  matchYes: v128;
}

export function entryOf(side: Side, unit: i32): Entry {
  return changetype<Entry>(side.table + <usize>unit * offsetof<Entry>());
}

/** Where in an entry a response with this label finds its match. */
export function matchField(label: i32): usize {
  return <usize>label * offsetof<Entry>('matchYes');
}

/** Where the responses of a line with a label begin. Label `YES + 1` gives the line's end. */
export function responsesOf(side: Side, line: i32, label: i32): usize {
  return (
    side.others +
    <usize>load<u32>(side.starts + <usize>(2 * line + label) * INDEX_BYTES) * INDEX_BYTES
  );
}

export function responseCount(side: Side, line: i32, label: i32): i32 {
  const start = side.starts + <usize>(2 * line + label) * INDEX_BYTES;
  return load<i32>(start, INDEX_BYTES) - load<i32>(start);
}

/** Sums go in runs of this many terms, so that a long line's rounding errors stay small. */
const SUM_RUN: usize = 256;

/** Where difficulty is fixed, a line needs only the sum of its matches' entries. */
export function sumMatches(side: Side, line: i32, label: i32): v128 {
  const field = matchField(label);
  const end = responsesOf(side, line, label + 1);
  let cursor = responsesOf(side, line, label);
  let sum = all(0);
  while (cursor < end) {
    const stop = min(cursor + SUM_RUN * INDEX_BYTES, end);
    let partial = all(0);
    for (; cursor + 3 * INDEX_BYTES < stop; cursor += 4 * INDEX_BYTES) {
      const firstPair = add(
        v128.load(load<usize>(cursor) + field),
        v128.load(load<usize>(cursor, INDEX_BYTES) + field),
      );
      const secondPair = add(
        v128.load(load<usize>(cursor, 2 * INDEX_BYTES) + field),
        v128.load(load<usize>(cursor, 3 * INDEX_BYTES) + field),
      );
      partial = add(partial, add(firstPair, secondPair));
    }
    for (; cursor < stop; cursor += INDEX_BYTES)
      partial = add(partial, v128.load(load<usize>(cursor) + field));
    sum = add(sum, partial);
  }
  return sum;
}
