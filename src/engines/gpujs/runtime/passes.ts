/** A pass runs one kernel along every row or column, for several chains at once. */
import type { Lines } from '../../../data/responses.js';
import type { Kernel, KernelSource, Runtime, Value } from './runtime.js';
import { cutPages, type Page } from './segments.js';

/** A kernel's outputs must add up over the segments of a line. */
export interface PassPlan extends KernelSource {
  readonly lines: Lines;
}

export interface PassCall {
  readonly name: string;
  readonly chains: number;
  /** The kernel's arguments. Like `totals`, they lie in shared memory. */
  readonly values: readonly Value[];
  /** Receives `[line][chain][output]`. */
  readonly totals: Float64Array;
}

export interface Passes {
  run(call: PassCall): Promise<void>;
}

/** Kernels keep products between 2 to minus this and 1, so a ratio of two still fits float32. */
const STEP_BITS = 120;

/** What one step of a product's exponent adds to its logarithm. */
export const LOG_STEP = STEP_BITS * Math.LN2;

/**
 * How many factors, none under 1, a kernel may multiply between looks at a product's size.
 * Rescaling is exact, and ends in the same place however seldom it is done.
 */
export function safeRun(largestFactor: number): number {
  return Math.floor((STEP_BITS - 1) / Math.log2(Math.max(2, largestFactor)));
}

interface CompiledPage extends Page {
  readonly kernel: Kernel;
}

/** Compiles each pass when it is first called for a number of chains. */
export class CompiledPasses implements Passes {
  private readonly compiled = new Map<string, CompiledPage[]>();

  constructor(
    private readonly runtime: Runtime,
    private readonly plans: Readonly<Record<string, PassPlan>>,
    private readonly maxBufferBytes: number,
  ) {}

  async run({ name, chains, values, totals }: PassCall): Promise<void> {
    const plan = this.plans[name];
    const key = `${name} × ${chains}`;
    const pages = this.compiled.get(key) ?? this.compile(plan, chains);
    this.compiled.set(key, pages);

    totals.fill(0);
    for (const page of pages) addSegments(page, await page.kernel.run(values), totals);
  }

  release(): void {
    for (const { kernel } of [...this.compiled.values()].flat()) kernel.release();
    this.compiled.clear();
  }

  private compile(plan: PassPlan, chains: number): CompiledPage[] {
    return cutPages(plan.lines, chains, plan.outputs, this.maxBufferBytes).map((page) => ({
      ...page,
      kernel: this.runtime.compile(plan, {
        chains,
        rows: page.segments.size[1],
        constants: { ...page, shrink: 2 ** -STEP_BITS, logStep: LOG_STEP },
      }),
    }));
  }
}

function addSegments({ segments }: Page, outputs: Float32Array, totals: Float64Array): void {
  const [stride, rows] = segments.size;
  const width = outputs.length / rows;
  for (let row = 0; row < rows; row++) {
    const from = row * width;
    const to = segments.values[row * stride] * width;
    for (let index = 0; index < width; index++) totals[to + index] += outputs[from + index];
  }
}
