/** The responses by item, as `Lines` in src/data/responses.ts has them. */
import { items, kinds } from './distribution';
import { allocate, later } from './span';

export let starts = later<i32>();
export let others = later<i32>();

export function prepareLines(responses: i32): void {
  starts = allocate<i32>(items * kinds + 1);
  others = allocate<i32>(responses);
}
