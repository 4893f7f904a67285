/** How chains and responses are cut to fit a device. None of this needs one. */
import { expect, test } from 'vitest';
import { divideChains } from '../../../src/engines/webgpu/cohorts.js';
import { packPages, planTasks } from '../../../src/engines/webgpu/pages.js';
import { simulatedModel, specificationOf } from '../../support/models.js';

test.each([4, 21, 64, 100, 5000])('cohorts with room for %i chains waste little', (room) => {
  for (let chains = 1; chains <= 1100; chains++) {
    const { width, cohorts } = divideChains({ maxBufferBytes: room }, chains, 1);
    const padding = cohorts.length * width - chains;
    const isSound = width <= room && width % 4 === 0 && padding >= 0;
    if (!isSound || padding > Math.max(chains / 8, 4 * cohorts.length - 1))
      expect.fail(`${chains} chains take ${cohorts.length} cohorts of ${width}`);
  }
  expect(divideChains({ maxBufferBytes: room }, 1024, 1).width % Math.min(room & -room, 32)).toBe(
    0,
  );
});

const unlimited = { tasks: Infinity, responses: Infinity, quads: Infinity };
const total = (pages, sizeOf) => pages.reduce((sum, page) => sum + sizeOf(page), 0);

test('bit planes make dense lines far smaller, and sparse ones no larger', () => {
  const shrinkage = (density) => {
    const { byItem } = simulatedModel(specificationOf('gcm1'), 20_000, 2, density).data;
    const [lists, planes] = [false, true].map((mayPack) =>
      total([...packPages(planTasks(byItem), unlimited, mayPack)], (page) => page.words.length),
    );
    return lists / planes;
  };
  expect(shrinkage(1)).toBeGreaterThan(10);
  expect(shrinkage(0.01)).toBe(1);
});

test('a packed page is limited by its work, not only by its size', () => {
  const { byRespondent, count } = simulatedModel(specificationOf('gcm1'), 50, 100).data;
  const pages = [...packPages(planTasks(byRespondent), { ...unlimited, responses: 1000 }, true)];
  expect(pages.map((page) => page.responses)).toEqual(Array(count / 1000).fill(1000));
});
