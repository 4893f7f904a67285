/** One kernel's call for one cohort: from its fields to tables, and from the results back. */
import { is, type Expression, type Node } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import type { ChainMemory } from '../program/memory.js';
import type { KernelCall } from './kernels.js';
import { safeRun, type Passes } from './runtime/passes.js';
import type { Table } from './runtime/runtime.js';
import { segmentCount, totalSegments } from './runtime/segments.js';

const TILE = 128;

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
  memory: ChainMemory,
  { pass, own, other, targets, factors }: KernelCall,
  workspace: Workspace,
): (passes: Passes) => Promise<Float32Array> {
  const { chains } = memory;
  const segments = totalSegments(pass);
  const counts = Int32Array.from({ length: pass.lines.count }, (_, line) =>
    segmentCount(pass, line),
  );
  return async (passes) => {
    const largest = new Map<Node, number>();
    const tables = [own, other].map((fields, which): Table => {
      const units = memory.program.units[fields.at(0)?.over ?? 0];
      // gpu.js cannot take an empty array.
      const values = workspace.array(which, Math.max(1, units * fields.length * chains));
      fields.forEach((field, index) =>
        largest.set(field, fillTable(memory, field, values, index, fields.length)),
      );
      return { values, size: [values.length] };
    });
    const run = safeRun(
      factors.reduce<number>((most, factor) => Math.max(most, boundOf(factor, largest)), 1),
    );
    const outputs = workspace.array(2, segments * chains * targets.length);
    await passes.run({ name: pass.name, chains, values: [...tables, run], outputs });
    targets.forEach((target, index) => {
      addSegments(memory, target, counts, outputs.subarray(index), targets.length);
    });
    return outputs;
  };
}

/** Writes one field of `[unit][field][chain]`. @returns Its largest size. */
function fillTable(
  memory: ChainMemory,
  field: Node,
  table: Float32Array,
  index: number,
  width: number,
): number {
  const { values, chains } = memory;
  const [first, chainStride] = [memory.startOf(field, 0), memory.strides.chain];
  const units = memory.program.units[field.over];
  let largest = 0;
  // A tile at a time, so that both arrays stay in the first cache.
  for (let tile = 0; tile < units; tile += TILE) {
    const end = Math.min(units, tile + TILE);
    for (let chain = 0; chain < chains; chain++) {
      const from = first + chain * chainStride;
      for (
        let unit = tile, to = (tile * width + index) * chains + chain;
        unit < end;
        unit++, to += width * chains
      ) {
        const value = values[from + unit];
        table[to] = value;
        if (Math.abs(value) > largest) largest = Math.abs(value);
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
  memory: ChainMemory,
  target: Node,
  counts: Int32Array,
  outputs: Float32Array,
  width: number,
): void {
  const { values, chains } = memory;
  const [first, chainStride] = [memory.startOf(target, 0), memory.strides.chain];
  for (let line = 0, from = 0; line < counts.length; line++) {
    for (
      let chain = 0, to = first + line;
      chain < chains;
      chain++, to += chainStride, from += width
    )
      values[to] = outputs[from];
    for (let rest = counts[line] - 1; rest > 0; rest--) {
      for (
        let chain = 0, to = first + line;
        chain < chains;
        chain++, to += chainStride, from += width
      )
        values[to] += outputs[from];
    }
  }
}
