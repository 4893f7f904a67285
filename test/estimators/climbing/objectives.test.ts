import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { integratedProblemOf } from '../../../src/estimators/climbing/integration.js';
import { Kernel } from '../../../src/estimators/climbing/kernel.js';
import { problemOf } from '../../../src/estimators/climbing/problem.js';
import { POSTERIOR, Site } from '../../../src/estimators/climbing/site.js';
import { drawStart, holdThenAscend } from '../../../src/estimators/climbing/start.js';
import { factorsAt, startingFactors } from '../../../src/estimators/variational/factors.js';
import { randomStream } from '../../../src/math/random.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { simdModule } from '../../../src/platform/assets.js';
import { responsesOf, specificationOf } from '../../support/models.js';
import { logPosterior, lowerBound } from './reference.js';
import { anyModel } from './support.js';

const OBJECTIVES = {
  'the log posterior': { kind: 'posterior', of: integratedProblemOf, temperature: 1 },
  'the lower bound': { kind: 'bound', of: integratedProblemOf, temperature: 1 },
  'the tempered joint density': { kind: 'posterior', of: problemOf, temperature: 0.4 },
  'the joint density': { kind: 'posterior', of: problemOf, temperature: 0 },
};

function setUp({ kind, of, temperature }, model, seed) {
  const problem = of(model);
  const kernel = new Kernel(simdModule('climb'), problem, kind);
  const attempt = { problem, random: randomStream(String(seed), ''), iterations: 0, isLate: false };
  const logits = drawStart(attempt).map((logit) => logit + attempt.random());
  const start = kind === 'bound' ? startingFactors(problem, logits) : logits;
  const at = (point) => {
    const site = new Site(point, { ...POSTERIOR, temperature });
    kernel.evaluate([site]);
    return site;
  };
  return { problem, kernel, attempt, start, at };
}

describe.each(Object.entries(OBJECTIVES))('%s', (_, objective) => {
  it('equals its plain statement, and has the gradient of its differences', () => {
    const holds = fc.property(anyModel, fc.nat(), (model, seed) => {
      const { problem, attempt, start, at } = setUp(objective, model, seed);
      const expected =
        objective.kind === 'bound'
          ? lowerBound(problem, factorsAt(start))
          : logPosterior(problem, start, objective.temperature);
      const { objective: value, gradient } = at(start);
      expect(value / expected).toBeCloseTo(1, 7);

      const direction = start.map(() => attempt.random() - 0.5);
      const moved = (by) => at(start.map((from, index) => from + by * direction[index])).objective;
      const slope = gradient.reduce((sum, part, index) => sum + part * direction[index], 0);
      // At a temperature of 0, a key may change within the difference.
      const sides = [1e-7, -1e-7].map((by) => Math.abs((moved(by) - value) / by - slope));
      expect(Math.min(...sides)).toBeLessThan(1e-3);
    });
    fc.assert(holds, { numRuns: 30 });
  });
});

it.each(['the log posterior', 'the lower bound'])('%s never falls, and levels off', (name) => {
  const holds = fc.property(anyModel, fc.nat(), (model, seed) => {
    const { kernel, attempt, start, at } = setUp(OBJECTIVES[name], model, seed);
    // A route counts an iteration as it takes the site that was last evaluated.
    const path = [at(start).objective];
    const route = holdThenAscend(attempt, start);
    let next = route.next();
    while (!next.done) {
      kernel.evaluate([next.value]);
      const { objective } = next.value;
      next = route.next();
      if (attempt.iterations === path.length) path.push(objective);
    }
    expect(path.length).toBe(attempt.iterations + 1);
    expect(path).toEqual(path.toSorted((first, second) => first - second));
    expect(next.value.converged).toBe(true);
    expect(next.value.site.objective).toBe(path.at(-1));
    expect(Math.max(...next.value.site.gradient.map(Math.abs))).toBeLessThan(0.01);
  });
  fc.assert(holds, { numRuns: 50 });
});

it('keeps a product of thousands of factors in range, whatever the other lane holds', () => {
  const data = responsesOf(3000, 2, (respondent, item) => Number((respondent + item) % 3 === 0));
  const problem = problemOf(createGcmModel(data, specificationOf('gcm1', { fixedBaseRate: 0.5 })));
  const kernel = new Kernel(simdModule('climb'), problem, 'posterior');
  const siteAt = (logit) => new Site(new Float64Array(3000).fill(logit), POSTERIOR);
  const [alone, beside] = [siteAt(0), siteAt(0)];
  kernel.evaluate([alone]);
  kernel.evaluate([siteAt(50), beside]);

  // Each item has 2,000 Noes, so its key is No, and each ability's logit has a density of ¼.
  const ofItem = Math.log(0.5) + 2000 * Math.log(0.75) + 1000 * Math.log(0.25);
  expect(alone.objective).toBeCloseTo(2 * ofItem + 3000 * Math.log(0.25), 7);
  expect(beside).toEqual(alone);
});
