/**
 * Fuses a program's loops into few kernels. A thread goes through a kernel's parts in turn, so what one
 * part leaves for the next stays in registers, and only work on another range needs a new dispatch.
 */
import type { Lines } from '../../data/responses.js';
import { GLOBAL, is, type Node } from '../../model/expression.js';
import type { Action, Condition, Step } from '../../model/sweep/program.js';
import { partsOf } from './parts.js';
import type { Range, Ranges } from './ranges.js';
import type { Part } from './shader.js';

/** In nodes. A compiler's time grows faster than a kernel's size, and a GPU runs out of registers. */
const LARGEST_KERNEL = 600;

export interface Member extends Part {
  readonly conditions: readonly Condition[];
  /** An action may come many times, and each time this gives it random numbers of its own. */
  readonly serial: number;
}

export interface Fused {
  readonly range: Range;
  readonly members: Member[];
}

export function fieldsRead({ reads }: Part): Node[] {
  return reads.filter((node) => is(node, 'field'));
}

/** Whether a thread reads what its neighbours in the range hold. */
export function gathers({ reads }: Part): boolean {
  return reads.some((node) => is(node, 'gather'));
}

/** The responses of each part that goes through any. In one kernel, they are all the same. */
export function scansOf({ members }: Fused): Lines[] {
  return members.flatMap(({ lines }) => lines ?? []);
}

/** A part may go ahead of any other with which it shares no field that either writes. */
export function fuse(ranges: Ranges, steps: readonly Step[], firstSerial: number): Fused[] {
  const kernels: (Fused & { size: number })[] = [];
  /** The first kernel that may read a field, and the first that may write it. */
  const [readable, writable] = [new Map<Node, number>(), new Map<Node, number>()];

  for (const member of membersOf(ranges, steps, firstSerial)) {
    const { range, writes, lines } = member;
    const [reads, size, gap] = [fieldsRead(member), member.reads.length, Number(gathers(member))];
    const earliest = Math.max(
      ...reads.map((field) => readable.get(field) ?? 0),
      ...writes.map((field) => writable.get(field) ?? 0),
    );
    const fits = (kernel: (typeof kernels)[number], index: number): boolean =>
      index >= earliest + gap &&
      kernel.range === range &&
      kernel.size + size <= LARGEST_KERNEL &&
      (lines === undefined || scansOf(kernel).every((other) => other === lines));
    // Global values take no room to speak of, and the sooner they are there, the more can be fused.
    let index = kernels[range === ranges.axes[GLOBAL] ? 'findIndex' : 'findLastIndex'](fits);
    if (index < 0) index = kernels.push({ range, members: [], size: 0 }) - 1;
    kernels[index].members.push(member);
    kernels[index].size += size;

    for (const field of writes) readable.set(field, index + gap);
    for (const field of [...reads, ...writes])
      writable.set(field, Math.max(writable.get(field) ?? 0, index + gap));
  }
  return kernels;
}

function membersOf(ranges: Ranges, steps: readonly Step[], serial: number): Member[] {
  const known = new Map<Action, Part[]>();
  return steps.flatMap(({ action, conditions }) => {
    const parts = known.get(action) ?? partsOf(ranges, action);
    known.set(action, parts);
    return parts.map((part) => ({ ...part, conditions, serial: serial++ }));
  });
}
