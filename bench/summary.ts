/**
 * Times `summarize` on made-up Metropolis draws: `node dist/bench/summary.js [THREADS]`.
 * Each figure is the best of several runs, set-up included, in nanoseconds a stored value.
 */
import { summarize } from '../src/diagnostics/summary/summarize.js';
import { drawNormal, randomStream } from '../src/math/random.js';
import { sigmoid } from '../src/math/special.js';
import { createDrawBlock, type DrawBlock, runStart } from '../src/models/draws.js';
import { Threads } from '../src/platform/threads.js';

interface Workload {
  readonly name: string;
  readonly scalars: number;
  readonly chains: number;
  readonly draws: number;
  readonly lanes: number;
  /** The integrated autocorrelation time. */
  readonly time: number;
  /** How far apart odd and even chains lie, in standard deviations. */
  readonly gap?: number;
}

const WORKLOADS: readonly Workload[] = [
  { name: 'mixing well', scalars: 200, chains: 32, draws: 1000, lanes: 4, time: 4 },
  { name: 'mixing slowly', scalars: 100, chains: 32, draws: 2000, lanes: 4, time: 25 },
  { name: 'many short chains', scalars: 250, chains: 256, draws: 100, lanes: 4, time: 6 },
  { name: 'from a GPU', scalars: 125, chains: 256, draws: 200, lanes: 256, time: 6 },
  { name: 'few draws', scalars: 20_000, chains: 8, draws: 40, lanes: 4, time: 4 },
  { name: 'two modes', scalars: 100, chains: 32, draws: 2000, lanes: 4, time: 4, gap: 6 },
  { name: 'two modes, long', scalars: 8, chains: 4, draws: 100_000, lanes: 4, time: 4, gap: 6 },
];

const BLOCK_DRAWS = 50;
const ACCEPTANCE = 0.65;
const REPEATS = 7;

/** Probabilities whose logits follow an AR(1) process that often stays put, as a rejection does. */
function makeBlocks({ scalars, chains, draws, lanes, time, gap = 0 }: Workload): DrawBlock[] {
  const random = randomStream('bench', 'summary');
  const memory = 1 - 2 / (time + 1) / ACCEPTANCE;
  const states = Float64Array.from({ length: scalars * chains }, () => drawNormal(random));
  return Array.from({ length: Math.ceil(draws / BLOCK_DRAWS) }, (_, index) => {
    const length = Math.min(BLOCK_DRAWS, draws - index * BLOCK_DRAWS);
    const block = createDrawBlock(
      { reals: scalars, categories: 0, probabilities: 0 },
      chains,
      lanes,
      length,
    );
    states.forEach((state, slot) => {
      const [scalar, chain] = [Math.floor(slot / chains), slot % chains];
      const start = runStart(block, 'reals', Math.floor(chain / lanes), scalar) + (chain % lanes);
      const centre = (scalar % 5) - 2 + (gap * (chain % 2)) / 2;
      for (let draw = 0; draw < length; draw++) {
        if (random() < ACCEPTANCE)
          state = memory * state + Math.sqrt(1 - memory ** 2) * drawNormal(random);
        block.reals[start + draw * lanes] = sigmoid(centre + state / 2);
      }
      states[slot] = state;
    });
    return block;
  });
}

const threads = new Threads(Number(process.argv.at(2) ?? 1));
const rows = [];
for (const workload of WORKLOADS) {
  const { name, scalars, chains, draws } = workload;
  const blocks = makeBlocks(workload);
  let best = Infinity;
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const start = performance.now();
    await summarize(blocks, { superchainSize: 2, threads });
    best = Math.min(best, performance.now() - start);
  }
  const nanoseconds = Number(((best * 1e6) / (scalars * chains * draws)).toFixed(1));
  rows.push({ name, scalars, chains, draws, nanoseconds });
}
await threads.close();
console.table(rows);
