import { describe, expect, it } from 'vitest';
import { crossValidate } from '../../../src/checks/cross-validation/cross-validate.js';
import { randomStream } from '../../../src/math/random.js';
import { sigmoid } from '../../../src/math/special.js';
import { LARGEST_PROBABILITY } from '../../../src/model/graph.js';
import { NO_CONSTRAINTS } from '../../../src/models/gcm/constraints.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { Threads } from '../../../src/platform/threads.js';
import { mean, responsesOf, simulatedModel, specificationOf } from '../../support/models.js';
import { stateAt } from '../support.js';
import { blockOf, cellsOf, pointwiseTerm, without } from './support.js';

const threads = new Threads(1);

/** Logits are uniform within ± `radius`. */
function randomBlock(model, draws, radius = 2) {
  const random = randomStream('draws', 'cross-validation');
  return blockOf(model, draws, () =>
    Math.min(LARGEST_PROBABILITY, sigmoid(radius * (2 * random() - 1))),
  );
}

/** The reference is slow, so it gets few distinct draws. */
const DISTINCT = 10;

function repeated(model, { reals }, draws) {
  return blockOf(model, draws, (scalar, draw) => reals[scalar * DISTINCT + (draw % DISTINCT)]);
}

describe('crossValidate', () => {
  it.each([
    ['gcm3', 7, 9, 0.3, 2, 30],
    ['gcm2g', 5, 4, 1, 2, 30],
    ['gcm2d', 1, 3, 1, 2, 30],
    ['gcm1', 4, 5, 1, 2, 30],
    // The key's odds are far beyond a float64.
    ['gcm3', 400, 2, 1, 20, 30],
    // More respondents than the cache has room for.
    ['gcm3', 1500, 1, 1, 1, 2000],
  ])(
    'has the float64 pointwise term for %s, %i × %i at density %d with logits to %d',
    async (name, respondents, items, density, radius, draws) => {
      const model = simulatedModel(specificationOf(name), respondents, items, density);
      const blocks = [repeated(model, randomBlock(model, DISTINCT, radius), draws)];
      const { fitted, loo, waic } = await crossValidate(model, blocks, { threads });
      expect([...loo, ...waic].every(Number.isFinite)).toBe(true);

      const layout = { reals: model.reals, fixedBaseRate: null };
      const states = Array.from({ length: DISTINCT }, (_, draw) =>
        stateAt(blocks, layout, { chain: 0, draw }),
      );
      const cells = cellsOf(model.data);
      const step = Math.ceil((cells.length * respondents) / 5e4);
      for (let index = cells.length - 1; index >= 0; index -= step) {
        const { item } = cells[index];
        const rest = without(model.data, cells[index]);
        const terms = states.map((state) => Math.exp(pointwiseTerm(model.data, rest, state, item)));
        expect(fitted[index]).toBeCloseTo(Math.log(mean(terms)), 5);
      }
    },
  );

  it("takes a key that is known, or has its own prior, in the base rate's place", async () => {
    // One respondent, with every parameter at ½, says Yes with probability ¼ + P(key is Yes) / 2.
    const constraints = { ...NO_CONSTRAINTS, known: { 0: 0, 1: 1 }, keyPriors: { 2: 0.9 } };
    const model = createGcmModel(
      responsesOf(1, 4, () => 1),
      { ...specificationOf('gcm3'), constraints },
    );
    const { loo } = await crossValidate(model, [blockOf(model, 50, () => 0.5)], { threads });
    expect([...loo]).toEqual(
      [0, 1, 0.9, 0.5].map((yes) => expect.closeTo(Math.log(0.25 + yes / 2), 9)),
    );
  });

  it('does not depend on the threads, and reports its progress', async () => {
    const model = simulatedModel(specificationOf('gcm3'), 250, 7, 0.9);
    const blocks = [randomBlock(model, 100)];
    const several = new Threads(3);
    const fractions = [];
    const shared = await crossValidate(model, blocks, {
      threads: several,
      onProgress: (fraction) => fractions.push(fraction),
    }).finally(() => several.close());
    expect(shared).toEqual(await crossValidate(model, blocks, { threads }));
    expect(fractions.at(-1)).toBe(1);
  });

  it('has no alarm for a response that no parameter bears on', async () => {
    const data = responsesOf(1, 2, (_, item) => item);
    const model = createGcmModel(data, specificationOf('gcm2g', { fixedBaseRate: 0.5 }));
    const { loo, paretoK } = await crossValidate(model, [randomBlock(model, 500)], { threads });
    expect([...loo]).toEqual([0, 1].map(() => expect.closeTo(Math.log(0.5), 9)));
    expect([...paretoK]).toEqual([-Infinity, -Infinity]);
  });

  it.each([1, 20])('raises the alarm with only %i draws', async (draws) => {
    const model = simulatedModel(specificationOf('gcm3'), 3, 3);
    const result = await crossValidate(model, [randomBlock(model, draws)], { threads });
    expect([...result.loo, ...result.waic].every(Number.isFinite)).toBe(true);
    expect(new Set(result.paretoK)).toEqual(new Set([Infinity]));
  });

  it('uses no more than 2,000 draws', async () => {
    const model = simulatedModel(specificationOf('gcm1'), 2, 2);
    expect((await crossValidate(model, [randomBlock(model, 5000)], { threads })).draws).toBe(2000);
  });
});
