/** The steps of `bench --full`: every figure that docs/reference/performance.md gives for an engine. */
import type { EngineName } from '../../../engines/registry.js';
import type { StepSubject } from '../result.js';

export interface PlannedStep extends StepSubject {
  readonly engine: EngineName;
  /** Its share of the time, in about the seconds that it may need. */
  readonly weight: number;
}

type Data = Pick<StepSubject, 'respondents' | 'items'> & Partial<StepSubject>;

const USUAL: Data = { respondents: 1000, items: 100 };
const SQUARE: Data = { respondents: 1000, items: 1000 };
const TALL: Data = { respondents: 100_000, items: 30 };
const MILLION: Data = { respondents: 1_000_000, items: 30 };
const TINY: Data = { respondents: 40, items: 40 };
/** Three responses to an item. */
const CROWD: Data = { respondents: 500, items: 50_000, density: 0.006 };
const TWO_CULTURES: Data = { respondents: 100, items: 60, cultures: 2 };
/** Whose columns are the longest sums. */
const LONG_COLUMNS: Data = { respondents: 100_000, items: 2 };

function step(
  kind: StepSubject['kind'],
  engine: EngineName,
  weight: number,
  data: Data,
  rest: Partial<StepSubject> = {},
): PlannedStep {
  const defaults = {
    density: 1,
    cultures: 1,
    chains: null,
    threads: null,
    keepsDraws: false,
    usesEveryGpu: false,
  };
  return { model: 'gcm3', ...defaults, ...data, ...rest, kind, engine, weight };
}

/** An engine's check comes before its other steps. The longest come last, to inherit unused time. */
export const FULL_PLAN: readonly PlannedStep[] = [
  step('check', 'webgpu', 30, LONG_COLUMNS),
  step('check', 'gpujs:webgpu', 40, LONG_COLUMNS),
  step('check', 'simd', 10, LONG_COLUMNS),
  step('check', 'gpujs:webasm', 15, LONG_COLUMNS),

  step('sweeps', 'webgpu', 10, USUAL, { chains: 1024 }),
  step('sweeps', 'webgpu', 10, USUAL, { chains: 256 }),
  step('sweeps', 'webgpu', 10, USUAL, { chains: 1024, keepsDraws: true }),
  step('sweeps', 'webgpu', 10, USUAL, { chains: 1024, model: 'gcm2d' }),
  step('sweeps', 'webgpu', 10, SQUARE, { chains: 1024 }),
  step('sweeps', 'webgpu', 15, SQUARE, { chains: 4096, usesEveryGpu: true }),
  step('sweeps', 'webgpu', 15, TALL, { chains: 64 }),
  step('sweeps', 'webgpu', 15, CROWD, { chains: 1024 }),
  step('sweeps', 'webgpu', 10, TINY, { chains: 256 }),
  step('sweeps', 'gpujs:webgpu', 20, SQUARE, { chains: 1024 }),
  step('sweeps', 'gpujs:webgpu', 20, SQUARE, { chains: 256, threads: 1 }),
  step('sweeps', 'simd', 5, USUAL, { chains: 256 }),
  step('sweeps', 'simd', 5, USUAL, { chains: 32, threads: 1 }),
  step('sweeps', 'simd', 5, USUAL, { chains: 32, threads: 1, model: 'gcm2d' }),
  step('sweeps', 'simd', 5, USUAL, { chains: 32, threads: 1, model: 'gcm1' }),

  step('fit', 'webgpu', 20, USUAL),
  step('fit', 'webgpu', 20, USUAL, { chains: 1024 }),
  step('fit', 'simd', 20, USUAL),
  step('fit', 'gpujs:webgpu', 30, USUAL),
  step('fit', 'gpujs:webgpu', 30, TWO_CULTURES),
  step('fit', 'gpujs:webasm', 30, TWO_CULTURES),
  step('fit', 'webgpu', 25, SQUARE),
  step('fit', 'webgpu', 50, CROWD),
  step('fit', 'webgpu', 50, TALL),
  step('fit', 'webgpu', 200, MILLION),
];

/** A software adapter only rehearses a step, on a fraction of its chains and responses. */
export function rehearsalOf(planned: PlannedStep): PlannedStep {
  const [respondents, items] = [planned.respondents, planned.items].map((count) =>
    Math.ceil(count ** 0.6),
  );
  const density = Math.min(1, (planned.density * planned.respondents) / respondents);
  return { ...planned, respondents, items, density, chains: 16 };
}
