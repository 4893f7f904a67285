/** A pass runs one kernel along every row or column, for several chains at once. */
import { copyRows } from '../../../math/copy-rows.js';
import { mostChains } from './limits.js';
import type { Kernel, KernelSource, Runtime, Value } from './runtime.js';
import { cutPages, type Segmented } from './segments.js';

/** A kernel's outputs must add up over the segments of a line. */
export interface PassPlan extends KernelSource, Segmented {
  readonly name: string;
}

export interface PassCall {
  readonly name: string;
  readonly chains: number;
  /** The kernel's arguments, with the chains along each table's rows. Like `outputs`, they lie in shared memory. */
  readonly values: readonly Value[];
  /** Receives `[segment][chain][output]`. */
  readonly outputs: Float32Array;
}

export interface Passes {
  run(call: PassCall): Promise<void>;
}

/** Kernels keep products between 2 to minus this and 1, so a ratio of two still fits float32. */
export const STEP_BITS = 120;

/**
 * How many factors, none under 1, a kernel may multiply between looks at a product's size.
 * Rescaling is exact, and ends in the same place however seldom it is done.
 */
export function safeRun(largestFactor: number): number {
  return Math.floor((STEP_BITS - 1) / Math.log2(Math.max(2, largestFactor))) || 1;
}

/** Compiles each pass when it is first called for a number of chains. */
export class CompiledPasses implements Passes {
  private readonly compiled = new Map<string, Kernel[]>();

  constructor(
    private readonly runtime: Runtime,
    private readonly plans: readonly PassPlan[],
    private readonly maxBufferBytes: number,
  ) {}

  async run(call: PassCall): Promise<void> {
    const { name, chains, values, outputs } = call;
    const lengths = values.map((value) => (typeof value === 'number' ? 0 : value.values.length));
    if (chains > mostChains(Math.max(...lengths) / chains, this.maxBufferBytes))
      return this.runSingly(call);

    const key = `${name} × ${chains}`;
    const kernels = this.compiled.get(key) ?? this.compile(name, chains);
    this.compiled.set(key, kernels);

    let filled = 0;
    for (const kernel of kernels) {
      const page = await kernel.run(values);
      outputs.set(page, filled);
      filled += page.length;
    }
  }

  release(): void {
    for (const kernel of [...this.compiled.values()].flat()) kernel.release();
    this.compiled.clear();
  }

  /** For tables so large that not even a bundle's fit one call. */
  private async runSingly({ name, chains, values, outputs }: PassCall): Promise<void> {
    const width = this.planOf(name).outputs;
    const own = new Float32Array(outputs.length / chains);
    for (let chain = 0; chain < chains; chain++) {
      const columns = values.map((value) => {
        if (typeof value === 'number') return value;
        const column = new Float32Array(value.values.length / chains);
        copyRows(value.values.subarray(chain), chains, column, 1, 1);
        return { values: column, size: [column.length] };
      });
      await this.run({ name, chains: 1, values: columns, outputs: own });
      copyRows(own, width, outputs.subarray(chain * width), chains * width, width);
    }
  }

  private planOf(name: string): PassPlan {
    const plan = this.plans.find((candidate) => candidate.name === name);
    if (plan === undefined) throw new Error(`The model has no pass named ${name}.`);
    return plan;
  }

  /** One kernel for each page. */
  private compile(name: string, chains: number): Kernel[] {
    const plan = this.planOf(name);
    return cutPages(plan, chains, plan.outputs, this.maxBufferBytes).map((page) =>
      this.runtime.compile(plan, {
        chains,
        rows: page.segments.size[1],
        constants: { ...page, shrink: 2 ** -STEP_BITS },
      }),
    );
  }
}
