/**
 * A grid's responses as rows of a table. A cell is a chance at every node, and is worked out once for
 * all the responses that have the same. Rows that often come together are then joined in pairs.
 */
import { transpose, type Lines } from '../../data/responses.js';
import { nodesOf } from '../../model/algebra.js';
import { is, otherSide, type Expression, type Side } from '../../model/expression.js';
import type { Kinds } from '../../model/kinds.js';
import type { Grid } from './grids.js';

/** Units whose rows are in the table at one time. Row 0 is all ones. */
export interface Batch {
  readonly grid: Grid;
  readonly units: readonly number[];
  /** For each formula, `CELL_WORDS` for each cell: its row, own unit, other unit and response. */
  readonly cells: readonly (readonly number[])[];
  /** Before the joined ones. */
  readonly rows: number;
  /** The two parts of each joined row. */
  readonly pairs: readonly number[];
  /** Each unit's rows, and where they end in that list. */
  readonly entries: Uint32Array;
  readonly ends: Uint32Array;
}

export const CELL_WORDS = 4;

/** Where responses share no cells, a batch has about this many numbers, and stays in cache. */
const BATCH_NUMBERS = 2 ** 13;

const MOST_STRATA = 64;

/** A joined row stands for at most 2 to this power of cells, which keeps it inside float64's range. */
const MOST_JOINS = 3;
const MOST_ROWS_TO_JOIN = 2 ** 11;

/** Joining pays if the joined rows are used this often. */
const FEWEST_USES = 8;

/** One for each kind of response, and then the prior. */
export function formulasOf({ chances, prior }: Grid): Expression[] {
  return [...chances, prior];
}

/** Each unit's responses in the order of the other side's units, as `other × kinds + kind`. */
export function sortedLines({ lines }: Kinds, side: Side): Lines {
  const across = lines[otherSide(side)];
  return transpose(
    { ...across, count: across.count * across.labels, labels: 1 },
    lines[side].count,
  );
}

export function batchesOf(grid: Grid, side: Side, lines: Lines, others: number): Batch[] {
  const { chances, units } = grid;
  const kinds = chances.length;
  const [strata, priorStrata] = [chances, [grid.prior]].map((own) => strataOf(own, grid, side));
  const { starts, others: codes } = lines;
  const all = new Uint32Array(
    units.reduce((sum, unit) => sum + starts[unit + 1] - starts[unit] + 1, 0),
  );
  const batches: Batch[] = [];

  for (let next = 0, end = 0; next < units.length;) {
    const [first, start] = [next, end];
    const cells = formulasOf(grid).map((): number[] => []);
    // The other unit of each row. A prior has none, and is never joined.
    const otherOf = [-1];
    const addCell = (kind: number, unit: number, other: number, response: number): number => {
      cells[kind].push(otherOf.length, unit, Math.max(0, other), response);
      return otherOf.push(other) - 1;
    };
    const [known, priors, ends]: [(Uint32Array | undefined)[], (number | undefined)[], number[]] = [
      [],
      [],
      [],
    ];
    do {
      const unit = units[next];
      const rows = strata && (known[strata[next]] ??= new Uint32Array(others * kinds));
      for (let at = starts[unit], last = starts[unit + 1]; at < last; at++) {
        const code = codes[at];
        let row = rows === null ? 0 : rows[code];
        if (row === 0 && chances[code % kinds] !== 1) {
          row = addCell(code % kinds, unit, Math.floor(code / kinds), at);
          if (rows) rows[code] = row;
        }
        if (row > 0) all[end++] = row;
      }
      all[end++] = priors[priorStrata?.[next] ?? next] ??= addCell(kinds, unit, -1, 0);
      ends.push(end - start);
    } while (++next < units.length && (strata || otherOf.length * grid.size < BATCH_NUMBERS));

    const batch: Batch = {
      ...{ grid, units: units.slice(first, next), cells, rows: otherOf.length, pairs: [] },
      ...{ entries: all.subarray(start, end), ends: Uint32Array.from(ends) },
    };
    batches.push(strata ? joined(batch, otherOf) : batch);
  }
  return batches;
}

/**
 * For each of a grid's units, a number that is the same where some formulas are. `null` if each has its
 * own, since they read a parameter of the unit, a measurement or the response's number.
 */
function strataOf(formulas: readonly Expression[], grid: Grid, side: Side): Uint8Array | null {
  const nodes = nodesOf(formulas).filter((node) => node.over & side && !grid.leaves.has(node));
  if (nodes.some((node) => is(node, 'field') || is(node, 'number'))) return null;
  const known = nodes.flatMap(({ values }) => (values ? [values] : []));
  const strata = new Uint8Array(grid.units.length);
  const names = new Map<string, number>();
  for (let at = 0; known.length > 0 && at < strata.length; at++) {
    const name = known.map((values) => values[grid.units[at]]).join();
    names.set(name, (strata[at] = names.get(name) ?? names.size));
    if (names.size > MOST_STRATA) return null;
  }
  return strata;
}

/** Joins rows whose other units are neighbours, as long as it pays. */
function joined(batch: Batch, otherOf: number[], level = 1): Batch {
  const rows = otherOf.length;
  if (level > MOST_JOINS || rows > MOST_ROWS_TO_JOIN || batch.entries.length < FEWEST_USES * rows)
    return batch;
  const pairs = [...batch.pairs];
  const known = new Uint32Array(rows * rows);
  const { entries: old, ends: oldEnds } = batch;
  const [entries, ends] = [new Uint32Array(old.length), new Uint32Array(oldEnds.length)];
  let end = 0;
  for (let line = 0, at = 0; line < ends.length; line++) {
    // A line ends with its prior, so the row after a response is always there.
    for (; at < oldEnds[line] - 1; at++) {
      const [row, next] = [old[at], old[at + 1]];
      if (otherOf[row] >> level !== otherOf[next] >> level) entries[end++] = row;
      else {
        if (known[row * rows + next] === 0) {
          known[row * rows + next] = otherOf.push(otherOf[row]) - 1;
          pairs.push(row, next);
        }
        entries[end++] = known[row * rows + next];
        at++;
      }
    }
    entries[end++] = old[at++];
    ends[line] = end;
  }
  if (old.length - end < FEWEST_USES * (otherOf.length - rows)) return batch;
  return joined({ ...batch, pairs, entries: entries.subarray(0, end), ends }, otherOf, level + 1);
}
