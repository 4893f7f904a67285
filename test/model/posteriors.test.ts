/** All that a statement can say, on every engine, against importance sampling in plain arithmetic. */
import { beforeAll, describe, expect, test } from 'vitest';
import { randomStream } from '../../src/math/random.js';
import { SIDES } from '../../src/model/expression.js';
import { createModel, variableNamed } from '../../src/models/model.js';
import { range } from '../support/chains.js';
import { printingEngines, withEngine } from '../support/engines.js';
import { drawsOf, mean, sampleOn, withBusySide } from '../support/models.js';
import { cellsOf, responsesFor, STATED } from '../support/stated.js';

const errorOf = (values, centre = mean(values)) =>
  Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));

/** By name and scalar: the posterior mean, and its standard error by the delta method. */
function weighPriorDraws(stated) {
  const [random, cells] = [randomStream('importance', 'prior'), cellsOf(stated)];
  const [weights, columns] = [[], {}];
  while (weights.length < 30_000) {
    const { chance, ...drawn } = stated.draw(random);
    weights.push(cells.reduce((product, cell) => product * chance(...cell), 1));
    for (const [name, values] of Object.entries(drawn))
      (values.length ? values : [values]).forEach((value, at) =>
        ((columns[name] ??= [])[at] ??= []).push(value),
      );
  }
  const usual = mean(weights);
  const summarise = (values) => {
    const centre = mean(values.map((value, at) => value * weights[at])) / usual;
    const deviations = values.map((value, at) => ((value - centre) * weights[at]) / usual);
    return { centre, error: errorOf(deviations, 0) };
  };
  return Object.entries(columns).map(([name, scalars]) => [name, scalars.map(summarise)]);
}

describe.each(Object.entries(STATED))('%s', (_, stated) => {
  let expected;
  beforeAll(() => {
    expected = weighPriorDraws(stated);
  });

  const cases = [
    ...printingEngines({ isLong: true }).map((name) => [name, null]),
    ...SIDES.map((side) => ['simd', side]),
  ];

  test.each(cases)('agrees on %s, with the busy side %s', async (name, busySide) => {
    const plain = createModel('mine', responsesFor(stated), 'adaptive', stated.state);
    const model = busySide ? withBusySide(plain, busySide) : plain;
    const run = {
      chains: 32,
      superchainSize: 8,
      warmup: 100,
      draws: name === 'simd' && !busySide ? 800 : 200,
    };
    const { blocks } = await withEngine(name, {}, (engine) => sampleOn(engine, model, run));
    for (const [variable, scalars] of expected) {
      const { offset, size } = variableNamed(model.reals, variable);
      expect(size).toBe(scalars.length);
      scalars.forEach(({ centre, error }, at) => {
        const draws = drawsOf(blocks, 'reals', offset + at);
        const ours = range(run.chains).map((chain) =>
          mean(draws.filter((_, draw) => draw % run.chains === chain)),
        );
        // Over some 200 comparisons, with errors that are themselves estimates.
        const bound = 4.5 * Math.hypot(errorOf(ours), error);
        expect(Math.abs(mean(ours) - centre), `${variable} ${at}`).toBeLessThan(bound);
      });
    }
  });
});
