/** Where everything lies in an objective's memory, and what it holds at first. */
import type { Node } from '../../model/expression.js';
import { beyondThreadMemory } from '../../platform/address-space.js';
import { InputError } from '../../platform/errors.js';
import { sharedArray } from '../../platform/shared-memory.js';

/** Under this lies the E-step kernel's own data. */
const FIRST_ADDRESS = 2 ** 16;
const MOST_BYTES = 2 ** 31;

export type Contents = Float64Array | Uint32Array | Int32Array;

export class Layout {
  end = FIRST_ADDRESS;
  readonly contents: [address: number, values: Contents][] = [];
  readonly table: number;
  readonly counts: number;
  readonly numbers: number;
  private readonly rows = new Map<Node, number>();
  private readonly constants = new Map<number, number>();
  private readonly masks = new Map<number, number>();

  /** @param lengths For each axis. */
  constructor(
    readonly lengths: Readonly<Record<number, number>>,
    tableBytes: number,
    numbers: Float64Array = new Float64Array(0),
  ) {
    this.table = this.reserve(tableBytes);
    this.counts = this.reserve(tableBytes);
    this.numbers = this.put(numbers);
  }

  /** In whole vectors. */
  reserve(bytes: number): number {
    const address = this.end;
    this.end += 16 * Math.ceil(bytes / 16);
    if (this.end > MOST_BYTES) throw new InputError(beyondThreadMemory());
    return address;
  }

  put(values: Contents): number {
    const address = this.reserve(values.byteLength);
    this.contents.push([address, values]);
    return address;
  }

  /** Room for a value at each unit of an axis. */
  rowOf(node: Node, axis: number, values = node.values): number {
    const address =
      this.rows.get(node) ?? (values ? this.put(values) : this.reserve(8 * this.lengths[axis]));
    this.rows.set(node, address);
    return address;
  }

  constantAt(value: number): number {
    const address = this.constants.get(value) ?? this.put(Float64Array.of(value, value));
    this.constants.set(value, address);
    return address;
  }

  /** A row with every bit set, but for the spare lane that follows an odd number of units. */
  maskOf(axis: number): number {
    const address =
      this.masks.get(axis) ?? this.put(new Int32Array(2 * this.lengths[axis]).fill(-1));
    this.masks.set(axis, address);
    return address;
  }

  /** The memory from `from` on, for threads to copy. */
  image(from: number): Uint8Array {
    const bytes = sharedArray(Uint8Array, this.end - from);
    for (const [address, { buffer, byteOffset, byteLength }] of this.contents)
      bytes.set(new Uint8Array(buffer, byteOffset, byteLength), address - from);
    return bytes;
  }
}
