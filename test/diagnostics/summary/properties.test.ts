import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { STATISTICS } from '../../../src/diagnostics/summary/statistics.js';
import { referenceSummary } from './reference.js';
import { type Chains, expectAgreement, simulate, summarizeEach } from './support.js';

const TRANSFORMS = {
  'either sign': (value) => value,
  probability: (value) => 1 / (1 + Math.exp(-value)),
  'far from zero': (value) => value / 10 - 1e5,
  'heavy tails': (value) => Math.sinh(3 * value),
  tiny: (value) => value * 1e-25,
  huge: (value) => value * 1e30,
  // Includes −0, which ties with +0.
  coarse: (value) => Math.round(2 * value),
  // Distinct draws whose distances from the median are equal in float64.
  'absorbed by the median': (value) => (value < -0.5 ? value * 1e-30 : value + 2),
};

const processes = fc.record({
  seed: fc.nat(),
  memory: fc.constantFrom(-0.7, 0, 0.5, 0.9, 0.99),
  acceptance: fc.constantFrom(1, 0.6, 0.1, 0),
  gap: fc.constantFrom(0, 0, 0.5, 6),
  transform: fc.constantFrom(...Object.values(TRANSFORMS)),
});

async function expectReference(scalars: Chains[], superchainSize = 1) {
  const summaries = await summarizeEach(scalars, superchainSize);
  scalars.forEach((chains, scalar) => {
    expectAgreement(summaries[scalar], referenceSummary(chains, superchainSize), 1e-6);
  });
}

describe('against the float64 definitions', () => {
  // Two scalars share a kernel, so anything that the first leaves behind shows in the second.
  it('agrees on any shape and process', async () => {
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 5 }),
      fc.integer({ min: 1, max: 4 }),
      fc.integer({ min: 1, max: 150 }),
      fc.tuple(processes, processes),
      (superchains, size, draws, pair) =>
        expectReference(
          pair.map((process) => simulate(superchains * size, draws, process)),
          size,
        ),
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('agrees on thousands of chains', async () => {
    await expectReference([simulate(4096, 13, { seed: 1, acceptance: 0.6 })], 16);
  });

  it('agrees on long chains, whose late lags come from the spectrum', async () => {
    await expectReference([
      simulate(3, 2501, { seed: 1, gap: 6 }),
      simulate(3, 2501, { seed: 2, memory: 0.998 }),
      simulate(3, 2501, { seed: 3, acceptance: 0.005 }),
      simulate(3, 2501, { seed: 4 }),
    ]);
  });
});

describe('draws that are not finite', () => {
  const withDraw = (value: number) => {
    const chains = simulate(4, 50, { seed: 1 });
    chains[1][7] = value;
    return chains;
  };

  it.each([Infinity, -Infinity])('leave quantiles and ranks defined at %d', async (value) => {
    await expectReference([withDraw(value), withDraw(0)]);
  });

  it('leave nothing defined at NaN, and do no harm to the next scalar', async () => {
    const [broken, next] = await summarizeEach([withDraw(NaN), withDraw(0)]);
    expect(Object.values(broken)).toEqual(STATISTICS.map(() => NaN));
    expectAgreement(next, referenceSummary(withDraw(0), 1), 1e-6);
  });
});
