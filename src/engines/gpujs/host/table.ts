import { sharedArray } from '../../../platform/shared-memory.js';
import type { Table } from '../runtime/runtime.js';
import type { Group } from './group.js';

/** `[plane][unit][chain]`, for a kernel to read. */
export function createTable({ units, chains }: Pick<Group, 'units' | 'chains'>, planes = 1): Table {
  const values = sharedArray(Float32Array, planes * units * chains);
  return { values, size: [chains, units, planes] };
}
