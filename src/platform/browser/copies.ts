/**
 * Shared arrays where there is no shared memory, as on most static hosts. One that holds something is
 * copied to each worker. One that is all zeros is for the workers to fill: each gets a blank of its
 * own, and what it writes there comes back with its replies, to be added in.
 */
import type { Reply, Request } from '../thread-protocol.js';
import { unshared } from './shared-memory.js';

const TYPES = { Uint8Array, Uint16Array, Uint32Array, Int32Array, Float32Array, Float64Array };

type Numbers = InstanceType<(typeof TYPES)[keyof typeof TYPES]>;

/** What travels in place of an array of zeros. */
interface Blank {
  readonly blankOf: keyof typeof TYPES;
  readonly length: number;
}

/** The stretch of a blank that a worker has written to. */
interface Filling {
  readonly start: number;
  readonly values: Numbers;
}

export interface FilledReply {
  readonly reply: Reply;
  /** In the order of `Blanks.during`. */
  readonly fillings: readonly Filling[];
}

/** Each side of a worker keeps one, and they stay in step. */
export class Blanks {
  private readonly ofObjects = new Map<number, Numbers[]>();

  /** Those that may be written during a request: its own, and those that its object was set up with. */
  during(request: Request, own: Numbers[]): Numbers[] {
    if (request.kind === 'create') this.ofObjects.set(request.object, own);
    if (request.kind === 'release') this.ofObjects.delete(request.object);
    return request.kind === 'call' ? [...(this.ofObjects.get(request.object) ?? []), ...own] : own;
  }
}

export function withBlanks(request: Request): { sent: Request; arrays: Numbers[] } {
  const arrays: Numbers[] = [];
  const sent = replaceLeaves(request, (leaf): Blank | undefined => {
    if (!isUnshared(leaf) || firstWritten(leaf) < leaf.length) return undefined;
    arrays.push(leaf);
    return { blankOf: leaf.constructor.name as Blank['blankOf'], length: leaf.length };
  });
  return { sent, arrays };
}

export function withArrays(sent: Request): { request: Request; arrays: Numbers[] } {
  const arrays: Numbers[] = [];
  const request = replaceLeaves(sent, (leaf) => {
    if (!('blankOf' in leaf)) return undefined;
    const { blankOf, length } = leaf as Blank;
    arrays.push(new TYPES[blankOf](length));
    return arrays.at(-1);
  });
  return { request, arrays };
}

/** Leaves the array blank again. */
export function takeFilling(array: Numbers): Filling {
  const start = firstWritten(array);
  let end = array.length;
  while (end > start && array[end - 1] === 0) end--;
  const values = array.slice(start, end);
  array.fill(0, start, end);
  return { start, values };
}

export function addFilling(array: Numbers, { start, values }: Filling): void {
  for (let at = 0; at < values.length; at++) array[start + at] += values[at];
}

/** How much of what would be shared must be copied. */
export function copiedBytes(value: unknown): number {
  let bytes = 0;
  replaceLeaves(value, (leaf) => void (bytes += isUnshared(leaf) ? leaf.byteLength : 0));
  return bytes;
}

function isUnshared(value: object): value is Numbers {
  return ArrayBuffer.isView(value) && unshared.has(value.buffer);
}

function firstWritten(array: Numbers): number {
  let at = 0;
  while (at < array.length && array[at] === 0) at++;
  return at;
}

/** Goes through lists and plain objects, each once, and copies only those in which something is replaced. */
function replaceLeaves<Value>(root: Value, replace: (leaf: object) => object | undefined): Value {
  const seen = new Map<object, unknown>();
  const visit = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    seen.set(value, replace(value) ?? value);
    const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    if (seen.get(value) === value && isPlain) {
      const changes = Object.entries(value).filter(
        ([, member]) => !Object.is(visit(member), member),
      );
      const changed = Object.fromEntries(changes.map(([key, member]) => [key, visit(member)]));
      if (changes.length > 0)
        seen.set(value, Object.assign(Array.isArray(value) ? [] : {}, value, changed));
    }
    return seen.get(value);
  };
  return visit(root) as Value;
}
