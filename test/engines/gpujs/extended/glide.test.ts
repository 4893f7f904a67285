/** The glide's two halves. posterior.test.ts and the calibration cover them together, in a sweep. */
import { expect, test } from 'vitest';
import { layOutCells } from '../../../../src/engines/gpujs/extended/cells.js';
import { Hamiltonian } from '../../../../src/engines/gpujs/extended/hamiltonian.js';
import { sortKeys } from '../../../../src/engines/gpujs/extended/key-priors.js';
import { createParts } from '../../../../src/engines/gpujs/extended/parts.js';
import { CURRENT } from '../../../../src/engines/gpujs/extended/state.js';
import { SummedPosterior } from '../../../../src/engines/gpujs/extended/summed-posterior.js';
import { drawNormal, randomStream } from '../../../../src/math/random.js';
import { logAddExp } from '../../../../src/math/special.js';
import { columnLogLikelihood, keyPrior } from '../../../../src/models/extended/likelihood.js';
import { range } from '../../../support/chains.js';
import { simulatedExtendedModel, stateOfChain } from '../../../support/extended-models.js';
import { mean } from '../../../support/models.js';

const [CHAINS, CHAIN] = [3, 1];
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** In float64, from the model's statement: standardised units, and base rates by their logarithms. */
function logPosterior(parts) {
  const { model, items, populations } = parts.state;
  const { data, specification } = model;
  const { known, keyPriors } = specification.constraints;
  parts.tables.guessing.update(CURRENT);
  const state = stateOfChain(parts, CHAIN, items.current);
  const own = (values) => [...values].filter((_, slot) => slot % CHAINS === CHAIN);
  const normal = (values, spread) => -sum(own(values).map((value) => (value / spread) ** 2)) / 2;

  const ofItems = data.items.map((_, item) => {
    const priorOf = (key) => {
      if (item in known) return Number(key === known[item]);
      if (item in keyPriors) return key === 1 ? keyPriors[item] : 1 - keyPriors[item];
      return keyPrior(data, state, item, key);
    };
    const ofCultures = range(specification.cultures).map((culture) =>
      range(model.labels)
        .filter((key) => priorOf(key) > 0)
        .map(
          (key) =>
            Math.log(priorOf(key)) + columnLogLikelihood(data, state, { item, culture, key }),
        )
        .reduce(logAddExp),
    );
    return (
      sum(ofCultures) + (item in known ? Math.log(keyPrior(data, state, item, known[item])) : 0)
    );
  });
  const ofPopulations = Object.values(populations).flatMap(({ axes, scales }) =>
    axes.map(
      ({ parameter, current, locations }, index) =>
        normal(current.logits, scales[CHAIN]) +
        (parameter === 'difficulty' ? 0 : normal(locations, 2)) +
        (index === 0 ? normal(scales, 1.5) : 0),
    ),
  );
  const { alpha, beta } = specification.priors.baseRate;
  const ofRates = [...state.baseRate].map((rate, label) => (label ? alpha : beta) * Math.log(rate));
  return sum(ofItems) + sum(ofPopulations) + sum(ofRates);
}

const small = { respondents: 5, items: 7, density: 0.7 };

test.each([
  [
    'latent cultures, a known answer and a key prior',
    {
      ...small,
      cultures: 3,
      priors: { baseRate: { alpha: 2, beta: 5 } },
      constraints: { known: { 1: 0 }, keyPriors: { 2: 0.8 } },
    },
  ],
  [
    'groups, choices and "don\'t know"',
    {
      ...small,
      labels: 5,
      menus: [0b00011, 0b11100, 0b01100],
      cultures: 2,
      grouped: true,
      dontKnow: true,
      constraints: { known: { 1: 3 } },
    },
  ],
  ['gcm1 at a fixed base rate', { ...small, name: 'gcm1', fixedBaseRate: 0.3 }],
  ['products beyond float64', { respondents: 2500, items: 1, name: 'gcm2g' }],
])('the summed posterior and its slopes match float64 with %s', (_, options) => {
  const model = simulatedExtendedModel({ ...options, hierarchical: true });
  const cells = layOutCells(model);
  const [cohort, scratch] = [CHAINS, 1].map((chains) =>
    createParts(model, cells, sortKeys(model), { chains }),
  );
  const posterior = new SummedPosterior(scratch, cells);
  const random = randomStream('1', 'position');
  const { memberships } = cohort.state;
  memberships.set(
    memberships.map(
      (_, slot) =>
        model.knownCultures?.[Math.floor(slot / CHAINS)] ??
        Math.floor(random() * model.specification.cultures),
    ),
  );
  const expectedAt = (position) => {
    posterior.write(cohort.state, CHAIN, position);
    return logPosterior(cohort);
  };

  // The kernels' tables are float32.
  const tolerance = 1e-6 * model.data.count;
  const { length } = posterior.roughPrecisions;
  const [slopes, read] = [new Float64Array(length), new Float64Array(length)];
  const gaps = range(3).map(() => {
    const position = slopes.map(() => 1 + drawNormal(random));
    const expected = expectedAt(position);
    posterior.read(cohort.state, CHAIN, read);
    const gap = posterior.weigh(position, slopes, true) - expected;
    for (const at of length < 200 ? range(length) : [0, 1, 2, length - 3, length - 1]) {
      const [above, below] = [1e-5, -1e-5].map((step) =>
        expectedAt(position.with(at, position[at] + step)),
      );
      expect(Math.abs(slopes[at] - (above - below) / 2e-5)).toBeLessThan(tolerance);
    }
    // Reading may mirror a scale, or shift the base rates' logarithms.
    expect(expectedAt(read)).toBeCloseTo(expected, 6);
    return gap;
  });
  expect(Math.max(...gaps) - Math.min(...gaps)).toBeLessThan(tolerance);
  expect(posterior.weigh(read.fill(5), slopes, true)).toBe(-Infinity);
});

test('trajectories keep a skewed target, whose scales they learn', () => {
  // Each coordinate over its scale is the logarithm of a Gamma(2), whose mean and variance are 2.
  const scales = [1, 0.3, 0.05];
  const target = {
    roughPrecisions: Float64Array.of(10, 10, 10),
    lightness: Float64Array.of(1, 2, 1),
    weigh(position, slopes) {
      const logs = position.map((value, at) => value / scales[at]);
      slopes.set(logs.map((value, at) => (2 - Math.exp(value)) / scales[at]));
      return sum(logs.map((value) => 2 * value - Math.exp(value)));
    },
  };
  const chains = 40;
  const hamiltonian = new Hamiltonian(target, chains);
  const random = randomStream('1', 'trajectories');
  const draws = range(chains).map((chain) => {
    let position = new Float64Array(3);
    return range(400)
      .map((turn) => {
        const end = position.slice();
        if (hamiltonian.travel(chain, random, end, turn < 100)) position = end;
        return scales.map((scale, at) => Math.exp(position[at] / scale));
      })
      .slice(100);
  });
  for (const at of scales.keys()) {
    for (const moment of [(value) => value, (value) => (value - 2) ** 2]) {
      const means = draws.map((chain) => mean(chain.map((draw) => moment(draw[at]))));
      const error = Math.sqrt(mean(means.map((own) => (own - mean(means)) ** 2)) / (chains - 1));
      expect(error).toBeLessThan(0.1);
      expect(Math.abs(mean(means) - 2)).toBeLessThan(4.5 * error);
    }
  }
});
