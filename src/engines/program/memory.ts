import type { Node } from '../../model/expression.js';
import type { Program } from '../../model/sweep/program.js';

/** A chain's xoshiro128+ stream (Blackman & Vigna 2021) has this many. */
export const RANDOM_WORDS = 4;

/** The numbers of some chains that run together, however an engine lays them out. */
export class ChainMemory {
  /**
   * @param random `[word][chain]`.
   * @param strides From one chain's number to the next chain's, and to the same chain's next.
   */
  constructor(
    readonly program: Program,
    readonly values: Float32Array | Float64Array,
    readonly random: Uint32Array,
    readonly strides: { readonly chain: number; readonly unit: number },
  ) {}

  get chains(): number {
    return this.random.length / RANDOM_WORDS;
  }

  /** Where a field's first unit is in `values`. */
  startOf(field: Node, chain: number): number {
    return chain * this.strides.chain + offsetOf(this.program, field) * this.strides.unit;
  }

  /** Fills fields from `[field][unit]`. */
  write(fields: readonly Node[], chain: number, source: ArrayLike<number>): void {
    this.forEach(fields, chain, (at, entry) => (this.values[at] = source[entry]));
  }

  read(field: Node, chain: number): Float64Array {
    const copy = new Float64Array(this.program.units[field.over]);
    this.forEach([field], chain, (at, unit) => (copy[unit] = this.values[at]));
    return copy;
  }

  /** Visits each unit of each field: its place in `values`, and its number among those visited. */
  forEach(
    fields: readonly Node[],
    chain: number,
    visit: (at: number, entry: number) => void,
  ): void {
    const { unit: stride } = this.strides;
    let entry = 0;
    for (const field of fields) {
      const end = entry + this.program.units[field.over];
      for (let at = this.startOf(field, chain); entry < end; at += stride) visit(at, entry++);
    }
  }
}

export function offsetOf({ memory }: Program, field: Node): number {
  const offset = memory.offsets.get(field);
  if (offset === undefined) throw new Error('The program has no place for one of its fields.');
  return offset;
}
