/**
 * The distributions of some responses at one draw, which the host fills in from the model's statement.
 * A kind of response is a label or, after them all, "don't know".
 */
import { allocate, later } from './span';

export let respondents: i32;
export let items: i32;
export let classes: i32;
export let kinds: i32;
let cells: i32;

/** `[row][cell]`: each kind's chance; and then the right answer, and the chance of knowing that. */
export let figures = later<f64>();

export function prepareDistribution(
  respondentCount: i32,
  itemCount: i32,
  classCount: i32,
  kindCount: i32,
  cellsAtOnce: i32,
): void {
  respondents = respondentCount;
  items = itemCount;
  classes = classCount;
  kinds = kindCount;
  cells = cellsAtOnce;
  figures = allocate<f64>((kinds + 2) * cells);
}

export function chanceOf(kind: i32, cell: i32): f64 {
  return figures[kind * cells + cell];
}

export function answerAt(cell: i32): i32 {
  return <i32>figures[kinds * cells + cell];
}

export function knowingAt(cell: i32): f64 {
  return figures[(kinds + 1) * cells + cell];
}

/** The response but `given` at which their chances, taken in order, pass `mass`; else `given`. */
export function replicaOf(given: i32, cell: i32, mass: f64): i32 {
  // Two kinds need no search, and so no branch that would be mispredicted.
  if (kinds == 2) return given ^ i32(mass < chanceOf(given ^ 1, cell));
  let left = mass;
  for (let kind = 0; kind < kinds; kind++) {
    if (kind == given) continue;
    left -= chanceOf(kind, cell);
    if (left < 0) return kind;
  }
  return given;
}
