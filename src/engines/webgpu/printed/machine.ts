/** A program and some chains' numbers on the device, and the dispatches that take its steps. */
import type { Lines } from '../../../data/responses.js';
import { actionsOf, type Program, type Step } from '../../../model/sweep/program.js';
import type { DrawShape } from '../../../models/draws.js';
import { divideChains, requireBuffer, type Division } from '../cohorts.js';
import { Buffers, type Device } from '../device.js';
import { MAX_WORKGROUPS, WORD_BYTES } from '../layout.js';
import { submit, type Dispatch } from '../submit.js';
import { Table } from '../tables.js';
import { Layout } from './layout.js';
import { passesOf, recordPass, type Pass } from './passes.js';
import { inputQuads, WORKGROUP_SIZE, type Extra, type Pipelines } from './pipelines.js';
import { pagesOf } from './segments.js';

/** Roughly what a printed loop costs, in the response-sweeps by which submissions are measured. */
const WORK = { unit: 8, response: 2 };

/** The size of `Cohort` in thread.wgsl. */
const COHORT_BYTES = 8 * WORD_BYTES;

/** A sweep's number, and its place in a batch of draws. */
export interface Clock {
  readonly sweep: number;
  readonly draw: number;
  readonly draws: number;
}

/** What one dispatch of a kernel covers. */
interface Share {
  readonly buffer: GPUBuffer;
  readonly tasks: number;
  /** For each chain. */
  readonly work: number;
}

export interface BoundStep extends Pick<Step, 'conditions'> {
  readonly dispatches: readonly Dispatch[];
}

export class Machine {
  readonly device: Device;
  readonly division: Division;
  readonly values: Table;
  private readonly data: GPUBuffer;
  private readonly cohorts: readonly { uniform: GPUBuffer; group: GPUBindGroup }[];
  private readonly pages = new Map<Lines, Share[]>();
  private readonly starting: readonly Dispatch[];
  readonly sweep: readonly BoundStep[];

  /** The caller frees it. */
  static async open(
    pipelines: Pipelines,
    program: Program,
    shape: DrawShape,
    chains: number,
  ): Promise<Machine> {
    const { device } = pipelines;
    const buffers = new Buffers(device);
    const kernels = await compile(pipelines, new Layout(program, shape));
    try {
      return await device.checked(() => new Machine(pipelines, kernels, buffers, chains));
    } catch (error) {
      buffers.free();
      throw error;
    }
  }

  private constructor(
    private readonly pipelines: Pipelines,
    private readonly kernels: Kernels,
    private readonly buffers: Buffers,
    chains: number,
  ) {
    const device = (this.device = pipelines.device);
    const { layout, passes } = kernels;
    const { start, sweep } = layout.program;
    this.division = divideChains(device, chains, layout.rows * WORD_BYTES);
    this.values = new Table(device, buffers, this.division, layout.rows);
    this.data = this.upload(layout.dataTable());
    this.cohorts = this.values.parts.map((part) => {
      const uniform = buffers.uniform(COHORT_BYTES);
      return { uniform, group: device.bind(pipelines.layouts.cohort, [uniform, part]) };
    });

    // An action may come many times, and each time it has random numbers of its own.
    const steps = [...start, ...sweep].map(({ action, conditions }, step) => ({
      conditions,
      dispatches: (passes.get(action) ?? []).flatMap((pass) =>
        this.sharesOf(pass).map((share) => this.bind(pass, 'table', share, step)),
      ),
    }));
    this.starting = steps.splice(0, start.length).flatMap(({ dispatches }) => dispatches);
    this.sweep = steps;
  }

  get layout(): Layout {
    return this.kernels.layout;
  }

  /** Runs the program's `start`. */
  start(): void {
    for (const cohort of this.cohorts.keys())
      this.run(cohort, { sweep: 0, draw: 0, draws: 0 }, this.starting);
  }

  run(cohort: number, { sweep, draw, draws }: Clock, dispatches: readonly Dispatch[]): void {
    const { width, lanes, cohorts } = this.division;
    const { uniform, group } = this.cohorts[cohort];
    const words = Uint32Array.of(width, cohorts[cohort].chains, lanes, sweep, draw, draws);
    this.device.gpu.queue.writeBuffer(uniform, 0, words);
    submit(this.device, group, dispatches);
  }

  recordInto(buffer: GPUBuffer): Dispatch {
    const { record } = this.kernels;
    return this.bind(record, 'batch', { buffer, tasks: record.tasks, work: record.units }, 0);
  }

  free(): void {
    this.buffers.free();
  }

  private sharesOf(pass: Pass): Share[] {
    if (!('lines' in pass))
      return [{ buffer: this.data, tasks: pass.tasks, work: pass.units * WORK.unit }];
    const { maxBufferBytes, submissionWork } = this.device;
    const mostWords = Math.min(
      maxBufferBytes / WORD_BYTES,
      submissionWork / this.division.width / WORK.response,
    );
    const pages =
      this.pages.get(pass.lines) ??
      Array.from(pagesOf(pass.lines, mostWords), ({ segments, words }) => ({
        buffer: this.upload(words),
        tasks: segments,
        work: words.length * WORK.response,
      }));
    this.pages.set(pass.lines, pages);
    return pages;
  }

  private bind(pass: Pass, extra: Extra, { buffer, tasks, work }: Share, step: number): Dispatch {
    const { lanes, width } = this.division;
    const inputs = new Uint32Array(4 * inputQuads(pass));
    inputs.set([tasks, step, ...pass.inputs]);
    const groups = Math.ceil((tasks * lanes * Math.ceil(width / lanes)) / WORKGROUP_SIZE);
    const rows = Math.ceil(groups / MAX_WORKGROUPS);
    return {
      pipeline: this.kernels.compiled.get(pass) as GPUComputePipeline,
      extra: this.device.bind(this.pipelines.layouts[extra], [
        this.buffers.holding('uniform', inputs),
        buffer,
      ]),
      workgroups: [Math.ceil(groups / rows), rows],
      work: work * width,
    };
  }

  private upload(words: Uint32Array<ArrayBuffer>): GPUBuffer {
    requireBuffer(this.device, words.byteLength);
    return this.buffers.holding('storage', words);
  }
}

interface Kernels {
  readonly layout: Layout;
  readonly passes: ReadonlyMap<Step['action'], readonly Pass[]>;
  readonly record: ReturnType<typeof recordPass>;
  readonly compiled: ReadonlyMap<Pass, GPUComputePipeline>;
}

/** They compile side by side, on the driver's threads. */
async function compile(pipelines: Pipelines, layout: Layout): Promise<Kernels> {
  const { device } = pipelines;
  const passes = new Map(
    actionsOf(layout.program).map((action) => [
      action,
      layout.scope(() => passesOf(layout, action)),
    ]),
  );
  const record = recordPass(layout);
  const all = [...[...passes.values()].flat(), record];
  const done = await device.wait(
    Promise.all(all.map((pass) => pipelines.compile(pass, pass === record ? 'batch' : 'table'))),
  );
  return { layout, passes, record, compiled: new Map(all.map((pass, at) => [pass, done[at]])) };
}
