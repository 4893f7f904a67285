/** Every engine against posteriors that are known without any Markov chain. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RESPONDENTS } from '../../src/model/expression.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { variableNamed } from '../../src/models/model.js';
import { describeEngines } from '../support/engines.js';
import {
  drawsOf,
  mean,
  MEDICAL_EXACT,
  responsesOf,
  sampleOn,
  specificationOf,
  withBusySide,
} from '../support/models.js';

const rows = readFileSync('examples/medical.csv', 'utf8').trim().split('\n').slice(1);
const medical = responsesOf(3, 33, (respondent, item) =>
  Number(rows[respondent].split(',')[item + 1]),
);

function meansOf(model, sample, name) {
  const { offset, size } = variableNamed(model.reals, name);
  return Array.from({ length: size }, (_, unit) =>
    mean(drawsOf(sample.blocks, 'reals', offset + unit)),
  );
}

function expectClose(name, actual, expected, bound) {
  actual.forEach((value, index) => {
    expect(Math.abs(value - expected[index]), `${name}[${index}]`).toBeLessThan(bound);
  });
}

function declare(engine, name) {
  // The slowest mean has an sd of 0.25 and about 0.04 effective draws a sweep, so this many give
  // it a standard error of 0.0035; 0.015 is over four of those.
  const run = { chains: 256, superchainSize: 16, warmup: 150, draws: 250, thin: 2 };

  // The gpujs modes share all but their kernels, so two cases that use every kernel do for two of them.
  const cases = MEDICAL_EXACT.slice(0, 5).filter(
    ({ flags }) => !['gpujs:cpu', 'gpujs:webgpu'].includes(name) || /gcm2d|gcm3$/.test(flags),
  );

  if (name === 'simd')
    cases.push({ ...cases.find(({ flags }) => /gcm3$/.test(flags)), busySide: RESPONDENTS });

  test.each(cases)('of medical.csv is exact with $flags', async (exact) => {
    const fixedBaseRate = exact.flags.includes('--base-rate') ? 0.5 : null;
    const model = createGcmModel(
      medical,
      specificationOf(exact.flags.split(' ')[1], { fixedBaseRate }),
    );
    const sample = await sampleOn(
      engine(),
      exact.busySide ? withBusySide(model, exact.busySide) : model,
      run,
    );
    for (const name of ['ability', 'bias', 'difficulty'])
      expectClose(name, meansOf(model, sample, name), exact[name], 0.015);
    expectClose('baseRate', meansOf(model, sample, 'baseRate'), [exact.baseRate], 0.015);
    expectClose('key', sample.probabilities(), exact.probabilityYes, 0.015);
    expectClose('deviance', meansOf(model, sample, 'deviance'), [exact.meanDeviance], 0.3);
  });

  test('is the prior where there are no responses', async () => {
    const priors = {
      ability: { alpha: 6, beta: 2 },
      bias: { alpha: 0.6, beta: 1.5 },
      difficulty: { alpha: 2, beta: 9 },
      baseRate: { alpha: 0.7, beta: 0.9 },
    };
    // One response says nothing about the other respondents and items.
    const model = createGcmModel(
      responsesOf(3, 3, (row, column) => (row + column === 0 ? 1 : null)),
      specificationOf('gcm3', priors),
    );
    const sample = await sampleOn(engine(), model, { ...run, draws: 100, thin: 1 });
    for (const name of ['ability', 'bias', 'difficulty']) {
      const { alpha, beta } = priors[name];
      const draws = drawsOf(sample.blocks, 'reals', variableNamed(model.reals, name).offset + 2);
      const centre = alpha / (alpha + beta);
      const variance = (centre * (1 - centre)) / (alpha + beta + 1);
      // Four standard errors, if a fifth of the draws are effective and kurtosis is at most 4.
      const error = 4 / Math.sqrt(draws.length / 5);
      expect(Math.abs(mean(draws) - centre), name).toBeLessThan(error * Math.sqrt(variance));
      expect(
        Math.abs(mean(draws.map((value) => (value - centre) ** 2)) / variance - 1),
        name,
      ).toBeLessThan(error * Math.sqrt(3));
    }
  });
}

describeEngines('the posterior', declare);
