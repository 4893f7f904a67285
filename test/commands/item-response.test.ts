/** The item response and factor models, through the library's door. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { fit, resume, simulate } from '../../src/index.js';
import { range } from '../support/chains.js';

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));

const RUN = {
  engine: 'simd',
  chains: 4,
  warmup: 100,
  draws: 100,
  seed: 1,
  threads: 1,
  checks: false,
};
const random = randomStream('1', 'tests');
const traits = range(150).map((at) => (at % 2) + drawNormal(random));
/** The last item runs the other way. */
const measures = traits.map((trait) =>
  range(8).map((item) => (item < 7 ? trait : -trait) + 0.7 * drawNormal(random)),
);

test('2pl names the sign of a miskeyed item, and how far apart the groups are', async () => {
  const scored = measures.map((row) => row.map((value) => Number(value > 0)));
  const group = range(150).map((at) => 'ab'[at % 2]);
  const { items, parameters } = await fit(scored, { ...RUN, model: '2pl', group });
  expect(items.map(({ discrimination }) => Math.sign(discrimination.mean))).toEqual([
    1, 1, 1, 1, 1, 1, 1, -1,
  ]);
  const [first, second] = parameters.abilityMean;
  expect([first.mean, parameters.abilitySd[0].mean]).toEqual([0, 1]);
  expect(Math.abs(second.mean - 1)).toBeLessThan(3 * second.sd);
});

test('an item has a threshold for each step of its own levels', async () => {
  const levels = measures.map((row) =>
    row.map((value, item) => [-0.5, 0.5, 1.5].slice(item % 3).filter((cut) => value > cut).length),
  );
  const { items } = await fit(levels, { ...RUN, model: 'graded' });
  expect(items.slice(0, 3).map(({ thresholds }) => thresholds.length)).toEqual([3, 2, 1]);
  const means = items[0].thresholds.map(({ mean }) => mean);
  expect(means).toEqual(means.toSorted((first, second) => first - second));
});

test('a saved run holds its numbers', async () => {
  const out = join(folder, 'factor');
  const { items, fit: figures } = await fit(measures, { ...RUN, model: 'factor', out });
  // The variances are 1.25 in common, and 0.49 of an item's own.
  for (const { uniqueness } of items)
    expect(Math.abs(uniqueness.mean - 0.49 / 1.74)).toBeLessThan(4 * uniqueness.sd);
  expect((await resume(out)).fit.devianceAtEstimate).toBe(figures.devianceAtEstimate);
});

test.each([
  [{ model: 'factor', factors: 5 }, /8 items cannot identify 5 factors/],
  [{ model: 'rasch', discriminationPrior: [1, 1] }, /does not take `discriminationPrior`/],
  [{ model: '2pl', interceptPrior: [0, 0] }, /`interceptPrior` must be a mean/],
  [{ model: 'gcm3', continuous: true }, /does not take `continuous`/],
])('refuses %j', async (options, message) => {
  await expect(fit(measures, { ...RUN, ...options })).rejects.toThrow(message);
});

test.each(['2pl', '3pl', 'graded', 'gpcm'])(
  'simulated items of %s run forwards, unless a prior says otherwise',
  async (model) => {
    const backwards = async (options) => {
      const { items } = await simulate({ model, respondents: 2, items: 400, seed: 1, ...options });
      return items.filter(({ discrimination }) => discrimination < 0).length;
    };
    expect(await backwards({ discriminationPrior: undefined })).toBeLessThan(4);
    expect(await backwards({ discriminationPrior: [0, 2] })).toBeGreaterThan(150);
  },
);

test.each(['rasch', '2pl'])('em leaves a group of one some doubt under %s', async (model) => {
  const scored = measures.map((row) => row.slice(0, 7).map((value) => Number(value > 0)));
  const group = range(150).map((at) => (at === 0 ? 'alone' : 'others'));
  const { respondents } = await fit(scored, { model, group, method: 'em', seed: 1, threads: 1 });
  expect(respondents[0].ability.sd).toBeGreaterThan(0.3);
});
