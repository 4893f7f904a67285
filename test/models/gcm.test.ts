import { expect, test } from 'vitest';
import { readDraw } from '../../src/checks/subsample.js';
import { randomStream } from '../../src/math/random.js';
import { logit } from '../../src/math/special.js';
import { LOGIT_BOUND, massBeyondBound } from '../../src/models/beta-prior.js';
import { NO_CONSTRAINTS } from '../../src/models/gcm/constraints.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { responseProbability } from '../../bench/oracle/gcm.js';
import { withEngine } from '../support/engines.js';
import { responsesOf, sampleOn, specificationOf } from '../support/models.js';

test("a response's probability is that of eqs. 6 and 7", () => {
  const [ability, bias, difficulty] = [0.8, 0.3, 0.6];
  const knows =
    (ability * (1 - difficulty)) / (ability * (1 - difficulty) + (1 - ability) * difficulty);
  const state = { ability: [logit(ability)], bias: [logit(bias)], difficulty: [logit(difficulty)] };
  expect(responseProbability(state, 0, 0, 1, 1)).toBeCloseTo(knows + (1 - knows) * bias, 12);
  expect(responseProbability(state, 0, 0, 1, 0)).toBeCloseTo((1 - knows) * bias, 12);
  expect(responseProbability(state, 0, 0, 0, 0)).toBeCloseTo(1 - (1 - knows) * bias, 12);
});

test('the log posterior adds the priors of the parameters and of every key', async () => {
  const model = createGcmModel(
    responsesOf(1, 700, (_, item) => item % 2),
    specificationOf('gcm1', { ability: { alpha: 2, beta: 3 }, fixedBaseRate: 0.9 }),
  );
  const { blocks } = await withEngine('simd', {}, (engine) =>
    sampleOn(engine, model, { chains: 1, superchainSize: 1, warmup: 0, draws: 1 }),
  );
  const [[ability, deviance, logPosterior], keys] = ['reals', 'categories'].map((kind) =>
    readDraw(blocks, kind, { chain: 0, draw: 0 }),
  );
  const ofKeys = keys.reduce((sum, key) => sum + Math.log(key ? 0.9 : 0.1), 0);
  const ofAbility = Math.log(12 * ability * (1 - ability) ** 2);
  expect(logPosterior).toBeCloseTo(-deviance / 2 + ofAbility + ofKeys, 3);
});

test("the mass beyond the bound is the arcsine law's for Beta(½, ½)", () => {
  expect(massBeyondBound({ alpha: 0.5, beta: 0.5 })).toBeCloseTo(
    (4 / Math.PI) * Math.asin(Math.exp(-10)),
    10,
  );
});

test("the log posterior takes each unit's own prior, and nothing from what is fixed", async () => {
  const constraints = {
    ...NO_CONSTRAINTS,
    ability: { 0: 0.9, 1: { alpha: 3, beta: 1 } },
    keyPriors: { 0: 0.2 },
    known: { 1: 0 },
  };
  const specification = specificationOf('gcm1', { ability: { alpha: 2, beta: 3 } });
  const model = createGcmModel(
    responsesOf(2, 3, () => 1),
    { ...specification, constraints },
  );
  const { blocks } = await withEngine('simd', {}, (engine) =>
    sampleOn(engine, model, { chains: 1, superchainSize: 1, warmup: 0, draws: 20 }),
  );
  for (let draw = 0; draw < 20; draw++) {
    const [[fixed, ability, rate, deviance, logPosterior], keys] = ['reals', 'categories'].map(
      (kind) => readDraw(blocks, kind, { chain: 0, draw }),
    );
    const ofKeys = (keys[0] ? 0.2 : 0.8) * (1 - rate) * (keys[2] ? rate : 1 - rate);
    expect([fixed, keys[1]]).toEqual([expect.closeTo(0.9, 6), 0]);
    expect(logPosterior).toBeCloseTo(-deviance / 2 + Math.log(3 * ability ** 2 * ofKeys), 4);
  }
});

test('starts keep fixed values and the order, even against the priors', () => {
  const order = [5, 0, 3, 6, 1, 4, 2];
  const ability = {
    3: 0.02,
    4: 0.000001,
    2: { alpha: 0.001, beta: 90 },
    1: { alpha: 90, beta: 1 },
  };
  const constraints = { ...NO_CONSTRAINTS, ability, order };
  const model = createGcmModel(
    responsesOf(8, 2, () => 1),
    { ...specificationOf('gcm3'), constraints },
  );
  for (let seed = 0; seed < 20; seed++) {
    const [start] = model.drawStart(randomStream(String(seed), 'start'));
    expect([start[3], start[4]]).toEqual(
      [0.02, 0.000001].map((value) => Math.fround(logit(value))),
    );
    order.slice(1).forEach((below, rank) => expect(start[below]).toBeLessThan(start[order[rank]]));
    expect(Math.min(...start)).toBeGreaterThanOrEqual(-LOGIT_BOUND);
  }
});
