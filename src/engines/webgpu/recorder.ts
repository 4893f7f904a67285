/**
 * Carries draws from the device into a `DrawBlock`, in batches. The host copies one batch while
 * the device makes the next.
 */
import { runStart, type DrawBlock } from '../../models/draws.js';
import { Buffers } from './device.js';
import { WORD_BYTES } from './layout.js';
import { submitCommands, type Dispatch } from './submit.js';
import { copyRows } from './tables.js';
import type { Workspace } from './workspace.js';

/** Large enough that a batch's fixed costs vanish, and small enough that a block has several. */
const BATCH_BYTES = 2 ** 25;

/** Consecutive draws of one cohort. */
export interface Batch {
  readonly cohort: number;
  readonly firstDraw: number;
  readonly draws: number;
}

export class Recorder {
  /** The most draws in a batch. */
  readonly capacity: number;
  private readonly drawBytes: number;
  private readonly buffers: Buffers;
  private held?: { draws: number; target: GPUBuffer; staging: GPUBuffer[]; record: Dispatch };
  private waiting?: { batch: Batch; staging: GPUBuffer };

  constructor(
    private readonly workspace: Workspace,
    private readonly pipeline: GPUComputePipeline,
  ) {
    const { device, model } = workspace.setup;
    const { reals, categories } = model.shape;
    this.buffers = new Buffers(device);
    this.drawBytes = (reals * WORD_BYTES + categories) * workspace.division.width;
    const bytes = Math.min(BATCH_BYTES, device.maxBufferBytes);
    this.capacity = Math.max(1, Math.floor(bytes / this.drawBytes));
  }

  /**
   * Fills a batch of `block`, or leaves that to the next call or to `finish`.
   * @param sweep Submits the batch's sweeps, with `record` after each that is kept.
   */
  async take(block: DrawBlock, batch: Batch, sweep: (record: Dispatch) => void): Promise<void> {
    const { device } = this.workspace.setup;
    const bytes = batch.draws * this.drawBytes;
    const next = await device.checked(() => {
      const { target, staging, record } = this.reserve(Math.min(this.capacity, block.draws));
      // Padding and derived scalars are never written, and must not show an earlier batch.
      submitCommands(device, (encoder) => {
        encoder.clearBuffer(target, 0, bytes);
      });
      sweep(record);
      const [free] = staging.reverse();
      submitCommands(device, (encoder) => {
        encoder.copyBufferToBuffer(target, 0, free, 0, bytes);
      });
      return { batch, staging: free };
    });
    await this.finish(block);
    this.waiting = next;
  }

  async finish(block: DrawBlock): Promise<void> {
    if (!this.waiting) return;
    const { batch, staging } = this.waiting;
    this.waiting = undefined;
    const run = batch.draws * block.lanes;
    await this.workspace.setup.device.read(staging, batch.draws * this.drawBytes, (data) => {
      const reals = new Float32Array(data, 0, block.shape.reals * run);
      const sources = { reals, categories: new Uint8Array(data, reals.byteLength) };
      for (const kind of ['reals', 'categories'] as const) {
        const start = runStart(block, kind, batch.cohort, 0) + batch.firstDraw * block.lanes;
        copyRows(sources[kind], run, block[kind].subarray(start), block.draws * block.lanes, run);
      }
    });
  }

  free(): void {
    this.buffers.free();
  }

  private reserve(draws: number): NonNullable<Recorder['held']> {
    if (this.held && this.held.draws >= draws) return this.held;
    const { kernels, model } = this.workspace.setup;
    const bytes = draws * this.drawBytes;
    this.buffers.free();
    const target = this.buffers.storage(bytes);
    const scalars = Math.max(model.shape.reals, model.shape.categories);
    this.held = {
      draws,
      target,
      staging: [this.buffers.staging(bytes), this.buffers.staging(bytes)],
      record: {
        ...this.workspace.overUnits(this.pipeline, scalars),
        extra: kernels.bind('output', [target]),
      },
    };
    return this.held;
  }
}
