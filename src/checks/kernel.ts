/** An instance of `kernels/simd/checks`, and the passing of a draw's distributions to it. */
import type { DescribedDraws } from './distribution.js';
import { CELLS_AT_ONCE, CellsOfDraw, type Pass } from './formulas/cells.js';
import type { Cells } from '../engines/float64-loop.js';

export interface KernelSetup {
  readonly module: WebAssembly.Module;
  readonly subsample: DescribedDraws;
}

interface Routines {
  prepareDistribution(
    respondents: number,
    items: number,
    classes: number,
    kinds: number,
    cellsAtOnce: number,
  ): void;
  prepareReplicates(
    responses: number,
    probabilityUnits: number,
    misfitUnits: number,
    fewestResponses: number,
    tie: number,
  ): void;
  beginReplicate(lowerCut: number, upperCut: number): void;
  replicate(first: number, end: number, firstKey: number, secondKey: number): void;
  endReplicate(): number;
  preparePairs(slots: number, pairs: number, sharedItems: number): void;
  findResiduals(first: number, end: number, firstKey: number, secondKey: number): void;
  correlateAll(): void;
}

export type ArrayType<View> = new (buffer: ArrayBuffer, offset: number, length: number) => View;

export class CheckKernel {
  readonly routines: Routines;
  readonly distribution: CellsOfDraw;
  private readonly pass: Pass;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly exports: WebAssembly.Exports;

  /** @param prepare Must do all other allocating, since memory that grows leaves its views empty. */
  constructor(
    { module, subsample }: KernelSetup,
    cells: Cells,
    prepare: (routines: Routines) => void,
  ) {
    const { respondents, items, classes, kinds } = subsample.layout;
    this.exports = new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports;
    this.routines = this.exports as unknown as Routines;
    this.routines.prepareDistribution(respondents, items, classes, kinds, CELLS_AT_ONCE);
    prepare(this.routines);

    this.distribution = new CellsOfDraw(subsample.distribution, subsample);
    const figures = this.view('figures', Float64Array, (kinds + 2) * CELLS_AT_ONCE);
    const rows = Array.from({ length: kinds + 2 }, (_, row) =>
      figures.subarray(row * CELLS_AT_ONCE, (row + 1) * CELLS_AT_ONCE),
    );
    this.pass = this.distribution.passOver(0, cells, rows);
  }

  view<View>(name: string, type: ArrayType<View>, length: number): View {
    const address = (this.exports[name] as WebAssembly.Global<'i32'>).value >>> 0;
    return new type(this.memory.buffer, address, length);
  }

  write(name: string, values: Uint32Array): void {
    this.view(name, Uint32Array, values.length).set(values);
  }

  /** Calls a routine on some of the cells at a time, with their distributions in the kernel. */
  forCells(routine: 'replicate' | 'findResiduals', keys: readonly number[]): void {
    this.pass((first, end) => {
      this.routines[routine](first, end, keys[0], keys[1]);
    });
  }
}
