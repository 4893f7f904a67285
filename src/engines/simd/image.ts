/** Where a program's numbers lie in WebAssembly's memory. Each lane of a vector is one chain's. */
import type { Lines } from '../../data/responses.js';
import type { Node } from '../../model/expression.js';
import type { Program } from '../../model/sweep/program.js';
import { offsetOf, RANDOM_WORDS } from '../program/memory.js';

export const LANES = 4;
export const VECTOR_BYTES = 16;
export const WORD_BYTES = 4;

/** What the host says of a block: how many draws it keeps, and where each of its results begins. */
export const BLOCK_WORDS = ['draws', 'probabilities', 'accepted', 'reals', 'categories'] as const;

export class Image {
  /** The first address that is free. */
  end = 0;
  /** What is to be in memory before anything runs. */
  readonly contents: [address: number, values: Float32Array | Uint32Array][] = [];
  readonly random = this.reserve(RANDOM_WORDS * VECTOR_BYTES);
  readonly block = this.reserve(BLOCK_WORDS.length * WORD_BYTES);
  readonly values: number;
  private readonly placed = new Map<unknown, number>();

  constructor(readonly program: Program) {
    this.values = this.reserve(program.memory.end * VECTOR_BYTES);
  }

  reserve(bytes: number): number {
    const address = this.end;
    this.end += Math.ceil(bytes / VECTOR_BYTES) * VECTOR_BYTES;
    return address;
  }

  /** A vector for each unit. */
  field(field: Node): number {
    return this.values + offsetOf(this.program, field) * VECTOR_BYTES;
  }

  /** A float32 for each unit. */
  data(node: Node): number {
    return this.once(node, () => Float32Array.from(node.values ?? []));
  }

  /** For each unit, how far into a field another unit is. */
  places(node: Node): number {
    return this.once(`places ${node.id}`, () =>
      Uint32Array.from(node.values ?? [], (unit) => unit * VECTOR_BYTES),
    );
  }

  /** V8 would build a constant anew at each use, in three instructions. A load is one. */
  constant(bits: number): number {
    return this.once(bits, () => new Uint32Array(LANES).fill(bits));
  }

  /** A side's `Lines`, in bytes: into `others`, and from there into a field of the other side. */
  lines({ starts, others }: Lines): { starts: number; others: number } {
    return {
      starts: this.once(starts, () => starts.map((start) => start * WORD_BYTES)),
      others: this.once(others, () => others.map((other) => other * VECTOR_BYTES)),
    };
  }

  /** A float32 for each response, in step with `others`. */
  numbers({ numbers }: Lines): number {
    return this.once(numbers, () => Float32Array.from(numbers ?? []));
  }

  private once(key: unknown, create: () => Float32Array | Uint32Array): number {
    let address = this.placed.get(key);
    if (address === undefined) {
      const values = create();
      address = this.reserve(values.byteLength);
      this.placed.set(key, address);
      this.contents.push([address, values]);
    }
    return address;
  }
}
