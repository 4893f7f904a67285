/**
 * Carries draws from the device into a `DrawBlock`, in batches. The host copies one batch while
 * the device makes the next.
 */
import { copyRows } from '../../math/copy-rows.js';
import { createDrawBlock, runStart, type DrawBlock, type DrawShape } from '../../models/draws.js';
import { touchPages } from '../../platform/pages.js';
import type { Division } from './cohorts.js';
import { BATCH_BYTES, Buffers, WORD_BYTES, type Device } from './device.js';
import { submitCommands } from './submit.js';

/** Consecutive draws of one cohort. */
interface Batch {
  readonly cohort: number;
  readonly firstDraw: number;
  readonly draws: number;
}

/** A block's sweeps from `first` up to `end`, for one cohort. Those in `keep` fill `batch`. */
export interface Leg {
  readonly cohort: number;
  readonly first: number;
  readonly end: number;
  readonly keep: readonly number[];
  readonly batch?: GPUBuffer;
}

export class Recorder {
  /** The most draws in a batch. */
  private readonly capacity: number;
  private readonly drawBytes: number;
  private readonly buffers: Buffers;
  private held?: { draws: number; target: GPUBuffer; staging: GPUBuffer[] };
  /** Settles when the block in hand can be filled quickly. */
  private touching?: Promise<void>;
  private waiting?: { batch: Batch; staging: GPUBuffer };

  constructor(
    private readonly device: Device,
    private readonly shape: DrawShape,
    private readonly division: Division,
  ) {
    this.buffers = new Buffers(device);
    this.drawBytes = (shape.reals * WORD_BYTES + shape.categories) * division.width;
    const bytes = Math.min(BATCH_BYTES, device.maxBufferBytes);
    this.capacity = Math.max(1, Math.floor(bytes / this.drawBytes));
  }

  /** Has every cohort make a block's `sweeps`, leg by leg, and gives the draws of those `kept`. */
  async record(
    chains: number,
    kept: readonly number[],
    sweeps: number,
    submitLeg: (leg: Leg) => void,
  ): Promise<DrawBlock> {
    const draws = createDrawBlock(this.shape, chains, this.division.width, kept.length);
    this.touching = touchPages(draws.reals, this.device.threads);
    for (const cohort of this.division.cohorts.keys()) {
      let first = 0;
      for (let firstDraw = 0; firstDraw < kept.length; firstDraw += this.capacity) {
        const keep = kept.slice(firstDraw, firstDraw + this.capacity);
        const end = keep[keep.length - 1] + 1;
        await this.take(draws, { cohort, firstDraw, draws: keep.length }, (batch) => {
          submitLeg({ cohort, first, end, keep, batch });
        });
        first = end;
      }
      await this.device.checked(() => {
        submitLeg({ cohort, first, end: sweeps, keep: [] });
      });
    }
    await this.finish(draws);
    return draws;
  }

  free(): void {
    this.buffers.free();
  }

  /**
   * Fills a batch of `block`, or leaves that to the next call or to `finish`.
   * @param sweep Submits the batch's sweeps.
   */
  private async take(
    block: DrawBlock,
    batch: Batch,
    sweep: (target: GPUBuffer) => void,
  ): Promise<void> {
    const { device } = this;
    const bytes = this.bytesOf(batch.draws);
    const next = await device.checked(() => {
      const { target, staging } = this.reserve(Math.min(this.capacity, block.draws));
      // Categories are added to zeros, and padding is never written.
      submitCommands(device, (encoder) => {
        encoder.clearBuffer(target, 0, bytes);
      });
      sweep(target);
      const [free] = staging.reverse();
      submitCommands(device, (encoder) => {
        encoder.copyBufferToBuffer(target, 0, free, 0, bytes);
      });
      return { batch, staging: free };
    });
    await this.finish(block);
    this.waiting = next;
  }

  private async finish(block: DrawBlock): Promise<void> {
    if (!this.waiting) return;
    const { batch, staging } = this.waiting;
    this.waiting = undefined;
    const run = batch.draws * block.lanes;
    await this.touching;
    await this.device.read(staging, this.bytesOf(batch.draws), (data) => {
      const reals = new Float32Array(data, 0, block.shape.reals * run);
      const categories = new Uint8Array(data, reals.byteLength, block.shape.categories * run);
      const sources = { reals, categories };
      for (const kind of ['reals', 'categories'] as const) {
        const start = runStart(block, kind, batch.cohort, 0) + batch.firstDraw * block.lanes;
        copyRows(sources[kind], run, block[kind].subarray(start), block.draws * block.lanes, run);
      }
    });
  }

  private bytesOf(draws: number): number {
    return WORD_BYTES * Math.ceil((draws * this.drawBytes) / WORD_BYTES);
  }

  private reserve(draws: number): NonNullable<Recorder['held']> {
    if (this.held && this.held.draws >= draws) return this.held;
    const bytes = this.bytesOf(draws);
    this.buffers.free();
    const target = this.buffers.storage(bytes);
    this.held = {
      draws,
      target,
      staging: [this.buffers.staging(bytes), this.buffers.staging(bytes)],
    };
    return this.held;
  }
}
