// Two passes over a compiled kernel, each making up for something that V8 leaves undone.
import binaryen from 'assemblyscript/binaryen';

const LARGEST_INLINED_SIZE = 400;
const VECTOR_BYTES = 16;

/** The compiler is told to leave the memory under this address alone. */
export const CONSTANT_POOL_END = 4096;

/** V8 does not inline calls, and `@inline` on a function is not TypeScript that a linter reads. */
function inlineSmallFunctions(module) {
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(LARGEST_INLINED_SIZE);
  module.optimize();
  module.optimize();
}

/** V8 builds a vector constant anew at each use, in three instructions. A load is one. */
function poolVectorConstants(text) {
  const addresses = new Map();
  const pooled = text.replace(/\(v128\.const i32x4 ([^)]*)\)/g, (constant, words) => {
    if (words.split(' ').every((word) => Number(word) === 0)) return constant;
    if (!addresses.has(words)) addresses.set(words, (addresses.size + 1) * VECTOR_BYTES);
    return `(v128.load (i32.const ${addresses.get(words)}))`;
  });
  if ((addresses.size + 1) * VECTOR_BYTES > CONSTANT_POOL_END)
    throw new Error('The constant pool is full.');

  const words = Uint32Array.from(
    [...addresses.keys()].flatMap((each) => each.split(' ')),
    Number,
  );
  const bytes = Array.from(
    new Uint8Array(words.buffer),
    (byte) => `\\${byte.toString(16).padStart(2, '0')}`,
  );
  return pooled.replace(/\)\s*$/, () => `(data (i32.const ${VECTOR_BYTES}) "${bytes.join('')}"))`);
}

export function tuneWasm(binary) {
  const { SIMD128, BulkMemory, BulkMemoryOpt, MutableGlobals, SignExt, NontrappingFPToInt } =
    binaryen.Features;
  const features =
    SIMD128 | BulkMemory | BulkMemoryOpt | MutableGlobals | SignExt | NontrappingFPToInt;
  // Function names stay, for profilers.
  binaryen.setDebugInfo(true);

  const compiled = binaryen.readBinary(binary);
  compiled.setFeatures(features);
  inlineSmallFunctions(compiled);
  const tuned = binaryen.parseText(poolVectorConstants(compiled.emitText()));
  tuned.setFeatures(features);
  if (!tuned.validate()) throw new Error('Tuning made an invalid module.');
  return tuned.emitBinary();
}
