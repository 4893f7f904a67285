/** A program as an instance of WebAssembly, with room for one bundle of four chains. */
import type { Node } from '../../model/expression.js';
import { actionsOf, MOVES, type Action, type Program } from '../../model/sweep/program.js';
import type { DrawShape } from '../../models/draws.js';
import { beyondThreadMemory } from '../../platform/address-space.js';
import { InputError } from '../../platform/errors.js';
import { ChainMemory, RANDOM_WORDS } from '../program/memory.js';
import { KINDS_OF_SWEEP, Runner } from '../program/runner.js';
import { assemble, Assembly, call, doWhile, i32 } from './assembler.js';
import { Image, LANES, WORD_BYTES } from './image.js';
import { printResponseLoop } from './response-loops.js';
import { printOutput, printUnitLoop } from './unit-loops.js';
import { Vectors, ZERO } from './vectors.js';

const PAGE_BYTES = 2 ** 16;
const STRIDES = { chain: 1, unit: LANES };

/** What a block leaves for the host, as `printOutput` lays it out. */
export interface Results {
  readonly reals: Float32Array;
  readonly categories: Uint8Array;
  readonly probabilities: Uint32Array;
  readonly accepted: Uint32Array;
}

/** Room for a bundle's state. It takes all but the moments from `earlier`. */
export function createBundle(program: Program, earlier?: ChainMemory): ChainMemory {
  const values = new Float32Array(program.memory.stateEnd * LANES);
  if (earlier) values.set(earlier.values.subarray(0, program.memory.momentsStart * LANES));
  const random = earlier?.random ?? new Uint32Array(RANDOM_WORDS * LANES);
  return new ChainMemory(program, values, random, STRIDES);
}

export class Machine {
  private readonly image: Image;
  private readonly heap = new WebAssembly.Memory({ initial: 0 });
  /** Each action's function. */
  private readonly indexes: ReadonlyMap<Action, number>;
  /** Where there is room for the lists that `callAll` takes. */
  private readonly lists: number;
  private readonly callAll: (list: number, draw: number) => void;
  /** Both are made anew when memory grows, which detaches its views. */
  memory!: ChainMemory;
  runner!: Runner;

  /** @param sharesProposals Whether the four chains always have the same ones. */
  constructor(program: Program, sharesProposals = false) {
    const image = (this.image = new Image(program, sharesProposals));
    const actions = actionsOf(program);
    this.indexes = new Map(actions.map((action, at) => [action, at + 1]));
    const printed = actions.map((action) => {
      const out = new Vectors(image);
      if (action.kind === 'units') printUnitLoop(out, action);
      if (action.kind === 'responses') printResponseLoop(out, action);
      if (action.kind === 'output') printOutput(out, action);
      return out;
    });
    const steps = program.start.length + KINDS_OF_SWEEP * program.sweep.length;
    this.lists = image.reserve((steps + 1 + KINDS_OF_SWEEP) * WORD_BYTES);
    this.growTo(image.end);
    image.unload(this.heap);
    const module = new WebAssembly.Module(assemble([printCallAll(), ...printed]));
    const { exports } = new WebAssembly.Instance(module, { host: { memory: this.heap } });
    this.callAll = exports[0] as typeof this.callAll;
  }

  /** Puts a bundle in memory for the length of `work`. */
  async holding(
    bundle: ChainMemory,
    withMoments: boolean,
    work: () => Promise<void>,
  ): Promise<void> {
    const { values, random, program } = this.memory;
    const end = program.memory[withMoments ? 'stateEnd' : 'momentsStart'] * LANES;
    values.set(bundle.values.subarray(0, end));
    random.set(bundle.random);
    await work();
    bundle.values.set(values.subarray(0, end));
    bundle.random.set(random);
  }

  readonly setProposals = (field: Node, lane: number, values: Float32Array): void => {
    const { memory } = this;
    if (!this.image.isCommon(field)) memory.write([field], lane, values);
    else if (lane === 0) memory.values.set(values, memory.startOf(field, 0));
  };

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
    const words = [draws, probabilities, accepted, reals, end];
    new Uint32Array(buffer, this.image.block).set(words);
    return {
      probabilities: new Uint32Array(buffer, probabilities, lengths[0]).fill(0),
      accepted: new Uint32Array(buffer, accepted, lengths[1]).fill(0),
      reals: new Float32Array(buffer, reals, lengths[2]),
      categories: new Uint8Array(buffer, end, shape.categories * draws * LANES),
    };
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
    let free = this.lists;
    this.runner = new Runner([this.memory], (actions) => {
      const [list, indexes] = [free, actions.map((action) => this.indexes.get(action) as number)];
      new Uint32Array(this.heap.buffer, list).set([...indexes, 0]);
      free += (indexes.length + 1) * WORD_BYTES;
      return [this.callAll.bind(null, list)];
    });
  }
}

/** Calls the functions of a list that ends in 0. A call from JavaScript costs as much as a small loop. */
function printCallAll(): Assembly {
  const out = new Assembly();
  const [list, draw] = out.parameters;
  const next = i32.load(list.get, 0);
  const advance = list.set(i32.add(list.get, i32.constant(WORD_BYTES)));
  out.emit(doWhile(call(next, draw.get, ZERO) + advance, next));
  return out;
}
