import { expect } from 'vitest';
import { STATISTICS } from '../../../src/diagnostics/summary/statistics.js';
import { summarize } from '../../../src/diagnostics/summary/summarize.js';
import { drawNormal, randomStream } from '../../../src/math/random.js';
import { createDrawBlock, runStart } from '../../../src/models/draws.js';
import { Threads } from '../../../src/platform/threads.js';

/** `[chain][draw]`. */
export type Chains = number[][];

/** Lays scalars out as an engine would. Padding lanes hold NaN, which must never be read. */
export function toBlocks(scalars: Chains[], lanes = 4, blockDraws = Infinity) {
  const shape = { reals: scalars.length, categories: 0, probabilities: 0 };
  const [chains, draws] = [scalars[0].length, scalars[0][0].length];
  const blocks = [];
  for (let first = 0; first < draws; first += blockDraws) {
    const block = createDrawBlock(shape, chains, lanes, Math.min(blockDraws, draws - first));
    block.reals.fill(NaN);
    scalars.forEach((values, scalar) => {
      values.forEach((series, chain) => {
        const start = runStart(block, 'reals', Math.floor(chain / lanes), scalar) + (chain % lanes);
        for (let draw = 0; draw < block.draws; draw++) {
          block.reals[start + draw * lanes] = series[first + draw];
        }
      });
    });
    blocks.push(block);
  }
  return blocks;
}

/** The statistics of each scalar, by name. */
export async function summarizeEach(scalars: Chains[], superchainSize = 1) {
  const summaries = await summarize(toBlocks(scalars), { superchainSize, threads: new Threads(1) });
  return scalars.map((_, scalar) =>
    Object.fromEntries(STATISTICS.map((name) => [name, summaries[name][scalar]])),
  );
}

/** To a relative tolerance, except that a correlation is on a scale of 1 and a mean on that of the sd. */
export function expectAgreement(
  actual: Record<string, number>,
  expected: Record<string, number>,
  tolerance: number,
) {
  const floors: Record<string, number> = { autocorrelation: 1, mean: expected.sd || 0 };
  for (const name of STATISTICS) {
    if (Number.isFinite(expected[name])) {
      const scale = Math.max(Math.abs(expected[name]), floors[name] ?? 0);
      const label = `${name}: ${actual[name]} against ${expected[name]}`;
      expect(Math.abs(actual[name] - expected[name]), label).toBeLessThanOrEqual(tolerance * scale);
    } else {
      expect(actual[name], name).toBe(expected[name]);
    }
  }
}

export interface Process {
  seed: number;
  /** The AR(1) coefficient. */
  memory?: number;
  /** The chance of moving at each draw. */
  acceptance?: number;
  /** How far odd chains lie from even ones. */
  gap?: number;
  transform?: (value: number) => number;
}

/** Float32 draws of an AR(1) process that may stay put, as a Metropolis chain does. */
export function simulate(chains: number, draws: number, process: Process): Chains {
  const { seed, memory = 0.5, acceptance = 1, gap = 0, transform = (value) => value } = process;
  const random = randomStream(String(seed), 'draws');
  return Array.from({ length: chains }, (_, chain) => {
    let state = drawNormal(random);
    return Array.from({ length: draws }, () => {
      if (random() < acceptance)
        state = memory * state + Math.sqrt(1 - memory ** 2) * drawNormal(random);
      return Math.fround(transform(state + gap * (chain % 2)));
    });
  });
}
