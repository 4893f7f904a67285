/** A program as an instance of WebAssembly, with room for one bundle of four chains. */
import {
  actionsOf,
  MOVES,
  type Action,
  type Output,
  type Program,
} from '../../model/sweep/program.js';
import type { DrawShape } from '../../models/draws.js';
import { beyondThreadMemory } from '../../platform/address-space.js';
import { InputError } from '../../platform/errors.js';
import { ChainMemory, RANDOM_WORDS } from '../program/memory.js';
import { Runner } from '../program/runner.js';
import { assemble } from './assembler.js';
import { Image, LANES, VECTOR_BYTES } from './image.js';
import { printResponseLoop } from './response-loops.js';
import { printOutput, printUnitLoop } from './unit-loops.js';
import { Vectors } from './vectors.js';

const PAGE_BYTES = 2 ** 16;
const STRIDES = { chain: 1, unit: LANES };

type Functions = Record<number, (address?: number, stride?: number) => void>;

/** What a block leaves for the host: draws as `[scalar][draw][lane]`, and sums as `[entry][lane]`. */
export interface Results {
  readonly reals: Float32Array;
  readonly categories: Uint8Array;
  readonly probabilities: Uint32Array;
  readonly accepted: Uint32Array;
}

/** Room for the part of a bundle that outlasts a sweep. */
export function createBundle(program: Program): ChainMemory {
  const values = new Float32Array(program.memory.proposalsEnd * LANES);
  return new ChainMemory(program, values, new Uint32Array(RANDOM_WORDS * LANES), STRIDES);
}

export class Machine {
  private readonly image: Image;
  private readonly heap = new WebAssembly.Memory({ initial: 0 });
  private readonly actions: readonly Action[];
  private readonly functions: Functions;
  private results: Results | undefined;
  private draws = 0;
  /** Both are made anew when memory grows, which detaches its views. */
  memory!: ChainMemory;
  runner!: Runner;

  constructor(program: Program) {
    const image = (this.image = new Image(program));
    this.actions = actionsOf(program);
    const printed = this.actions.map((action) => {
      const out = new Vectors(image);
      if (action.kind === 'units') printUnitLoop(out, action);
      if (action.kind === 'responses') printResponseLoop(out, action);
      if (action.kind === 'output') printOutput(out, action);
      return out;
    });
    this.growTo(image.end);
    for (const [address, { buffer }] of image.contents.splice(0))
      new Uint8Array(this.heap.buffer, address, buffer.byteLength).set(new Uint8Array(buffer));
    const module = new WebAssembly.Module(assemble(printed));
    const { exports } = new WebAssembly.Instance(module, { host: { memory: this.heap } });
    this.functions = exports as unknown as Functions;
  }

  /** Puts a bundle in memory for the length of `work`. */
  async holding(bundle: ChainMemory, work: () => Promise<void>): Promise<void> {
    const { values, random } = this.memory;
    values.set(bundle.values);
    random.set(bundle.random);
    await work();
    bundle.values.set(values.subarray(0, bundle.program.memory.stateEnd * LANES));
    bundle.random.set(random);
  }

  /** Makes room for a block's results. */
  expect(shape: DrawShape, draws: number): Results {
    const lengths = [shape.probabilities, MOVES.length, shape.reals * draws].map(
      (vectors) => vectors * LANES,
    );
    let end = this.image.end;
    const [probabilities, accepted, reals] = lengths.map(
      (length) => (end += 4 * length) - 4 * length,
    );
    this.growTo(end + shape.categories * draws * LANES);
    const { buffer } = this.heap;
    this.draws = draws;
    this.results = {
      probabilities: new Uint32Array(buffer, probabilities, lengths[0]).fill(0),
      accepted: new Uint32Array(buffer, accepted, lengths[1]).fill(0),
      reals: new Float32Array(buffer, reals, lengths[2]).fill(0),
      categories: new Uint8Array(buffer, end, shape.categories * draws * LANES),
    };
    return this.results;
  }

  private growTo(bytes: number): void {
    const pages = Math.ceil((bytes - this.heap.buffer.byteLength) / PAGE_BYTES);
    if (pages <= 0) return;
    try {
      this.heap.grow(pages);
    } catch (cause) {
      throw new InputError(beyondThreadMemory(), { cause });
    }
    const { program, values, random } = this.image;
    this.memory = new ChainMemory(
      program,
      new Float32Array(this.heap.buffer, values, program.memory.end * LANES),
      new Uint32Array(this.heap.buffer, random, RANDOM_WORDS * LANES),
      STRIDES,
    );
    this.runner = new Runner(this.memory, (action) => {
      const run = this.functions[this.actions.indexOf(action)];
      return action.kind === 'output'
        ? (draw) => {
            run(...this.placeOf(action, draw));
          }
        : run;
    });
  }

  private placeOf({ target, offset }: Output, draw: number): [address: number, stride: number] {
    const { byteOffset } = (this.results as Results)[target];
    if (target === 'probabilities' || target === 'accepted')
      return [byteOffset + offset * VECTOR_BYTES, VECTOR_BYTES];
    const size = target === 'reals' ? VECTOR_BYTES : LANES;
    return [byteOffset + (offset * this.draws + draw) * size, this.draws * size];
  }
}
