/** A table of `[row][chain]` words. It is cut into cohorts on the device, and whole on the host. */
import { copyRows } from '../../math/copy-rows.js';
import type { Division } from './cohorts.js';
import { BATCH_BYTES, WORD_BYTES, type Buffers, type Device } from './device.js';
import { submitCommands } from './submit.js';

/** Consecutive rows of a table. */
export interface Span {
  readonly first: number;
  readonly count: number;
}

/** The rows from the start of one span to the end of a later one. */
export function spanning(from: Span, to: Span): Span {
  return { first: from.first, count: to.first + to.count - from.first };
}

export class Table {
  /** One for each cohort. */
  readonly parts: readonly GPUBuffer[];
  private readonly chains: number;
  private readonly rowBytes: number;
  /** A driver is slow to allocate memory that the host can read, so one serves every read. */
  private staging?: GPUBuffer;

  constructor(
    private readonly device: Device,
    private readonly buffers: Buffers,
    private readonly division: Division,
    private readonly rows: number,
  ) {
    this.chains = division.cohorts.reduce((sum, { chains }) => sum + chains, 0);
    this.rowBytes = division.width * WORD_BYTES;
    this.parts = division.cohorts.map(() => buffers.storage(rows * this.rowBytes));
  }

  /** Sets every cell of some rows. Chains come in groups of `alike`, which get the same values. */
  fill(
    { first, count }: Span,
    type: Float32ArrayConstructor | Uint32ArrayConstructor,
    valueAt: (row: number, group: number) => number,
    alike = 1,
  ): void {
    const { width, cohorts } = this.division;
    const values = new type(count * width);
    cohorts.forEach(({ firstChain, chains }, index) => {
      for (let row = 0; row < count; row++) {
        for (let chain = 0, group = Math.floor(firstChain / alike); chain < chains; group++) {
          const value = valueAt(row, group);
          const end = Math.min(chains, (group + 1) * alike - firstChain);
          for (; chain < end; chain++) values[row * width + chain] = value;
        }
      }
      this.device.gpu.queue.writeBuffer(this.parts[index], first * this.rowBytes, values);
    });
  }

  clear({ first, count }: Span): void {
    submitCommands(this.device, (encoder) => {
      for (const part of this.parts)
        encoder.clearBuffer(part, first * this.rowBytes, count * this.rowBytes);
    });
  }

  /** Waits for the work submitted so far. */
  async read(
    { first, count }: Span,
    whole: Uint32Array = new Uint32Array(count * this.chains),
  ): Promise<Uint32Array> {
    const { device, rowBytes } = this;
    const { width, cohorts } = this.division;
    const batch = Math.min(this.rows, Math.floor(BATCH_BYTES / rowBytes));
    const staging = await device.checked(
      () => (this.staging ??= this.buffers.staging(batch * rowBytes)),
    );
    for (const [index, { firstChain, chains }] of cohorts.entries()) {
      for (let row = 0; row < count; row += batch) {
        const bytes = Math.min(batch, count - row) * rowBytes;
        await device.checked(() => {
          submitCommands(device, (encoder) => {
            encoder.copyBufferToBuffer(
              this.parts[index],
              (first + row) * rowBytes,
              staging,
              0,
              bytes,
            );
          });
        });
        await device.read(staging, bytes, (data) => {
          const target = whole.subarray(row * this.chains + firstChain);
          copyRows(new Uint32Array(data), width, target, this.chains, chains);
        });
      }
    }
    return whole;
  }
}
