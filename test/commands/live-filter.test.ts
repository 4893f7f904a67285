import { expect, test } from 'vitest';
import { fit, InputError, startFilter } from '../../src/index.js';

const RUN = { seed: 1, threads: 1, particles: 64 };

/** Enough respondents for the key to take shape, and for the particles to need more room. */
const MATRIX = Array.from({ length: 18 }, (_, row) =>
  Array.from({ length: 6 }, (_, item) =>
    (row + item) % 7 === 0 ? null : Number((item % 2 === 0) !== ((row * item) % 11 === 4)),
  ),
);

test('adding respondents one at a time equals the batch run, whenever results are asked for', async () => {
  const options = { ...RUN, anchor: '2', known: { 1: 1 } };
  const filter = await startFilter({ items: 6, ...options });
  for (const [index, row] of MATRIX.entries()) {
    const step = await filter.add(index + 1, row);
    expect(step.respondent).toBe(String(index + 1));
    if (index !== 1 && index !== MATRIX.length - 1) continue;
    const batch = await fit(MATRIX.slice(0, index + 1), { ...options, method: 'smc' });
    const apart = { seconds: null, warnings: null };
    expect({ ...(await filter.result()), ...apart }).toEqual({ ...batch, ...apart });
  }
  const { steps } = (await filter.result()).filter;
  expect([steps[0], steps.at(-2)].map(({ baseRateHeld }) => baseRateHeld)).toEqual([true, false]);
  await filter.close();
});

test('takes labels and responses by item, in the order of the calls', async () => {
  const filter = await startFilter({ ...RUN, items: ['sky', 'sea'], labels: ['grey', 'blue'] });
  const [, , result] = await Promise.all([
    filter.add('ann', { sea: 'grey', sky: true }),
    filter.add('bo', ['blue', 0]),
    filter.result(),
    filter.close(),
  ]);
  expect(result.items.map(({ id, majority }) => [id, majority])).toEqual([
    ['sky', 'blue'],
    ['sea', 'grey'],
  ]);
  expect(result.respondents.map(({ id }) => id)).toEqual(['ann', 'bo']);
  await expect(filter.add('cy', [1, 1])).rejects.toThrow(/closed/);
});

test('a refused respondent leaves the filter as it was', async () => {
  const filter = await startFilter({ ...RUN, items: 2 });
  await expect(filter.result()).rejects.toThrow(/no responses yet/);
  await filter.add('a', [1, 0]);
  const before = await filter.result();
  for (const [id, responses, message] of [
    ['a', [1, 1], /already/],
    ['', [1, 1], /id must be/],
    ['b', [1], /1 response for 2 items/],
    ['b', [1, 2], /item "2": "2" is not a response/],
    ['b', [1, undefined], /is not a response/],
    ['b', { 3: 1 }, /no such item/],
    ['b', new Map([['1', 1]]), /plain object/],
  ]) {
    await expect(filter.add(id, responses)).rejects.toThrow(message);
  }
  expect({ ...(await filter.result()), seconds: null }).toEqual({ ...before, seconds: null });
  await filter.close();
});

test("a result is its caller's to change", async () => {
  const filter = await startFilter({ ...RUN, items: 2, model: 'gcm1', baseRate: 0.5 });
  const step = await filter.add('a', [1, 0]);
  const first = await filter.result();
  const before = structuredClone({ ...first, seconds: null });
  step.respondent = first.engine.name = first.filter.steps[0].respondent = 'changed';
  first.data.labels.reverse();
  expect({ ...(await filter.result()), seconds: null }).toEqual(before);
  await filter.close();
});

test.each([
  [{}, /needs items/],
  [{ items: ['a', 'a'] }, /twice/],
  [{ items: 2, order: [1, 2] }, /no option "order"/],
  [{ items: 2, priors: { ability: { 1: [2, 1] } } }, /in advance/],
])('refuses %j', async (options, message) => {
  await expect(startFilter(options)).rejects.toThrow(InputError);
  await expect(startFilter(options)).rejects.toThrow(message);
});

test('fails for good once its signal is aborted', async () => {
  const controller = new AbortController();
  const filter = await startFilter({ ...RUN, items: 2, signal: controller.signal });
  controller.abort(new Error('Enough.'));
  await expect(filter.add('a', [1, 0])).rejects.toThrow('Enough.');
  await expect(filter.result()).rejects.toThrow('Enough.');
  await filter.close();
});
