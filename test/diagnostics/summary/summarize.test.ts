import { afterAll, describe, expect, it } from 'vitest';
import { emptyMoments } from '../../../src/diagnostics/chain-moments.js';
import { summarize } from '../../../src/diagnostics/summary/summarize.js';
import { InputError } from '../../../src/platform/errors.js';
import { Threads } from '../../../src/platform/threads.js';
import { simulate, toBlocks } from './support.js';

const one = new Threads(1);
const three = new Threads(3);
afterAll(() => three.close());

// Enough for several chunks, with some scalars that need the spectrum.
const scalars = Array.from({ length: 150 }, (_, seed) =>
  simulate(14, 901, { seed, acceptance: 0.6, gap: seed % 7 === 0 ? 6 : 0 }),
);
const blocks = toBlocks(scalars);

describe('summarize', () => {
  it.each([
    { lanes: 4, blockDraws: 100, threads: three },
    { lanes: 14, blockDraws: 333, threads: one },
    { lanes: 8, blockDraws: 1, threads: one },
    { lanes: 1, blockDraws: 900, threads: three },
  ])(
    'gives the same bits for $lanes lanes, blocks of $blockDraws and $threads.count threads',
    async ({ lanes, blockDraws, threads }) => {
      const expected = await summarize(blocks, { superchainSize: 7, threads: one });
      const recut = toBlocks(scalars, lanes, blockDraws);
      expect(await summarize(recut, { superchainSize: 7, threads })).toEqual(expected);
    },
  );

  it('puts each scalar in its own place', async () => {
    const { mean } = await summarize(blocks, { superchainSize: 7, threads: three });
    scalars.forEach((chains, scalar) => {
      const values = chains.flat();
      expect(mean[scalar]).toBeCloseTo(
        values.reduce((sum, value) => sum + value) / values.length,
        10,
      );
    });
  });

  it("gives each chain's mean and variance", async () => {
    const moments = emptyMoments(scalars.length, 14);
    await summarize(blocks, { superchainSize: 7, threads: three }, moments);
    scalars.flat().forEach((values, slot) => {
      const average = (of) => values.reduce((sum, value) => sum + of(value), 0) / values.length;
      const mean = average((value) => value);
      expect(moments.means[slot]).toBeCloseTo(mean, 5);
      expect(moments.variances[slot]).toBeCloseTo(
        average((value) => (value - mean) ** 2),
        5,
      );
    });
  });

  it('reports progress that rises to 1', async () => {
    const fractions: number[] = [];
    await summarize(blocks, {
      superchainSize: 7,
      threads: three,
      onProgress: (fraction) => fractions.push(fraction),
    });
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  it.each([one, three])('stops when aborted, with $count threads', async (threads) => {
    const controller = new AbortController();
    const reason = new Error('Stopped.');
    let reports = 0;
    const onProgress = () => {
      reports++;
      controller.abort(reason);
    };
    const options = { superchainSize: 7, threads, signal: controller.signal, onProgress };
    await expect(summarize(blocks, options)).rejects.toBe(reason);
    await expect(summarize(blocks, options)).rejects.toBe(reason);
    expect(reports).toBe(1);
  });

  it('refuses what it cannot summarise', async () => {
    const options = { superchainSize: 7, threads: one };
    await expect(summarize([], options)).rejects.toThrow('no draws');
    await expect(summarize(blocks, { ...options, superchainSize: 4 })).rejects.toThrow(
      'superchains of 4',
    );
    await expect(summarize(Array(3000).fill(blocks[0]), options)).rejects.toThrow(InputError);
  });
});
