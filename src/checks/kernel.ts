/** An instance of `kernels/simd/checks`, and the passing of some draws' distributions to it. */
import { ITEMS, RESPONDENTS, type Side } from '../model/expression.js';
import { simdModule } from '../platform/assets.js';
import { UnitsOfDraw } from './formulas/rows.js';
import type { Staged } from './formulas/stage.js';
import { printVectorLoop, ROW_LENGTH, type VectorLoop } from './formulas/vectors.js';
import type { Subsample } from './predictive/draw-keys.js';

/** Those that the cells have, which name each by its place here. */
export type Units = Readonly<Record<Side, Uint32Array>>;

/** Plain data, so that it can go to a thread. */
export interface KernelSetup extends Omit<Subsample, 'distribution'>, Pick<Staged, 'stages'> {
  readonly module: WebAssembly.Module;
  readonly loop: VectorLoop;
  readonly units: Units;
  /** How many draws it takes at once: a batch. */
  readonly lanes: number;
}

interface Routines {
  /** @returns The address of the loop's region. */
  prepareCells(kinds: number, lanes: number, cells: number, regionBytes: number): number;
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

export function setUpKernel(
  { distribution, ...subsample }: Subsample,
  units: Units,
  bytesPerLane: number,
): KernelSetup {
  const lanes =
    LANES.options.find((each) => each * bytesPerLane <= LANES.mostBytes) ?? LANES.fewest;
  const counts = { [RESPONDENTS]: units[RESPONDENTS].length, [ITEMS]: units[ITEMS].length };
  const loop = printVectorLoop(distribution, counts, lanes);
  return {
    ...subsample,
    module: simdModule('checks'),
    stages: distribution.stages,
    loop,
    units,
    lanes,
  };
}

export class CheckKernel {
  readonly routines: Routines;
  readonly respondents: UnitsOfDraw;
  private readonly items: UnitsOfDraw;
  /** Those in hand. */
  readonly cells: CellLists;
  private readonly fill: (region: number, cells: number) => void;
  private readonly region: number;
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly exports: WebAssembly.Exports;

  /** @param prepare Must do all other allocating, since memory that grows leaves its views empty. */
  constructor(
    private readonly setup: KernelSetup,
    prepare: (routines: Routines) => void,
  ) {
    const { memory } = this;
    const { module, loop, layout, stages, units, lanes } = setup;
    const cells = ROW_LENGTH / lanes;
    this.exports = new WebAssembly.Instance(module, { env: { memory } }).exports;
    this.routines = this.exports as unknown as Routines;
    const bytes = loop.constantsAt + loop.constants.byteLength;
    this.region = this.routines.prepareCells(layout.kinds, lanes, cells, bytes) >>> 0;
    prepare(this.routines);

    const inRegion = (offset: number, length: number): Float64Array =>
      new Float64Array(memory.buffer, this.region + offset, length);
    inRegion(loop.constantsAt, loop.constants.length).set(loop.constants);
    this.fill = new WebAssembly.Instance(loop.module, { host: { memory } })
      .exports[0] as typeof this.fill;
    [this.respondents, this.items] = ([RESPONDENTS, ITEMS] as const).map((side) => {
      const rows = loop.rowsAt[side].map((offset) => inRegion(offset, units[side].length * lanes));
      return new UnitsOfDraw(stages[side], setup, units[side], lanes, rows);
    });
    const [respondent, item, kind, counter] = CELL_LISTS.map((name) =>
      this.view(`${name}At`, Uint32Array, cells),
    );
    this.cells = { respondent, item, kind, counter };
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
    const { lanes } = this.setup;
    const keys = this.setup.keys.slice(batch * lanes, (batch + 1) * lanes);
    for (const [at, name] of ['firstKeys', 'secondKeys'].entries())
      this.write(
        name,
        Uint32Array.from(keys, (key) => key[at]),
      );
    this.view('weights', Float64Array, lanes).fill(0).fill(1, 0, keys.length);
    for (const side of [this.respondents, this.items]) side.load(batch * lanes);
    return keys.map((_, lane) => batch * lanes + lane);
  }

  /** Some at a time: has them listed in `cells`, and then used, with their distributions in the kernel. */
  forCells(count: number, list: Step, use: Step): void {
    const most = this.cells.item.length;
    for (let first = 0; first < count; first += most) {
      const cells = Math.min(most, count - first);
      list(first, cells);
      this.fill(this.region, cells);
      use(first, cells);
    }
  }
}

type Step = (first: number, cells: number) => void;
