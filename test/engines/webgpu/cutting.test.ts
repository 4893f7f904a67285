/** How chains and responses are cut to fit a device. None of this needs one. */
import { expect, test } from 'vitest';
import { divideChains } from '../../../src/engines/webgpu/cohorts.js';
import { Layout } from '../../../src/engines/webgpu/layout.js';
import { pagesOf } from '../../../src/engines/webgpu/segments.js';
import { planSweep } from '../../../src/model/sweep/plan.js';
import { simulatedModel, specificationOf } from '../../support/models.js';

test.each([1, 3, 4, 21, 64, 100, 5000])('cohorts with room for %i chains waste little', (room) => {
  for (let chains = 1; chains <= 1100; chains++) {
    const { width, cohorts } = divideChains(chains, room);
    const padding = cohorts.length * width - chains;
    const isSound = width <= room && padding >= 0;
    if (!isSound || padding > Math.max(chains / 8, 4 * cohorts.length - 1))
      expect.fail(`${chains} chains take ${cohorts.length} cohorts of ${width}`);
  }
  expect(divideChains(1024, room).width % Math.min(room & -room, 32)).toBe(0);
});

test('pages keep within their limit, and hold each segment once', () => {
  const { byItem } = simulatedModel(specificationOf('gcm1'), 700, 9, 0.7).data;
  const [[whole], pages] = [Infinity, 500].map((words) => [...pagesOf(byItem, words)]);
  expect(whole.segments).toBe(36);
  expect(pages.reduce((sum, { segments }) => sum + segments, 0)).toBe(whole.segments);
  expect(Math.max(...pages.map(({ words }) => words.length))).toBeLessThanOrEqual(500);
});

test('a sweep takes few dispatches, and a million respondents fit the smallest buffer allowed', () => {
  const { posterior, sampler, shape } = simulatedModel(specificationOf('gcm3'), 1000, 100);
  const { sweep, rows } = new Layout(planSweep(posterior, sampler), shape);
  const isAlwaysDue = ({ members }) => members.some(({ conditions }) => conditions.length === 0);
  expect(sweep.filter(isAlwaysDue).length).toBeLessThanOrEqual(16);
  expect(1000 * 4 * Math.max(...Object.values(rows))).toBeLessThan(2 ** 27);
});
