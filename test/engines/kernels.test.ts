/** Every engine's likelihood kernels against plain float64. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareWithFloat64 } from '../../src/engines/compare-with-float64.js';
import { randomStream } from '../../src/math/random.js';
import { LOGIT_BOUND } from '../../src/models/beta-prior.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { describeEngines } from '../support/engines.js';
import { MODEL_NAMES, responsesOf, specificationOf } from '../support/models.js';

/** Ways to draw a logit. */
const LOGITS = {
  ordinary: (random) => 6 * random() - 3,
  wide: (random) => LOGIT_BOUND * (2 * random() - 1),
  extreme: (random) => (random() < 0.5 ? -1 : 1) * (LOGIT_BOUND - random()),
  high: (random) => LOGIT_BOUND - random(),
  low: (random) => random() - LOGIT_BOUND,
};

function probesFor(model, count, random, { ability, bias, difficulty }, step = null) {
  const { respondents, items } = model.data;
  const draw = (ids, kind, isFree) =>
    Float32Array.from(ids, () => (isFree ? LOGITS[kind](random) : 0));
  const logits = () => ({
    ability: draw(respondents, ability, true),
    bias: draw(respondents, bias, model.freeBias),
    difficulty: draw(items, difficulty, model.freeDifficulty),
  });
  const nudged = (values) =>
    values.map((value) => (value === 0 ? 0 : value + step * (2 * random() - 1)));
  return Array.from({ length: count }, () => {
    const key = Uint8Array.from(items, () => Number(random() < 0.5));
    const current = { ...logits(), key, baseRate: Math.fround(LOGITS.ordinary(random)) };
    const proposed =
      step === null
        ? logits()
        : {
            ability: nudged(current.ability),
            bias: nudged(current.bias),
            difficulty: nudged(current.difficulty),
          };
    return { current, proposed };
  });
}

/**
 * A float32 operation is off by up to 6e-8 of its result, and WGSL allows exp(20) 43 times that.
 * So each response may add 5e-6, and the logarithms a few roundings of their own size.
 */
function withinRounding({ what, actual, expected, responses, magnitude }) {
  const bound = 2e-5 + 5e-6 * responses + 1e-6 * magnitude;
  if (!(Math.abs(actual - expected) <= bound))
    expect.fail(`${what} is ${actual}, not ${expected} ± ${bound}`);
}

const ordinary = { ability: 'ordinary', bias: 'ordinary', difficulty: 'ordinary' };
const coin = (random) => Number(random() < 0.5);

const SHAPES = {
  'more than 1,000 items': [3, 1237, coin],
  'more than 1,000 respondents': [1301, 3, coin],
  'sparse rows': [67, 131, (random) => (random() < 0.03 ? coin(random) : null)],
  'an empty row and an empty column': [
    5,
    7,
    (random, row, column) => (row === 2 || column === 6 ? null : coin(random)),
  ],
  'sparse rows that cross tiles': [2, 8200, (random) => (random() < 0.02 ? coin(random) : null)],
  'one long row among short ones': [
    9,
    2100,
    (random, row) => (row === 4 || random() < 0.002 ? coin(random) : null),
  ],
  'repeated pairs that make up for missing ones': [
    40,
    40,
    (random, _, column) => (column % 2 ? null : [coin(random), coin(random)]),
  ],
  'unanimous data': [37, 41, () => 1],
  'one response': [1, 1, () => 0],
};

describeEngines('kernels', (engine) => {
  const kind = fc.constantFrom(...Object.keys(LOGITS));

  test.each(MODEL_NAMES)('%s matches float64 at any size, density and extreme', async (name) => {
    const problem = fc.record({
      respondents: fc.integer({ min: 1, max: 70 }),
      items: fc.integer({ min: 1, max: 70 }),
      density: fc.constantFrom(1, 0.9, 0.3),
      chains: fc.integer({ min: 1, max: 9 }),
      seed: fc.nat(),
    });
    const kinds = fc.array(fc.record({ ability: kind, bias: kind, difficulty: kind }), {
      minLength: 3,
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(
        problem,
        kinds,
        async ({ respondents, items, density, chains, seed }, logits) => {
          const random = randomStream(String(seed), 'probe');
          const data = responsesOf(respondents, items, (row, column) =>
            row + column === 0 || random() < density ? coin(random) : null,
          );
          const model = createGcmModel(data, specificationOf(name));
          const probes = [ordinary, ...logits].flatMap((each) =>
            probesFor(model, chains, random, each),
          );
          (await compareWithFloat64(engine(), model, probes.slice(1))).forEach(withinRounding);
        },
      ),
      { seed: 2003, numRuns: 4, endOnFailure: true },
    );
  });

  test.each(Object.keys(SHAPES))('matches float64 with %s', async (shape) => {
    const [respondents, items, cell] = SHAPES[shape];
    const random = randomStream(shape, 'probe');
    const data = responsesOf(respondents, items, (row, column) => cell(random, row, column));
    for (const name of ['gcm3', 'gcm2d']) {
      const model = createGcmModel(data, specificationOf(name));
      const probes = Object.keys(LOGITS).flatMap((each) => [
        ...probesFor(model, 1, random, { ability: each, bias: each, difficulty: each }),
        ...probesFor(model, 1, random, { ability: each, bias: 'extreme', difficulty: 'ordinary' }),
      ]);
      (await compareWithFloat64(engine(), model, probes.slice(0, -1))).forEach(withinRounding);
    }
  });

  test('log acceptance ratios are within 0.01 of float64 at 100,000 respondents', async () => {
    const random = randomStream('tall', 'probe');
    const model = createGcmModel(
      responsesOf(100_000, 2, (_, item) => Number(random() < 0.2 + 0.6 * item)),
      specificationOf('gcm3'),
    );
    const probes = probesFor(model, 2, random, ordinary, 0.03);
    for (const { what, actual, expected } of await compareWithFloat64(engine(), model, probes)) {
      if (what.endsWith('Ratio') && !(Math.abs(actual - expected) < 0.01))
        expect.fail(`${what} is ${actual}, not ${expected}`);
    }
  });
});
