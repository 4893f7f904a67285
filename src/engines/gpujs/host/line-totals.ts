import { sharedArray } from '../../../platform/shared-memory.js';
import type { Passes, PassPlan } from '../runtime/passes.js';
import type { Value } from '../runtime/runtime.js';
import { segmentCount, totalSegments } from '../runtime/segments.js';

/** One cohort's results from a pass, added up over each line's segments in float64. */
export class LineTotals {
  /** `[line][chain][output]`. */
  readonly values: Float64Array;
  private readonly outputs: Float32Array;

  constructor(
    private readonly plan: PassPlan,
    private readonly chains: number,
  ) {
    const { lines, outputs } = plan;
    this.values = new Float64Array(lines.count * chains * outputs);
    this.outputs = sharedArray(Float32Array, totalSegments(lines) * chains * outputs);
  }

  async compute(passes: Passes, values: readonly Value[]): Promise<void> {
    await passes.run({ name: this.plan.name, chains: this.chains, values, outputs: this.outputs });
    this.addSegments();
  }

  private addSegments(): void {
    const { values, outputs } = this;
    const { lines } = this.plan;
    const width = this.chains * this.plan.outputs;
    let from = 0;
    for (let line = 0; line < lines.count; line++) {
      const end = (line + 1) * width;
      for (let to = end - width; to < end; to++) values[to] = outputs[from++];
      for (let rest = segmentCount(lines, line) - 1; rest > 0; rest--)
        for (let to = end - width; to < end; to++) values[to] += outputs[from++];
    }
  }
}
