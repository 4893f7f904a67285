/** Running chains of a program: what goes to and from the device. */
import { chainKey } from '../../math/random.js';
import type { Node } from '../../model/expression.js';
import { PROGRAM_VERSION } from '../../model/sweep/program.js';
import { InputError } from '../../platform/errors.js';
import { touchPages } from '../../platform/pages.js';
import { sharedArray } from '../../platform/shared-memory.js';
import {
  keptSweeps,
  type Block,
  type BlockResult,
  type Chains,
  type Job,
  type Moments,
  type Proposals,
  type StretchMoments,
} from '../engine.js';
import { offsetOf } from '../program/memory.js';
import { conditionsOf } from '../program/runner.js';
import { WORD_BYTES } from './device.js';
import type { Layout } from './layout.js';
import { Machine, type Turn } from './machine.js';
import { NONE, type Pipelines } from './pipelines.js';
import { Recorder, type Leg } from './recorder.js';
import { spanning, type Span } from './tables.js';

export async function startChains(
  pipelines: Pipelines,
  layout: Layout,
  job: Omit<Job, 'model'>,
): Promise<DeviceChains> {
  const { superchainSize } = job;
  const chains = job.starts.length * superchainSize;
  const machine = await Machine.open(pipelines, layout, { chains, superchainSize });
  try {
    return await machine.device.checked(() => new DeviceChains(machine, job, chains));
  } catch (error) {
    machine.free();
    throw error;
  }
}

class DeviceChains implements Chains {
  readonly version = PROGRAM_VERSION;
  private readonly recorder: Recorder;
  /** The rows of the state that pass from one sweep to the next, and all those of the stretch. */
  private readonly saved: Readonly<Record<'state' | 'stretch', Span>>;

  constructor(
    private readonly machine: Machine,
    private readonly job: Omit<Job, 'model'>,
    private readonly count: number,
  ) {
    const { device, division, layout, state } = machine;
    const { groups, otherStarts, memory } = layout.program;
    this.saved = {
      state: { first: 0, count: memory.stateEnd },
      stretch: { first: 0, count: layout.rows.stretch },
    };
    this.recorder = new Recorder(device, layout.shape, division);

    const keys = Array.from({ length: count }, (_, chain) =>
      chainKey(job.seed, job.firstChain + chain),
    );
    state.fill(layout.key, Uint32Array, (word, chain) => keys[chain][word]);
    [...groups.map((group) => group.coordinates), ...otherStarts.map((field) => [field])].forEach(
      (fields, part) => {
        fields.forEach((field, index) => {
          const span = layout.spanOf(field);
          const own = (unit: number, superchain: number): number =>
            job.starts[superchain][part][index * span.count + unit];
          state.fill(span, Float32Array, own, job.superchainSize);
        });
      },
    );
    machine.start();
  }

  tune(proposals: readonly Proposals[]): Promise<void> {
    const { device, layout } = this.machine;
    const { program } = layout;
    return device.checked(() => {
      this.machine.setProposals((rows, superchain) => {
        program.groups.forEach((group, index) => {
          for (const part of ['location', 'spread', 'step'] as const) {
            const all = proposals[index][part];
            const entries = all.length / this.job.starts.length;
            const first = offsetOf(program, group.proposals[part][0]) - program.memory.stateEnd;
            rows.set(all.subarray(superchain * entries, (superchain + 1) * entries), first);
          }
        });
      });
    });
  }

  async advance(block: Block): Promise<BlockResult> {
    const { machine, count } = this;
    const { accepted, probabilities } = machine.layout.sums;
    const sums = block.keep ? spanning(accepted, probabilities) : accepted;
    await machine.device.checked(() => {
      machine.state.clear(sums);
      if (block.stream) machine.openStretch();
    });
    const draws = await this.recorder.record(count, keptSweeps(block), block.sweeps, (leg) => {
      machine.run('sweep', leg.cohort, turnsOf(block, leg), leg.batch);
    });
    const words = await machine.state.read(sums);
    const moves = accepted.count * count;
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

  async readStretch(): Promise<StretchMoments> {
    const { machine } = this;
    const { reals } = machine.layout.shape;
    const stretch = await machine.device.checked(() => machine.openStretch());
    const entry = async (index: number): Promise<Float32Array> =>
      new Float32Array((await stretch.read({ first: index * reals, count: reals })).buffer);
    const [origins, means] = [await entry(0), await entry(1)];
    for (let slot = 0; slot < means.length; slot++) means[slot] += origins[slot];
    return { means, squares: await entry(2) };
  }

  writeStretch({ means, squares }: StretchMoments): Promise<void> {
    const { machine, count } = this;
    const { reals } = machine.layout.shape;
    return machine.device.checked(() => {
      [means, new Float32Array(means.length), squares].forEach((values, index) => {
        const span = { first: index * reals, count: reals };
        machine.openStretch().fill(span, Float32Array, (row, chain) => values[row * count + chain]);
      });
    });
  }

  /** Zeros stand for a stretch that has not been opened. */
  async save(): Promise<Uint8Array> {
    const { machine, saved, count } = this;
    const words = new Uint32Array((saved.state.count + saved.stretch.count) * count);
    await machine.state.read(saved.state, words);
    await machine.stretch?.read(saved.stretch, words.subarray(saved.state.count * count));
    return new Uint8Array(words.buffer);
  }

  async restore(bytes: Uint8Array): Promise<void> {
    const { machine, saved, count } = this;
    if (bytes.length !== (saved.state.count + saved.stretch.count) * count * WORD_BYTES)
      throw new InputError('The saved state is not that of these chains. Start the run again.');
    // The copy is aligned.
    const state = new Uint32Array(new Uint8Array(bytes).buffer);
    const stretch = state.subarray(saved.state.count * count);
    const from = (words: Uint32Array) => (row: number, chain: number) => words[row * count + chain];
    await machine.device.checked(() => {
      machine.state.fill(saved.state, Uint32Array, from(state));
      if (stretch.some((word) => word !== 0)) machine.openStretch();
      machine.stretch?.fill(saved.stretch, Uint32Array, from(stretch));
    });
  }

  close(): Promise<void> {
    this.recorder.free();
    this.machine.free();
    return Promise.resolve();
  }

  /** Reads fields that were placed together, and leaves zeros. */
  private async take(fields: readonly Node[]): Promise<Float32Array> {
    const { device, layout, state } = this.machine;
    const span = spanning(layout.spanOf(fields[0]), layout.spanOf(fields[fields.length - 1]));
    const words = sharedArray(Uint32Array, span.count * this.count);
    await touchPages(words, device.threads);
    await state.read(span, words);
    await device.checked(() => {
      state.clear(span);
    });
    return new Float32Array(words.buffer);
  }
}

function turnsOf(block: Block, { first, end, keep }: Leg): Turn[] {
  const streamed = keptSweeps({ keep: block.stream ?? null, sweeps: end });
  const numberIn = (sweeps: readonly number[], sweep: number, before = 0): number =>
    sweeps.includes(sweep) ? before + sweeps.indexOf(sweep) : NONE;
  return Array.from({ length: end - first }, (_, index) => {
    const sweep = first + index;
    const draw = numberIn(keep, sweep);
    const drawInStretch = numberIn(streamed, sweep, block.stream?.drawsBefore);
    const holding = conditionsOf(block, sweep, draw !== NONE || drawInStretch !== NONE);
    return { sweep: block.firstSweep + sweep, holding, draw, draws: keep.length, drawInStretch };
  });
}
