/**
 * Fuses a program's loops into few kernels. A thread goes through a kernel's parts in turn, so what one
 * part leaves for the next stays in registers, and only work on another range needs a new dispatch.
 */
import type { Lines } from '../../data/responses.js';
import { GLOBAL, is, SIDES, type Node } from '../../model/expression.js';
import type { Condition, Step } from '../../model/sweep/program.js';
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
export function linesScanned({ members }: Fused): Lines[] {
  return members.flatMap(({ lines }) => lines ?? []);
}

export function fuse(ranges: Ranges, steps: readonly Step[], firstSerial: number): Fused[] {
  const members = membersOf(ranges, steps, firstSerial);
  const kernels: Draft[] = [];
  const places = new Map<Member, number>();
  const place = (member: Member, index: number): void => {
    kernels[index].size += member.reads.length;
    kernels[index].lines ??= member.lines;
    places.set(member, index);
  };
  const fits = ({ range, size, lines }: Draft, member: Member): boolean =>
    range === member.range &&
    size + member.reads.length <= LARGEST_KERNEL &&
    (!lines || !member.lines || lines === member.lines);

  const earlier = new Precedence();
  for (const member of members) {
    const first = earlier.boundOn(member);
    const isOpen = (kernel: Draft, index: number): boolean =>
      index >= first && fits(kernel, member);
    // Global values take no room to speak of, and the sooner they are there, the more can be fused.
    let index =
      kernels[member.range === ranges.axes[GLOBAL] ? 'findIndex' : 'findLastIndex'](isOpen);
    if (index < 0) index = kernels.push({ range: member.range, size: 0 }) - 1;
    place(member, index);
    earlier.note(member, index);
  }

  // A part that makes more scratch than it uses up waits for the kernel that first needs that.
  const later = new Precedence();
  for (const member of members.toReversed()) {
    const [index, last] = [places.get(member) as number, -later.boundOn(member)];
    const next = kernels[last] as Draft | undefined;
    if (last > index && next && fits(next, member) && addsScratch(ranges, member))
      place(member, last);
    later.note(member, -(places.get(member) as number));
  }

  const fused = kernels.map(({ range }): Fused => ({ range, members: [] }));
  for (const [member, index] of places) fused[index].members.push(member);
  return fused.filter((kernel) => kernel.members.length > 0);
}

type Draft = Pick<Fused, 'range'> & { size: number; lines?: Lines | undefined };

/** Two parts keep their order if either writes a field of the other's. Run backwards, it takes negated indices. */
class Precedence {
  /** The least index of a kernel that may read a field, and of one that may write it. */
  private readonly readable = new Map<Node, number>();
  private readonly writable = new Map<Node, number>();

  boundOn(part: Part): number {
    const bounds = [
      ...fieldsRead(part).map((field) => this.readable.get(field)),
      ...part.writes.map((field) => this.writable.get(field)),
    ];
    return Math.max(...bounds.map((bound) => bound ?? -Infinity)) + Number(gathers(part));
  }

  note(part: Part, index: number): void {
    const bound = index + Number(gathers(part));
    for (const field of part.writes) this.readable.set(field, bound);
    for (const field of [...fieldsRead(part), ...part.writes])
      this.writable.set(field, Math.max(this.writable.get(field) ?? -Infinity, bound));
  }
}

function addsScratch(ranges: Ranges, part: Part): boolean {
  const { offsets, proposalsEnd } = ranges.program.memory;
  const isScratch = (field: Node): boolean => (offsets.get(field) ?? Infinity) >= proposalsEnd;
  const used = fieldsRead(part).filter((field) => field.over !== GLOBAL && isScratch(field));
  return part.writes.every(isScratch) && used.length < part.writes.length;
}

function membersOf(ranges: Ranges, steps: readonly Step[], serial: number): Member[] {
  return steps.flatMap(({ action, conditions }, index) => {
    const before = steps.slice(Math.max(0, index - SIDES.length), index);
    const isSure = before.every((step) =>
      step.conditions.every((each) => conditions.includes(each)),
    );
    const parts = partsOf(ranges, action, isSure ? before : []);
    return parts.map((part) => ({ ...part, conditions, serial: serial++ }));
  });
}
