/** Running chains of a program: what goes to and from the device. */
import { chainKey } from '../../../math/random.js';
import type { Node } from '../../../model/expression.js';
import { planSweep } from '../../../model/sweep/plan.js';
import { PROGRAM_VERSION } from '../../../model/sweep/program.js';
import { InputError } from '../../../platform/errors.js';
import {
  keptSweeps,
  type Block,
  type BlockResult,
  type Chains,
  type Job,
  type Moments,
  type Proposals,
} from '../../engine.js';
import { conditionsOf, dueSteps } from '../../program/runner.js';
import { spanning, WORD_BYTES, type Span } from '../layout.js';
import { Recorder, type Leg } from '../recorder.js';
import { Machine } from './machine.js';
import type { Pipelines } from './pipelines.js';

export async function startProgram(pipelines: Pipelines, job: Job): Promise<Chains> {
  const { posterior, sampler, shape } = job.model;
  const count = job.starts.length * job.superchainSize;
  const machine = await Machine.open(pipelines, planSweep(posterior, sampler), shape, count);
  try {
    return await machine.device.checked(() => new ProgramChains(machine, job, count));
  } catch (error) {
    machine.free();
    throw error;
  }
}

class ProgramChains implements Chains {
  readonly version = PROGRAM_VERSION;
  private readonly recorder: Recorder;
  /** The rows that pass from one sweep to the next. */
  private readonly state: Span;

  constructor(
    private readonly machine: Machine,
    private readonly job: Job,
    private readonly count: number,
  ) {
    const { device, division, layout, values } = machine;
    const { groups, otherStarts, memory } = layout.program;
    this.state = { first: 0, count: memory.stateEnd };
    this.recorder = new Recorder(device, job.model.shape, division, (batch) =>
      machine.recordInto(batch),
    );

    const keys = Array.from({ length: count }, (_, chain) =>
      chainKey(job.seed, job.firstChain + chain),
    );
    values.fill(layout.key, Uint32Array, (word, chain) => keys[chain][word]);
    [...groups.map((group) => group.coordinates), ...otherStarts.map((field) => [field])].forEach(
      (fields, index) => {
        this.fill(fields, (entry, superchain) => job.starts[superchain][index][entry]);
      },
    );
    machine.start();
  }

  tune(proposals: readonly Proposals[]): Promise<void> {
    const { device, layout } = this.machine;
    return device.checked(() => {
      layout.program.groups.forEach((group, index) => {
        for (const part of ['location', 'spread', 'step'] as const) {
          const all = proposals[index][part];
          const entries = all.length / this.job.starts.length;
          this.fill(group.proposals[part], (entry, own) => all[own * entries + entry]);
        }
      });
    });
  }

  async advance(block: Block): Promise<BlockResult> {
    const { device, layout, values } = this.machine;
    const { accepted, probabilities } = layout.outputs;
    const sums = block.keep ? spanning(accepted, probabilities) : accepted;
    await device.checked(() => {
      values.clear(sums);
    });
    const draws = await this.recorder.record(this.count, keptSweeps(block), block.sweeps, (leg) => {
      this.submitSweeps(block, leg);
    });
    const words = await values.read(sums);
    const moves = accepted.count * this.count;
    return { draws, accepted: words.subarray(0, moves), probabilitySums: words.subarray(moves) };
  }

  async takeMoments(): Promise<Moments[]> {
    const taken: Moments[] = [];
    for (const { moments } of this.machine.layout.program.groups)
      taken.push({
        sums: await this.take(moments.sums),
        products: await this.take(moments.products),
      });
    return taken;
  }

  async save(): Promise<Uint8Array> {
    return new Uint8Array((await this.machine.values.read(this.state)).buffer);
  }

  async restore(saved: Uint8Array): Promise<void> {
    const { state, count, machine } = this;
    if (saved.length !== state.count * count * WORD_BYTES)
      throw new InputError('The saved state is not that of these chains. Start the run again.');
    // The copy is aligned.
    const words = new Uint32Array(new Uint8Array(saved).buffer);
    await machine.device.checked(() => {
      machine.values.fill(state, Uint32Array, (row, chain) => words[row * count + chain]);
    });
  }

  close(): Promise<void> {
    this.recorder.free();
    this.machine.free();
    return Promise.resolve();
  }

  /** Fills fields of one side from each superchain's `[field][unit]`. */
  private fill(
    fields: readonly Node[],
    valueAt: (entry: number, superchain: number) => number,
  ): void {
    const { layout, values } = this.machine;
    fields.forEach((field, index) => {
      const span = layout.spanOf(field);
      const own = (unit: number, superchain: number): number =>
        valueAt(index * span.count + unit, superchain);
      values.fill(span, Float32Array, own, this.job.superchainSize);
    });
  }

  /** Reads fields that were placed together, and leaves zeros. */
  private async take(fields: readonly Node[]): Promise<Float32Array> {
    const { device, layout, values } = this.machine;
    const span = spanning(layout.spanOf(fields[0]), layout.spanOf(fields[fields.length - 1]));
    const words = await values.read(span);
    await device.checked(() => {
      values.clear(span);
    });
    return new Float32Array(words.buffer);
  }

  private submitSweeps(block: Block, { cohort, first, end, keep, record }: Leg): void {
    for (let sweep = first; sweep < end; sweep++) {
      const draw = keep.indexOf(sweep);
      const steps = dueSteps(this.machine.sweep, conditionsOf(block, sweep, draw >= 0));
      this.machine.run(cohort, { sweep: block.firstSweep + sweep, draw, draws: keep.length }, [
        ...steps.flatMap(({ dispatches }) => dispatches),
        ...(draw >= 0 ? record : []),
      ]);
    }
  }
}
