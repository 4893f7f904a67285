/** A program and some chains' numbers on the device, and the dispatches that take its steps. */
import type { Condition } from '../../model/sweep/program.js';
import { InputError } from '../../platform/errors.js';
import { divideChains, type Division } from './cohorts.js';
import { Buffers, WORD_BYTES, type Device } from './device.js';
import { linesScanned, type Fused } from './fusion.js';
import { bitsOf, printKernel } from './kernels.js';
import type { Layout } from './layout.js';
import { CLOCK, inputQuads, NONE, type Clock, type Pipelines } from './pipelines.js';
import { smallestPage } from './segments.js';
import { floatBits, type Shader } from './shader.js';
import { sharesOf, type Share } from './shares.js';
import { submit, type Dispatch } from './submit.js';
import { Table } from './tables.js';

const MAX_WORKGROUPS = 65_535;

/** A buffer holds some sweeps' clocks, as far apart as every device allows. */
const CLOCKS = { count: 16, bytes: 256 };

/** One sweep: what holds in it, and where its draw goes. */
export interface Turn extends Pick<Clock, 'sweep' | 'draw' | 'draws' | 'drawInStretch'> {
  readonly holding: readonly Condition[];
}

/** How many chains there are, and how many in a row share their proposals. */
interface Population {
  readonly chains: number;
  readonly superchainSize: number;
}

interface Compiled extends Fused {
  readonly shader: Shader;
  readonly pipeline: GPUComputePipeline;
}

interface Bound {
  /** It runs if all the bits of any of these hold. */
  readonly conditions: readonly number[];
  readonly dispatches: readonly Dispatch[];
}

/** Why not even one chain at a time fits the device, if that is so. */
export function refusalOf({ maxBufferBytes, name }: Device, layout: Layout): string | undefined {
  const { rows, data, start, sweep } = layout;
  const known = [...data.keys()].reduce((sum, { values = [] }) => sum + values.length, 0);
  const pages = [...start, ...sweep].map((kernel) =>
    Math.max(0, ...linesScanned(kernel).map(smallestPage)),
  );
  const bytes = WORD_BYTES * Math.max(...Object.values(rows), known, ...pages);
  if (bytes <= maxBufferBytes) return undefined;
  const [needed, allowed] = [bytes, maxBufferBytes].map((each) => each.toLocaleString('en'));
  return `these data need a buffer of ${needed} bytes, and ${name} allows ${allowed}`;
}

export class Machine {
  readonly device: Device;
  readonly division: Division;
  readonly state: Table;
  /** Cohorts take their sweeps in turn, so they share it. */
  private readonly scratch: readonly GPUBuffer[];
  /** Most runs never need one. */
  private opened?: Table;
  /** For each cohort, those of the superchains that it has chains of. */
  private readonly proposals: readonly GPUBuffer[];
  private readonly data: GPUBuffer;
  private readonly clocks: GPUBuffer;
  /** They stand in for a batch and a stretch that there is not. */
  private readonly spares: readonly GPUBuffer[];
  private readonly kernels: Readonly<Record<'start' | 'sweep', readonly Bound[]>>;

  /** The caller frees it. */
  static async open(pipelines: Pipelines, layout: Layout, chains: Population): Promise<Machine> {
    const { device } = pipelines;
    const refusal = refusalOf(device, layout);
    if (refusal) throw new InputError(`On the webgpu engine, ${refusal}. Use --engine simd.`);
    // They compile side by side, on the driver's threads.
    const compiling = [...layout.start, ...layout.sweep].map(async (kernel) => {
      const shader = printKernel(layout, kernel);
      return { ...kernel, shader, pipeline: await pipelines.compile(shader) };
    });
    const compiled = await device.wait(Promise.all(compiling));
    const buffers = new Buffers(device);
    try {
      return await device.checked(() => new Machine(pipelines, layout, chains, buffers, compiled));
    } catch (error) {
      buffers.free();
      throw error;
    }
  }

  private constructor(
    private readonly pipelines: Pipelines,
    readonly layout: Layout,
    private readonly population: Population,
    private readonly buffers: Buffers,
    compiled: readonly Compiled[],
  ) {
    const device = (this.device = pipelines.device);
    const { rows } = layout;
    const room = device.maxBufferBytes / WORD_BYTES / Math.max(...Object.values(rows));
    this.division = divideChains(population.chains, Math.floor(room));
    this.state = new Table(device, buffers, this.division, rows.state);
    const { width } = this.division;
    this.scratch = [rows.scratch, rows.pairs].map((own) =>
      buffers.storage(own * width * WORD_BYTES),
    );
    this.proposals = this.division.cohorts.map((_, cohort) =>
      buffers.storage(this.superchainsOf(cohort).length * rows.proposals * WORD_BYTES),
    );
    const known = [...layout.data.keys()].flatMap(({ values = [] }) => [...values]);
    this.data = buffers.holding('storage', floatBits(known));
    this.clocks = buffers.uniform(CLOCKS.count * CLOCKS.bytes);
    this.spares = [buffers.storage(0), buffers.storage(0)];
    const shares = sharesOf(device, buffers, compiled, width);
    const bound = compiled.map((kernel, index) => this.bind(kernel, shares[index]));
    this.kernels = { start: bound.splice(0, layout.start.length), sweep: bound };
  }

