/**
 * Running under `ulimit -v`, as some clusters impose. V8 reserves 10 GB of addresses for each
 * WebAssembly memory, to spare its bounds checks, and only a flag at start-up stops that.
 */
import { processLimits } from './limits.js';

const GIGABYTE = 2 ** 30;
const PAGE_BYTES = 2 ** 16;
const GUARDED_MEMORY_BYTES = 10 * GIGABYTE;
const BOUNDS_CHECKS = '--disable-wasm-trap-handler';

/** Alive at once, at most: one for each of gpu.js's kernels, and those of summaries and checks. */
const MEMORIES_PER_THREAD = 16;
/** Of those, ours can grow, so each reserves all that it may come to need. */
const GROWING_MEMORIES_PER_THREAD = 3;
/** The rest is for heaps, code and draws. */
const SHARE_OF_MEMORIES = 0.5;
const BYTES_PER_THREAD = 2 * GIGABYTE;

/** As many of `wanted` as the limit has room for. */
export function threadsThatFit(wanted: number): number {
  const room = Math.floor(processLimits().addressBytes / BYTES_PER_THREAD);
  return Math.max(1, Math.min(wanted, room));
}

/** What Node.js must be started with for so many threads to fit the limit. Mostly nothing. */
export function nodeFlagsFor(threads: number): string[] {
  const bytes = processLimits().addressBytes / threadsThatFit(threads);
  if (bytes >= MEMORIES_PER_THREAD * GUARDED_MEMORY_BYTES) return [];
  const pages = (SHARE_OF_MEMORIES * bytes) / GROWING_MEMORIES_PER_THREAD / PAGE_BYTES;
  return [BOUNDS_CHECKS, `--wasm-max-mem-pages=${Math.floor(pages)}`];
}

/** Those of `nodeFlagsFor` that this process should have been started with. */
export function missingNodeFlags(threads: number): string[] {
  const given = [...process.execArgv, ...(process.env.NODE_OPTIONS?.split(' ') ?? [])];
  return given.includes(BOUNDS_CHECKS) ? [] : nodeFlagsFor(threads);
}

/** What to say when a kernel's memory can grow no further. */
export function beyondThreadMemory(): string {
  return nodeFlagsFor(1).length > 0
    ? 'The job does not fit in the share of ulimit -v that each thread has. Lift the limit, or use fewer --chains or --threads.'
    : 'The job does not fit in the 4 GB that WebAssembly gives each thread. Use fewer --chains or more --threads.';
}
