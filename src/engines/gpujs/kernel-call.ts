/** One kernel's call for one cohort: from its fields to tables, and from the results back. */
import { is, type Expression, type Node } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import type { ChainMemory } from '../program/memory.js';
import { LANES } from '../simd/image.js';
import type { KernelCall } from './kernels.js';
import { safeRun, type Passes } from './runtime/passes.js';
import type { Table } from './runtime/runtime.js';
import { segmentCount } from './runtime/segments.js';

/** Units are copied this many at a time, so that both arrays stay in the first cache. */
const TILE = 64;

type Values = ChainMemory['values'];

/** Lends float32 arrays in shared memory. A cohort makes one call at a time, so its calls share them. */
export class Workspace {
  private readonly arrays: Float32Array[] = [];

  array(which: number, length: number): Float32Array {
    if ((this.arrays.at(which)?.length ?? -1) < length)
      this.arrays[which] = sharedArray(Float32Array, length);
    return this.arrays[which].subarray(0, length);
  }
}

export function kernelTask(
  bundles: readonly ChainMemory[],
  { pass, own, other, targets, factors }: KernelCall,
  workspace: Workspace,
): (passes: Passes) => Promise<Float32Array> {
  const chains = bundles.length * LANES;
  const { count } = pass.lines;
  const starts = new Int32Array(count + 1);
  for (let line = 0; line < count; line++)
    starts[line + 1] = starts[line] + segmentCount(pass, line);
  const vectorsOf = (field: Node): Values[] =>
    bundles.map((memory) => memory.values.subarray(memory.startOf(field, 0)));
  const [results, ...sources] = [targets, own, other].map((fields) => fields.map(vectorsOf));
  return async (passes) => {
    const largest = new Map<Node, number>();
    const tables = [own, other].map((fields, which): Table => {
      const units = bundles[0].program.units[fields.at(0)?.over ?? 0];
      // gpu.js cannot take an empty array.
      const values = workspace.array(which, Math.max(1, units * fields.length) * chains);
      fields.forEach((field, index) =>
        largest.set(field, fillTable(sources[which][index], values, index, fields.length)),
      );
      return { values, size: [values.length] };
    });
    const run = safeRun(
      factors.reduce<number>((most, factor) => Math.max(most, boundOf(factor, largest)), 1),
    );
    const outputs = workspace.array(2, starts[count] * chains * targets.length);
    await passes.run({ name: pass.name, chains, values: [...tables, run], outputs });
    results.forEach((result, index) => {
      addSegments(result, starts, outputs.subarray(index), targets.length);
    });
    return outputs;
  };
}

/** Writes one of the `width` fields of `[unit][field][chain]`. @returns Its largest size. */
function fillTable(
  bundles: readonly Values[],
  table: Float32Array,
  index: number,
  width: number,
): number {
  const stride = width * bundles.length * LANES;
  const units = table.length / stride;
  let largest = 0;
  for (let tile = 0; tile < units; tile += TILE) {
    const end = Math.min(units, tile + TILE) * LANES;
    for (let bundle = 0; bundle < bundles.length; bundle++) {
      const values = bundles[bundle];
      let to = tile * stride + (index * bundles.length + bundle) * LANES;
      // A loop over the lanes would take twice as long.
      for (let from = tile * LANES; from < end; from += LANES, to += stride) {
        const first = Math.abs((table[to] = values[from]));
        const second = Math.abs((table[to + 1] = values[from + 1]));
        const third = Math.abs((table[to + 2] = values[from + 2]));
        const fourth = Math.abs((table[to + 3] = values[from + 3]));
        if (first > largest) largest = first;
        if (second > largest) largest = second;
        if (third > largest) largest = third;
        if (fourth > largest) largest = fourth;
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

/**
 * Adds up each line's segments, in float64, from the first of `width` outputs.
 * @param starts Each line's first segment.
 */
function addSegments(
  bundles: readonly Values[],
  starts: Int32Array,
  outputs: Float32Array,
  width: number,
): void {
  const stride = width * bundles.length * LANES;
  for (let tile = 0; tile < starts.length - 1; tile += TILE) {
    const end = Math.min(starts.length - 1, tile + TILE);
    for (let bundle = 0; bundle < bundles.length; bundle++) {
      const values = bundles[bundle];
      let from = starts[tile] * stride + bundle * LANES * width;
      for (let line = tile, to = tile * LANES; line < end; line++, to += LANES) {
        let first = 0,
          second = 0,
          third = 0,
          fourth = 0;
        for (let segment = starts[line]; segment < starts[line + 1]; segment++, from += stride) {
          first += outputs[from];
          second += outputs[from + width];
          third += outputs[from + 2 * width];
          fourth += outputs[from + 3 * width];
        }
        values[to] = first;
        values[to + 1] = second;
        values[to + 2] = third;
        values[to + 3] = fourth;
      }
    }
  }
}
