/** Running chains: the order of a sweep's kernels, and what goes to and from the device. */
import { chainKey } from '../../math/random.js';
import { logit } from '../../math/special.js';
import { InputError } from '../../platform/errors.js';
import type { GcmModel } from '../../models/gcm/model.js';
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
import type { Device } from './device.js';
import type { Kernels } from './kernels.js';
import { BLOCK, spanning, WORD_BYTES, type Span } from './layout.js';
import { Recorder, type Leg } from './recorder.js';
import { openStretch, type Stretch } from './stretch.js';
import type { Dispatch } from './submit.js';
import type { Table } from './tables.js';
import { openWorkspace, type Workspace } from './workspace.js';

const KERNELS = [
  'updateItems',
  'updateRespondents',
  'updatePopulation',
  'tallyItems',
  'tallyRespondents',
  'fold',
  'averageDifficulty',
  'settle',
  'record',
] as const;

export async function startChains(
  device: Device,
  kernels: Kernels,
  job: Job<GcmModel>,
): Promise<Chains> {
  const { model, superchainSize } = job;
  const count = job.starts.length * superchainSize;
  const setup = { device, kernels, model, chains: count, superchainSize, probing: false };
  const [workspace, pipelines] = await openWorkspace(setup, KERNELS);
  try {
    return await device.checked(() => {
      const chains = new WebGpuChains(workspace, pipelines);
      chains.begin(job);
      return chains;
    });
  } catch (error) {
    workspace.free();
    throw error;
  }
}

class WebGpuChains implements Chains {
  readonly version = 1;
  private readonly device: Device;
  private readonly recorder: Recorder;
  private readonly settle: Dispatch;
  private readonly sweep: readonly Dispatch[];
  /** The rows of the state that pass from one sweep to the next. */
  private readonly carried: Span;
  private readonly savedWords: number;
  /** From the first block that streams. */
  private stretch: Stretch | undefined;

  constructor(
    private readonly workspace: Workspace,
    pipelines: Record<(typeof KERNELS)[number], GPUComputePipeline>,
  ) {
    const { device, kernels, model, chains } = workspace.setup;
    const { state, rows } = workspace.layout;
    const respondents = model.data.respondents.length;
    this.device = device;
    this.recorder = new Recorder(device, model.shape, workspace.division, (target) => ({
      ...workspace.overUnits(pipelines.record, Math.max(model.shape.reals, model.shape.categories)),
      extra: kernels.bind('output', [target]),
    }));
    this.settle = workspace.overUnits(
      pipelines.settle,
      Math.max(respondents, state.itemLogits.count),
    );
    this.sweep = [
      ...workspace.overLines(pipelines.updateItems, 'items'),
      ...workspace.overTallies(pipelines.tallyItems, pipelines.fold, 'items'),
      ...(model.freeDifficulty ? [workspace.overUnits(pipelines.averageDifficulty, 1)] : []),
      ...workspace.overLines(pipelines.updateRespondents, 'respondents'),
      ...workspace.overTallies(pipelines.tallyRespondents, pipelines.fold, 'respondents'),
      workspace.overUnits(pipelines.updatePopulation, 1),
      this.settle,
    ];
    this.carried = spanning(state.respondentLogits, state.meanAbility);
    this.savedWords = (this.carried.count + rows.moments + rows.stretch) * chains;
  }

  begin({ model, seed, firstChain, superchainSize, starts }: Job<GcmModel>): void {
    const { state, layout, setup } = this.workspace;
    const rows = layout.state;
    const respondents = model.data.respondents.length;
    const keys = Array.from({ length: setup.chains }, (_, chain) =>
      chainKey(seed, firstChain + chain),
    );
    const meanAbilities = starts.map(
      ([logits]) => logits.subarray(0, respondents).reduce((sum, x) => sum + x, 0) / respondents,
    );

    [rows.respondentLogits, rows.itemLogits].forEach((span, group) => {
      state.fill(span, Float32Array, (row, start) => starts[start][group][row], superchainSize);
    });
    const baseRate = logit(model.specification.fixedBaseRate ?? 0.5);
    state.fill(rows.baseRate, Float32Array, () => baseRate);
    state.fill(rows.meanAbility, Float32Array, (_, start) => meanAbilities[start], superchainSize);
    state.fill(rows.streamKey, Uint32Array, (row, chain) => keys[chain][row]);
    this.workspace.runAll([this.settle]);
  }

  tune(proposals: readonly Proposals[]): Promise<void> {
    return this.device.checked(() => {
      this.workspace.setProposals(proposals);
    });
  }

