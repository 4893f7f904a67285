import { expect, test } from 'vitest';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sharedArray } from '../../src/platform/shared-memory.js';
import { Threads } from '../../src/platform/threads.js';
import { fitProposals, fitProposalsOn, initialProposals } from '../../src/sampling/tuning.js';

const group = { name: 'pairs', units: 1, dimensions: 2, roughSpread: () => 1 };

function windowOf(chains, superchainSize, sweeps, draw) {
  const moments = { sums: new Float32Array(2 * chains), products: new Float32Array(3 * chains) };
  for (let chain = 0; chain < chains; chain++) {
    for (let sweep = 0; sweep < sweeps; sweep++) {
      const [first, second] = draw(chain);
      [first, second].forEach((value, entry) => (moments.sums[entry * chains + chain] += value));
      [first * first, first * second, second * second].forEach(
        (value, entry) => (moments.products[entry * chains + chain] += value),
      );
    }
  }
  return { sweeps, superchainSize, moments };
}

test('proposals take the shape of their own superchain, and walks ignore the gap between modes', () => {
  const random = randomStream('seed', 'tuning');
  // The first superchain's Cholesky factor is (2, 0; 1, 0.5). The second's chains sit 20 apart.
  const draw = (chain) => {
    const [first, second] = [drawNormal(random), drawNormal(random)];
    return chain < 2 ? [3 + 2 * first, first + 0.5 * second] : [20 * (chain - 2) + first, second];
  };
  const old = initialProposals(group, 2);
  const { location, spread, step } = fitProposals(group, old, windowOf(4, 2, 20_000, draw));
  const [unitSpread, unitStep] = [old.spread[0], old.step[0]];
  [3, 0, 10, 0].forEach((expected, index) => expect(location[index]).toBeCloseTo(expected, 1));
  [2, 1, 0.5, Math.sqrt(101), 0, 1].forEach((expected, index) =>
    expect(spread[index] / unitSpread).toBeCloseTo(expected, 1),
  );
  [2, 1, 0.5, 1, 0, 1].forEach((expected, index) =>
    expect(step[index] / unitStep).toBeCloseTo(expected, 1),
  );
});

test('a chain that never moved gets smaller steps, but not none', () => {
  const old = initialProposals(group, 1);
  const { step } = fitProposals(
    group,
    old,
    windowOf(1, 1, 30, () => [4, -1]),
  );
  expect(step[0]).toBeGreaterThan(0);
  expect(step[0]).toBeLessThan(old.step[0] / 2);
});

test('threads fit the same proposals', async () => {
  const wide = { units: 65_537, dimensions: 1, roughSpread: () => 1 };
  const table = (valueAt) => {
    const values = sharedArray(Float32Array, 8 * wide.units);
    for (let at = 0; at < values.length; at++) values[at] = valueAt(at);
    return values;
  };
  const moments = { sums: table(Math.sin), products: table((at) => 2 + (at % 5)) };
  const [old, window] = [initialProposals(wide, 2), { sweeps: 5, superchainSize: 4, moments }];
  const threads = new Threads(2);
  const fitted = await fitProposalsOn(threads, wide, old, window).finally(() => threads.close());
  for (const [part, values] of Object.entries(fitProposals(wide, old, window)))
    expect(values.findIndex((value, at) => value !== fitted[part][at])).toBe(-1);
});