  get stretch(): Table | undefined {
    return this.opened;
  }

  openStretch(): Table {
    const { device, buffers, division, layout } = this;
    return (this.opened ??= new Table(device, buffers, division, layout.rows.stretch));
  }

  /** @param write Fills the rows of one superchain. */
  setProposals(write: (rows: Float32Array, superchain: number) => void): void {
    const length = this.layout.rows.proposals;
    const rows = new Float32Array(length);
    this.proposals.forEach((buffer, cohort) => {
      this.superchainsOf(cohort).forEach((superchain, index) => {
        write(rows, superchain);
        this.device.gpu.queue.writeBuffer(buffer, index * rows.byteLength, rows);
      });
    });
  }

  /** Runs the program's `start`. */
  start(): void {
    const turn = { sweep: 0, holding: [], draw: NONE, draws: 0, drawInStretch: NONE };
    for (const cohort of this.division.cohorts.keys()) this.run('start', cohort, [turn]);
  }

  run(steps: 'start' | 'sweep', cohort: number, turns: readonly Turn[], batch?: GPUBuffer): void {
    const { device, clocks, spares } = this;
    const tables = [this.state.parts[cohort], ...this.scratch, this.proposals[cohort], this.data];
    const outputs = [batch ?? spares[0], this.opened?.parts[cohort] ?? spares[1]];
    const group = device.bind(this.pipelines.layouts.cohort, [
      { buffer: clocks, size: CLOCKS.bytes },
      ...[...tables, ...outputs].map((buffer) => ({ buffer })),
    ]);
    for (let first = 0; first < turns.length; first += CLOCKS.count) {
      const words = new Uint32Array(clocks.size / WORD_BYTES);
      const queue = turns.slice(first, first + CLOCKS.count).flatMap((turn, index) => {
        const [clock, offset] = [this.clockOf(cohort, turn), index * CLOCKS.bytes];
        CLOCK.forEach((name, word) => (words[offset / WORD_BYTES + word] = clock[name]));
        return this.kernels[steps]
          .filter(({ conditions }) => conditions.some((bits) => (clock.conditions & bits) === bits))
          .flatMap(({ dispatches }) => dispatches.map((each) => [each, offset] as const));
      });
      device.gpu.queue.writeBuffer(clocks, 0, words);
      submit(device, group, queue);
    }
  }

  free(): void {
    this.buffers.free();
  }

  private get workgroup(): { lanes: number; tasksAbreast: number } {
    const { workgroupSize, isOneTaskAbreast } = this.device.habits;
    const lanes = isOneTaskAbreast ? workgroupSize : this.division.lanes;
    return { lanes, tasksAbreast: workgroupSize / lanes };
  }

  private clockOf(cohort: number, turn: Turn): Clock {
    const { width, cohorts } = this.division;
    const { superchainSize } = this.population;
    return {
      ...turn,
      width,
      chains: cohorts[cohort].chains,
      laneBits: Math.log2(this.workgroup.lanes),
      superchainSize,
      placeInSuperchain: cohorts[cohort].firstChain % superchainSize,
      proposalRows: this.layout.rows.proposals,
      reals: this.layout.shape.reals,
      conditions: bitsOf(turn.holding),
    };
  }

  private superchainsOf(cohort: number): number[] {
    const { firstChain, chains } = this.division.cohorts[cohort];
    const { superchainSize } = this.population;
    const first = Math.floor(firstChain / superchainSize);
    const length = Math.ceil((firstChain + chains) / superchainSize) - first;
    return Array.from({ length }, (_, index) => first + index);
  }

  private bind({ members, shader, pipeline }: Compiled, shares: readonly Share[]): Bound {
    const { width } = this.division;
    const { lanes, tasksAbreast } = this.workgroup;
    const dispatches = shares.map(({ tasks, work, page = this.data }): Dispatch => {
      const inputs = new Uint32Array(4 * inputQuads(shader));
      inputs.set(shader.inputs.with(0, tasks));
      const groups = Math.ceil(tasks / tasksAbreast);
      const rows = Math.ceil(groups / MAX_WORKGROUPS);
      return {
        pipeline,
        inputs: this.device.bind(this.pipelines.layouts.inputs, [
          { buffer: this.buffers.holding('uniform', inputs) },
          { buffer: page },
        ]),
        workgroups: [Math.ceil(groups / rows), rows, Math.ceil(width / lanes)],
        work,
      };
    });
    const conditions = new Set(members.map((member) => bitsOf(member.conditions)));
    return { conditions: [...conditions], dispatches };
  }
}
