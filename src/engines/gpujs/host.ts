/** The host's part of a sweep: the loops over units, on bundles of four chains that lie as in `simd`. */
import { actionsOf, type Program, type UnitLoop } from '../../model/sweep/program.js';
import { ChainMemory, RANDOM_WORDS } from '../program/memory.js';
import type { Cohort } from '../program/slice.js';
import { assemble } from '../simd/assembler.js';
import { Image, LANES } from '../simd/image.js';
import { printUnitLoop } from '../simd/unit-loops.js';
import { Vectors } from '../simd/vectors.js';
import type { Mode } from './runtime/runtime.js';
import { compileScalarLoop } from './scalar-loops.js';

const PAGE_BYTES = 2 ** 16;
const STRIDES = { chain: 1, unit: LANES };

export interface Bundle extends Cohort {
  taskOf(loop: UnitLoop): () => void;
}

/** For the job's chains from `first` up to `end`. */
export function createBundles(mode: Mode, program: Program, first: number, end: number): Bundle[] {
  const count = Math.ceil((end - first) / LANES);
  const loops = actionsOf(program).filter((action) => action.kind === 'units');
  const bundleAt = (mode === 'cpu' ? inJavaScript : inWebAssembly)(program, loops, count);
  return Array.from({ length: count }, (_, at) => ({ first: first + at * LANES, ...bundleAt(at) }));
}

type Bundles = (index: number) => Omit<Bundle, 'first'>;

/** A kernel call joins many bundles, so all are in memory at once, each in an image's worth of it. */
function inWebAssembly(program: Program, loops: readonly UnitLoop[], count: number): Bundles {
  const image = new Image(program);
  const printed = loops.map((loop) => {
    const out = new Vectors(image, true);
    printUnitLoop(out, loop);
    return out;
  });
  const pages = Math.ceil((count * image.end) / PAGE_BYTES);
  const heap = new WebAssembly.Memory({ initial: pages, maximum: pages });
  image.unload(heap);
  const module = new WebAssembly.Module(assemble(printed));
  const { exports } = new WebAssembly.Instance(module, { host: { memory: heap } });
  return (index) => {
    const base = index * image.end;
    const values = new Float32Array(heap.buffer, base + image.values, program.memory.end * LANES);
    const random = new Uint32Array(heap.buffer, base + image.random, RANDOM_WORDS * LANES);
    return {
      memory: new ChainMemory(program, values, random, STRIDES),
      taskOf: (loop) =>
        (exports[loops.indexOf(loop)] as (draw: number, base: number) => void).bind(null, 0, base),
    };
  };
}

function inJavaScript(program: Program, loops: readonly UnitLoop[]): Bundles {
  const compiled = loops.map((loop) => compileScalarLoop(program, loop));
  return () => {
    const values = new Float64Array(program.memory.end * LANES);
    const memory = new ChainMemory(program, values, new Uint32Array(RANDOM_WORDS * LANES), STRIDES);
    return { memory, taskOf: (loop) => compiled[loops.indexOf(loop)].bind(null, memory) };
  };
}
