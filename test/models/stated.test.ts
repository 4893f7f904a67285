/** The item response and factor models, against bench/stated. Its quick calibration shows only gross errors. */
import { expect, test } from 'vitest';
import { worstOf } from '../../bench/calibration/findings.js';
import { calibrate, logLikelihood, modelOf, statesOf } from '../../bench/stated/calibrate.js';
import { drawResponses } from '../../bench/stated/case.js';
import { CASES } from '../../bench/stated/cases.js';
import { itemResponseCase } from '../../bench/stated/item-response.js';
import { randomStream } from '../../src/math/random.js';
import { Point } from '../../src/model/point.js';
import { devianceAt as deviance } from '../../src/findings/deviance.js';
import { ITEM_PRIORS } from '../../src/models/item-response/parts.js';
import { printingEngines, withEngine } from '../support/engines.js';
import { sampleOn } from '../support/models.js';

const NAMES = [
  'rasch',
  '2pl',
  '3pl-groups',
  'graded',
  'gpcm',
  'exploratory',
  'confirmatory',
  'dino',
  'nida',
  'rrum',
  'dina-trait',
];

test.each(
  printingEngines({ isLong: true }).flatMap((engine) => NAMES.map((name) => [name, engine])),
)(
  "a draw of %s on %s has the textbook's deviance, in float32 and in float64",
  async (name, engineName) => {
    const [own, random] = [CASES[name], randomStream('1', name)];
    const questionnaire = own.questionnaire(12);
    const data = drawResponses(
      own,
      questionnaire,
      own.drawState(questionnaire, random),
      0.9,
      random,
    );
    const model = modelOf(own, data);
    const run = { chains: 4, superchainSize: 2, warmup: 20, draws: 1 };
    const { blocks } = await withEngine(engineName, {}, (engine) => sampleOn(engine, model, run));
    for (const state of statesOf(model, blocks)) {
      const expected = -2 * logLikelihood(own, state, data);
      expect(state.deviance[0]).toBeCloseTo(expected, 2);
      expect(deviance(Point.at(model.posterior.graph, state), data)).toBeCloseTo(expected, 3);
    }
  },
);

const RUN = { chains: 8, superchainSize: 4, warmup: 60, sweeps: 60, replicates: 25 };

/** The chance that a right sampler fails here, after a change to its streams. */
const BOUND = 0.001;

const worstIn = (own, sampled) =>
  withEngine('simd', {}, async (engine) => worstOf(await calibrate(engine, own, RUN, sampled)));

test('calibration holds for graded responses in groups', async () => {
  const { quantity, histogram, pValue } = await worstIn(CASES['graded-groups']);
  expect(pValue, `ranks of ${quantity}: ${histogram}`).toBeGreaterThanOrEqual(BOUND);
});

test('calibration fails under the wrong prior', async () => {
  const wrong = itemResponseCase('rasch', { priors: { ...ITEM_PRIORS, difficulty: [0.3, 0.2] } });
  expect((await worstIn(CASES.rasch, wrong)).pValue).toBeLessThan(BOUND);
});
