import { sharedArray } from '../../../platform/shared-memory.js';
import { STEP, type Passes, type PassPlan } from '../runtime/passes.js';
import type { Value } from '../runtime/runtime.js';
import { segmentCount, totalSegments } from '../runtime/segments.js';

/**
 * One cohort's results from a pass whose outputs are products, each a mantissa and an exponent of
 * `STEP`, multiplied over each line's segments. It spares the kernel a logarithm, which is slow on a CPU.
 */
export class LineProducts {
  /** `[line][chain][output]`. A mantissa lies between 1 / `STEP` and `STEP`. */
  readonly values: Float32Array;
  private readonly outputs: Float32Array;

  constructor(
    private readonly plan: PassPlan,
    private readonly chains: number,
  ) {
    const { lines, outputs } = plan;
    const segments = totalSegments(lines);
    this.outputs = sharedArray(Float32Array, segments * chains * outputs);
    this.values =
      segments === lines.count ? this.outputs : new Float32Array(lines.count * chains * outputs);
  }

  async compute(passes: Passes, values: readonly Value[]): Promise<void> {
    await passes.run({ name: this.plan.name, chains: this.chains, values, outputs: this.outputs });
    if (this.values !== this.outputs) this.multiplySegments();
  }

  private multiplySegments(): void {
    const { values, outputs } = this;
    const { lines } = this.plan;
    const width = this.chains * this.plan.outputs;
    let from = 0;
    for (let line = 0; line < lines.count; line++) {
      const end = (line + 1) * width;
      for (let to = end - width; to < end; to++) values[to] = outputs[from++];
      for (let rest = segmentCount(lines, line) - 1; rest > 0; rest--) {
        for (let to = end - width; to < end; to += 2, from += 2) {
          const mantissa = values[to] * outputs[from];
          const carry = Number(mantissa > STEP) - Number(mantissa < 1 / STEP);
          values[to] = mantissa * STEP ** -carry;
          values[to + 1] += outputs[from + 1] + carry;
        }
      }
    }
  }
}
