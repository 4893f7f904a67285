/** Where a program's numbers lie in WebAssembly's memory. Each lane of a vector is one chain's. */
import type { Lines } from '../../data/responses.js';
import { otherSide, type Node } from '../../model/expression.js';
import type { Program, ResponseLoop } from '../../model/sweep/program.js';
import { offsetOf, RANDOM_WORDS } from '../program/memory.js';
import { inTiles } from './tiles.js';

export const LANES = 4;
export const VECTOR_BYTES = 16;
export const WORD_BYTES = 4;

/** What the host says of a block: how many draws it keeps, and where each of its results begins. */
export const BLOCK_WORDS = ['draws', 'probabilities', 'accepted', 'reals', 'categories'] as const;

export class Image {
  /** The first address that is free. */
  end = 0;
  /** What is to be in memory before anything runs. */
  private readonly contents: [address: number, values: Float32Array | Uint32Array][] = [];
  readonly random = this.reserve(RANDOM_WORDS * VECTOR_BYTES);
  readonly block = this.reserve(BLOCK_WORDS.length * WORD_BYTES);
  readonly values: number;
  private readonly placed = new Map<unknown, number>();
  private readonly tilings = new Map<Lines, Lines>();

  constructor(
    readonly program: Program,
    private readonly sharesProposals = false,
  ) {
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

  /** Whether a field has one float32 for each unit, at the start of its room, for all four chains. */
  isCommon(node: Node): boolean {
    const { offsets, stateEnd, proposalsEnd } = this.program.memory;
    const offset = offsets.get(node) ?? 0;
    return this.sharesProposals && offset >= stateEnd && offset < proposalsEnd;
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

  /** Room that all loops share. */
  temporary(index: number, bytes: number): number {
    return this.once(`temporary ${index}`, () => new Uint32Array(bytes / WORD_BYTES));
  }

  /** V8 would build a constant anew at each use, in three instructions. A load is one. */
  constant(bits: number): number {
    return this.once(bits, () => new Uint32Array(LANES).fill(bits));
  }

  tiled({ lines, side }: ResponseLoop): Lines {
    const cut = this.tilings.get(lines) ?? inTiles(lines, this.program.units[otherSide(side)]);
    this.tilings.set(lines, cut);
    return cut;
  }

  /** A side's `Lines`, in bytes: into `others`, and from there into a field of the other side. */
  lines({ starts, others }: Lines): { starts: number; others: number } {
    return {
      starts: this.once(starts, () => scaled(starts, WORD_BYTES)),
      others: this.once(others, () => scaled(others, VECTOR_BYTES)),
    };
  }

  /** A float32 for each response, in step with `others`. */
  numbers({ numbers }: Lines): number {
    return this.once(numbers, () => Float32Array.from(numbers ?? []));
  }

  /** Moves the contents into memory, once all is printed. */
  unload({ buffer }: WebAssembly.Memory): void {
    for (const [address, values] of this.contents.splice(0))
      new Uint8Array(buffer, address).set(new Uint8Array(values.buffer));
    this.placed.clear();
    this.tilings.clear();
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

function scaled(values: Uint32Array, factor: number): Uint32Array {
  const result = new Uint32Array(values.length);
  for (let at = 0; at < values.length; at++) result[at] = values[at] * factor;
  return result;
}