  async advance(block: Block): Promise<BlockResult> {
    const { state, layout, setup } = this.workspace;
    const rows = layout.state;
    const sums = block.keep ? spanning(rows.accepted, rows.probabilitySums) : rows.accepted;
    await this.device.checked(() => {
      state.fill(rows.sweep, Uint32Array, () => block.firstSweep);
      state.clear(sums);
    });
    if (block.stream) this.stretch ??= await openStretch(this.workspace);

    const kept = keptSweeps(block);
    const draws = await this.recorder.record(setup.chains, kept, block.sweeps, (leg) => {
      this.submitSweeps(block, leg);
    });

    const words = await state.read(sums);
    const moves = rows.accepted.count * setup.chains;
    return { draws, accepted: words.subarray(0, moves), probabilitySums: words.subarray(moves) };
  }

  async takeMoments(): Promise<Moments[]> {
    const { moments, layout, setup } = this.workspace;
    const all = { first: 0, count: layout.rows.moments };
    const values = new Float32Array((await moments.read(all)).buffer);
    await this.device.checked(() => {
      moments.clear(all);
    });
    const part = ({ first, count }: Span): Float32Array =>
      values.subarray(first * setup.chains, (first + count) * setup.chains);
    return layout.moments.map(({ sums, products }) => ({
      sums: part(sums),
      products: part(products),
    }));
  }

  async readStretch(): Promise<StretchMoments> {
    this.stretch ??= await openStretch(this.workspace);
    return this.stretch.read();
  }

  async save(): Promise<Uint8Array> {
    const words = new Uint32Array(this.savedWords);
    let next = 0;
    for (const [table, span] of this.savedParts()) {
      const part = await table.read(span);
      words.set(part, next);
      next += part.length;
    }
    return new Uint8Array(words.buffer);
  }

  async restore(saved: Uint8Array): Promise<void> {
    if (saved.length !== this.savedWords * WORD_BYTES)
      throw new InputError('The saved state is not that of these chains. Start the run again.');
    const { state, layout, setup } = this.workspace;
    // The copy is aligned.
    const words = new Uint32Array(new Uint8Array(saved).buffer);
    if (words.subarray(-layout.rows.stretch * setup.chains).some((word) => word !== 0))
      this.stretch ??= await openStretch(this.workspace);
    await this.device.checked(() => {
      let first = 0;
      for (const [table, span] of this.savedParts()) {
        table.fill(span, Uint32Array, (row, chain) => words[(first + row) * setup.chains + chain]);
        first += span.count;
      }
      state.clear(layout.state.shift);
      this.workspace.runAll([this.settle]);
    });
  }

  close(): Promise<void> {
    this.recorder.free();
    this.workspace.free();
    return Promise.resolve();
  }

  /** What `save` holds, in order. Zeros stand for a stretch that has not been opened. */
  private savedParts(): [Table, Span][] {
    const { state, moments, layout } = this.workspace;
    const parts: [Table, Span][] = [
      [state, this.carried],
      [moments, { first: 0, count: layout.rows.moments }],
    ];
    return this.stretch ? [...parts, [this.stretch.table, this.stretch.rows]] : parts;
  }

  private submitSweeps(block: Block, { cohort, first, end, keep, record }: Leg): void {
    const kept = new Set(keep);
    const streamed = new Set(keptSweeps({ keep: block.stream ?? null, sweeps: end }));
    const accumulate = this.stretch?.dispatches[cohort] ?? [];
    const dispatches: (readonly Dispatch[])[] = [];
    for (let sweep = first; sweep < end; sweep++) {
      dispatches.push(this.sweep);
      if (kept.has(sweep)) dispatches.push(record);
      if (streamed.has(sweep)) dispatches.push(accumulate);
    }
    this.describe(block, keep);
    this.workspace.run(cohort, dispatches.flat());
  }

  /** Tells the kernels of the block, and which of its sweeps fill the next batch of draws. */
  private describe(block: Block, keep: readonly number[]): void {
    const { fixedBaseRate } = this.workspace.setup.model.specification;
    const words = BLOCK.pack({
      walkPeriod: block.walkPeriod,
      gatherMoments: block.gatherMoments,
      drawBaseRate: fixedBaseRate === null && !block.holdPopulation,
      sumProbabilities: block.keep !== null,
      firstKept: block.firstSweep + (keep.at(0) ?? 0),
      keepEvery: block.keep?.every ?? 1,
      draws: keep.length,
      firstStreamed: block.firstSweep + (block.stream?.first ?? 0),
      streamEvery: block.stream?.every ?? 1,
      drawsStreamed: block.stream?.drawsBefore ?? 0,
    });
    this.device.gpu.queue.writeBuffer(this.workspace.block, 0, words);
  }
}
