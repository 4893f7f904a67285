import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Landscape } from '../../../src/estimators/climbing/landscape.js';
import { ROUTES } from '../../../src/estimators/climbing/routes.js';
import { startsOf } from '../../../src/estimators/climbing/starts.js';
import { POSTERIOR, Site } from '../../../src/estimators/objective/surface.js';
import { boundOf } from '../../../src/estimators/variational.js';
import { randomStream } from '../../../src/math/random.js';
import { sigmoid } from '../../../src/math/special.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { responsesOf, specificationOf } from '../../support/models.js';
import { logPosterior, lowerBound, problemOf } from './reference.js';
import { anyModel, landscapeOf } from './support.js';

const OBJECTIVES = {
  'the log posterior': { integrates: true, temperature: 1 },
  'the lower bound': { integrates: true, temperature: 1, isBound: true },
  'the tempered joint density': { integrates: false, temperature: 0.4 },
  'the joint density': { integrates: false, temperature: 0 },
};

function setUp({ integrates, temperature, isBound }, model, seed) {
  const landscape = isBound
    ? new Landscape(boundOf(model.posterior))
    : landscapeOf(model, integrates);
  const { surface } = landscape;
  const random = randomStream(String(seed), '');
  const drawn = startsOf(landscape, model.data, String(seed))(0);
  const start = drawn.point.map((coordinate) => coordinate + random());
  const at = (point) => surface.evaluate(new Site(point), { ...POSTERIOR, temperature });
  return { problem: problemOf(model, integrates), surface, random, drawn, start, at };
}

/** The logits of the means come first, and then the logarithms of the sizes. */
function factorsAt(point) {
  return Array.from(point.subarray(point.length / 2), (size, index) => ({
    alpha: Math.exp(size) * sigmoid(point[index]),
    beta: Math.exp(size) * sigmoid(-point[index]),
  }));
}

describe.each(Object.entries(OBJECTIVES))('%s', (_, objective) => {
  it('equals its plain statement, and has the gradient of its differences', () => {
    const holds = fc.property(anyModel, fc.nat(), (model, seed) => {
      const { problem, random, start, at } = setUp(objective, model, seed);
      const expected = objective.isBound
        ? lowerBound(problem, factorsAt(start))
        : logPosterior(problem, start, objective.temperature);
      const { objective: value, gradient } = at(start);
      expect(value / expected).toBeCloseTo(1, 7);

      const direction = start.map(() => random() - 0.5);
      const moved = (by) => at(start.map((from, index) => from + by * direction[index])).objective;
      const slope = gradient.reduce((sum, part, index) => sum + part * direction[index], 0);
      // At a temperature of 0, a key may change within the difference.
      const sides = [1e-7, -1e-7].map((by) => Math.abs((moved(by) - value) / by - slope));
      expect(Math.min(...sides)).toBeLessThan(1e-3);
    });
    fc.assert(holds, { numRuns: 30 });
  });
});

it.each(['the log posterior', 'the lower bound'])('%s rises, and levels off', async (name) => {
  const holds = fc.asyncProperty(anyModel, fc.nat(), async (model, seed) => {
    const { surface, drawn, start, at } = setUp(OBJECTIVES[name], model, seed);
    const first = at(start).objective;
    const attempt = { surface, iterations: 0, isLate: async () => false };
    const { site, converged } = await ROUTES.direct(attempt, { ...drawn, point: start });
    expect(converged).toBe(true);
    expect(site.objective).toBeGreaterThanOrEqual(first);
    expect(site.objective).toBe(at(site.point).objective);
    expect(Math.max(...site.gradient.map(Math.abs))).toBeLessThan(0.01);
  });
  await fc.assert(holds, { numRuns: 25 });
});

it('keeps a product of thousands of factors in range', () => {
  // The Yeses come first, so the key that wins is at first far behind.
  const data = responsesOf(3000, 2, (respondent) => Number(respondent < 1000));
  const { surface } = landscapeOf(
    createGcmModel(data, specificationOf('gcm1', { fixedBaseRate: 0.5 })),
  );
  const { objective } = surface.evaluate(new Site(new Float64Array(3000)), POSTERIOR);
  // Each item has 2,000 Noes, so its key is No, and each ability's logit has a density of ¼.
  const ofItem = Math.log(0.5) + 2000 * Math.log(0.75) + 1000 * Math.log(0.25);
  expect(objective).toBeCloseTo(2 * ofItem + 3000 * Math.log(0.25), 7);
});
