/** The two forms of a task's responses, which `readQuad` in kernels/wgsl/lines.wgsl reads alike. */
import { WORD_BYTES } from './layout.js';

export const QUAD = 4;
export const QUAD_BYTES = QUAD * WORD_BYTES;

const WORD_BITS = 32;

/** For No and then Yes, indices on the other side in ascending order. */
export type Indices = readonly Uint32Array[];

export interface Encoding {
  /** `Infinity` if it cannot hold them. */
  quads(indices: Indices): number;
  /** @param words Zeros. */
  write(indices: Indices, words: Uint32Array): void;
}

/** A word for each response. Each label begins a quad. */
export const INDEX_LISTS: Encoding = {
  quads: (indices) => indices.reduce((sum, { length }) => sum + Math.ceil(length / QUAD), 0),
  write([noes, yeses], words) {
    words.set(noes);
    words.set(yeses, QUAD * Math.ceil(noes.length / QUAD));
  },
};

/**
 * For each label, its first index, and then a bit for every index from there to its last. The two
 * labels' words alternate, so that neither needs the other's length.
 */
export const BIT_PLANES: Encoding = {
  quads(indices) {
    if (indices.some(hasRepeats)) return Infinity;
    const spans = indices.map((each) =>
      each.length > 0 ? each[each.length - 1] - each[0] + 1 : 0,
    );
    return Math.ceil((indices.length * (1 + Math.ceil(Math.max(...spans) / WORD_BITS))) / QUAD);
  },
  write(indices, words) {
    indices.forEach((each, label) => {
      words[label] = each.at(0) ?? 0;
      for (const index of each) {
        const bit = index - each[0];
        words[indices.length * (1 + Math.floor(bit / WORD_BITS)) + label] |= 1 << (bit % WORD_BITS);
      }
    });
  },
};

function hasRepeats(indices: Uint32Array): boolean {
  for (let place = 1; place < indices.length; place++)
    if (indices[place] === indices[place - 1]) return true;
  return false;
}
