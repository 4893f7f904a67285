/** An instance of `kernels/simd/checks`, and the passing of some draws' distributions to it. */
import type { Fill } from '../engines/float64-loop.js';
import { CELLS_AT_ONCE, CellsOfDraw, type Units } from './formulas/cells.js';
import type { Subsample } from './predictive/draw-keys.js';

export interface KernelSetup {
  readonly module: WebAssembly.Module;
  readonly subsample: Subsample;
  /** How many draws it takes at once: a batch. */
  readonly lanes: number;
}

interface Routines {
  prepareCells(kinds: number, lanes: number, cells: number): void;
  spreadCells(cells: number): void;
  prepareReplicates(
    respondents: number,
    items: number,
    classes: number,
    responses: number,
    probabilityUnits: number,
    misfitUnits: number,
    fewestResponses: number,
  ): void;
  replicate(first: number, cells: number): void;
  endReplicates(): void;
  preparePairs(slots: number, pairs: number, sharedItems: number): void;
  findResiduals(first: number, cells: number): void;
  correlateAll(lane: number): void;
}

/** Of some responses. A counter is a place among the random numbers. */
export type CellLists = Readonly<Record<(typeof CELL_LISTS)[number], Uint32Array>>;

export const CELL_LISTS = ['respondent', 'item', 'kind', 'counter'] as const;

export type ArrayType<View> = new (buffer: ArrayBuffer, offset: number, length: number) => View;

/** More lanes share each branch, until their working arrays no longer stay in a cache. */
const LANES = { options: [8, 4], fewest: 2, mostBytes: 2 ** 26 };

export function lanesFor(bytesPerLane: number): number {
  return LANES.options.find((lanes) => lanes * bytesPerLane <= LANES.mostBytes) ?? LANES.fewest;
}

export class CheckKernel {
  readonly routines: Routines;
  readonly distribution: CellsOfDraw;
  /** Those in hand. */
  readonly cells: CellLists;
  private readonly fill: Fill;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly exports: WebAssembly.Exports;

  /** @param prepare Must do all other allocating, since memory that grows leaves its views empty. */
  constructor(
    private readonly setup: KernelSetup,
    prepare: (routines: Routines) => void,
    units?: Units,
  ) {
    const { module, subsample, lanes } = setup;
    const { kinds } = subsample.layout;
    this.exports = new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports;
    this.routines = this.exports as unknown as Routines;
    this.routines.prepareCells(kinds, lanes, CELLS_AT_ONCE / lanes);
    prepare(this.routines);

    const [respondent, item, kind, counter] = CELL_LISTS.map((name) =>
      this.view(`${name}At`, Uint32Array, CELLS_AT_ONCE / lanes),
    );
    this.cells = { respondent, item, kind, counter };
    const figures = this.view('figures', Float64Array, (kinds + 2) * CELLS_AT_ONCE);
    const rows = Array.from({ length: kinds + 2 }, (_, row) =>
      figures.subarray(row * CELLS_AT_ONCE, (row + 1) * CELLS_AT_ONCE),
    );
    const places = {
      respondent: this.view('respondentPlaces', Int32Array, CELLS_AT_ONCE),
      item: this.view('itemPlaces', Int32Array, CELLS_AT_ONCE),
    };
    this.distribution = new CellsOfDraw(subsample.distribution, subsample, lanes, units);
    this.fill = this.distribution.fillerOf(0, places, rows);
  }

  view<View>(name: string, type: ArrayType<View>, length: number): View {
    const address = (this.exports[name] as WebAssembly.Global<'i32'>).value >>> 0;
    return new type(this.memory.buffer, address, length);
  }

  write(name: string, values: Uint32Array): void {
    this.view(name, Uint32Array, values.length).set(values);
  }

  /** @returns The draw of each lane, but for those that are only padding. */
  load(batch: number): number[] {
    const { lanes, subsample } = this.setup;
    const keys = subsample.keys.slice(batch * lanes, (batch + 1) * lanes);
    for (const [at, name] of ['firstKeys', 'secondKeys'].entries())
      this.write(
        name,
        Uint32Array.from(keys, (key) => key[at]),
      );
    this.view('weights', Float64Array, lanes).fill(0).fill(1, 0, keys.length);
    this.distribution.load(batch * lanes);
    return keys.map((_, lane) => batch * lanes + lane);
  }

  /** Some at a time: has them listed in `cells`, and then used, with their distributions in the kernel. */
  forCells(count: number, list: Step, use: Step): void {
    const most = this.cells.item.length;
    for (let first = 0; first < count; first += most) {
      const cells = Math.min(most, count - first);
      list(first, cells);
      this.routines.spreadCells(cells);
      this.fill(cells * this.setup.lanes);
      use(first, cells);
    }
  }
}

type Step = (first: number, cells: number) => void;
