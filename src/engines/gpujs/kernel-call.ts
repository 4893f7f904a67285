/** One kernel's call for one cohort: from its fields to tables, and from the results back. */
import { is, type Expression, type Node } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import type { ChainMemory } from '../program/memory.js';
import { LANES } from '../simd/image.js';
import type { KernelCall } from './kernels.js';
import { safeRun, type Passes } from './runtime/passes.js';
import type { Table } from './runtime/runtime.js';
import { segmentCount, totalSegments } from './runtime/segments.js';

const TILE = 64;

type Values = ChainMemory['values'];

/** Some lanes of a bundle, from this one on. */
interface Strip {
  readonly memory: ChainMemory;
  readonly lane: number;
}

/** The chains in a call: whole bundles, or else one, where the tables of a bundle would not fit. */
export function callWidth(wanted: number, most: number): number {
  return most < LANES ? 1 : LANES * Math.max(1, Math.floor(Math.min(wanted, most) / LANES));
}

/** Lends float32 arrays in shared memory. A cohort makes one call at a time, so its calls share them. */
export class Workspace {
  private readonly arrays: Float32Array[] = [];

  array(which: number, length: number): Float32Array {
    if ((this.arrays.at(which)?.length ?? -1) < length)
      this.arrays[which] = sharedArray(Float32Array, length);
    return this.arrays[which].subarray(0, length);
  }
}

/** @param lanes Of each strip. */
export function kernelTask(
  strips: readonly Strip[],
  lanes: number,
  { pass, own, other, targets, factors }: KernelCall,
  workspace: Workspace,
): (passes: Passes) => Promise<Float32Array> {
  const chains = strips.length * lanes;
  const segments = totalSegments(pass);
  const counts = Int32Array.from({ length: pass.lines.count }, (_, line) =>
    segmentCount(pass, line),
  );
  const stripsOf = (field: Node): Values[] =>
    strips.map(({ memory, lane }) => memory.values.subarray(memory.startOf(field, lane)));
  const [sources, results] = [
    [own, other].map((fields) => fields.map(stripsOf)),
    targets.map(stripsOf),
  ];
  return async (passes) => {
    const largest = new Map<Node, number>();
    const tables = [own, other].map((fields, which): Table => {
      const units = strips[0].memory.program.units[fields.at(0)?.over ?? 0];
      // gpu.js cannot take an empty array.
      const values = workspace.array(which, Math.max(1, units * fields.length * chains));
      fields.forEach((field, index) =>
        largest.set(field, fillTable(sources[which][index], lanes, values, index, fields.length)),
      );
      return { values, size: [values.length] };
    });
    const run = safeRun(
      factors.reduce<number>((most, factor) => Math.max(most, boundOf(factor, largest)), 1),
    );
    const outputs = workspace.array(2, segments * chains * targets.length);
    await passes.run({ name: pass.name, chains, values: [...tables, run], outputs });
    results.forEach((result, index) => {
      addSegments(result, lanes, counts, outputs.subarray(index), targets.length);
    });
    return outputs;
  };
}

/** Writes one of the `width` fields of `[unit][field][chain]`. @returns Its largest size. */
function fillTable(
  strips: readonly Values[],
  lanes: number,
  table: Float32Array,
  index: number,
  width: number,
): number {
  const stride = width * strips.length * lanes;
  const units = table.length / stride;
  let largest = 0;
  // A tile at a time, so that both arrays stay in the first cache.
  for (let tile = 0; tile < units; tile += TILE) {
    const end = Math.min(units, tile + TILE) * LANES;
    let first = tile * stride + index * strips.length * lanes;
    for (const values of strips) {
      for (let lane = 0; lane < lanes; lane++) {
        for (
          let from = tile * LANES + lane, to = first++;
          from < end;
          from += LANES, to += stride
        ) {
          const value = (table[to] = values[from]);
          if (Math.abs(value) > largest) largest = Math.abs(value);
        }
      }
    }
  }
  return largest;
}

/** Of sums and products of fields. Anything else may be as large as it likes. */
function boundOf(factor: Expression, largest: ReadonlyMap<Node, number>): number {
  if (typeof factor === 'number') return Math.abs(factor);
  const [left, right] = factor.operands;
  if (is(factor, 'add')) return boundOf(left, largest) + boundOf(right, largest);
  if (is(factor, 'multiply')) return boundOf(left, largest) * boundOf(right, largest);
  return largest.get(factor) ?? Infinity;
}

/** Adds up each line's segments, in float64, from the first of `width` outputs. */
function addSegments(
  strips: readonly Values[],
  lanes: number,
  counts: Int32Array,
  outputs: Float32Array,
  width: number,
): void {
  const row = strips.length * lanes * width;
  for (let line = 0, from = 0; line < counts.length; line++) {
    const rest = (counts[line] - 1) * row;
    for (const values of strips) {
      for (let lane = 0; lane < lanes; lane++, from += width) {
        let sum = outputs[from];
        for (let at = row; at <= rest; at += row) sum += outputs[from + at];
        values[line * LANES + lane] = sum;
      }
    }
    from += rest;
  }
}
