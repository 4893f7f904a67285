/** The extended model's sampler against posteriors that are known without any Markov chain. */
import { expect, test } from 'vitest';
import { readDraw } from '../../../src/checks/subsample.js';
import { readResponses } from '../../../src/data/read.js';
import { randomStream } from '../../../src/math/random.js';
import { sigmoid } from '../../../src/math/special.js';
import { createExtendedModel } from '../../../src/models/extended/model.js';
import { findPivot } from '../../../src/models/extended/pivot.js';
import { variableNamed } from '../../../src/models/model.js';
import { stateOfDraw } from '../../../bench/oracle/extended-state.js';
import { deviance, keyPrior } from '../../../bench/oracle/extended-likelihood.js';
import { drawFromPrior } from '../../../bench/oracle/extended-prior.js';
import { range } from '../../support/chains.js';
import { printingEngines, withEngine } from '../../support/engines.js';
import { extendedSpecification, simulatedExtendedModel } from '../../support/extended-models.js';
import { drawsOf, mean, MEDICAL_EXACT, sampleOn } from '../../support/models.js';

/** `CONDORCET_EFFORT=20` makes the comparisons with importance sampling that much longer. */
const EFFORT = Number(process.env.CONDORCET_EFFORT ?? 1);

/** Over some 200 comparisons, with errors that are themselves estimates. */
const STANDARD_ERRORS = 4.5;

const sample = (model, run, name = 'simd') =>
  withEngine(name, {}, (engine) =>
    sampleOn(engine, model, { superchainSize: 8, warmup: 60, ...run }),
  );

function standardError(values) {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

test.each(printingEngines())(
  'multiple choice with two labels has the exact yes/no posterior of medical.csv on %s',
  async (engine) => {
    const exact = MEDICAL_EXACT.find(({ flags }) => flags === '--model gcm3');
    const data = await readResponses('examples/medical.csv');
    const model = createExtendedModel(data, extendedSpecification({ multipleChoice: true }));
    const chains = 32;
    const drawn = await sample(model, { chains, warmup: 150, draws: 250, thin: 2 }, engine);
    // The exact values are good to 0.003.
    const expectExact = (chainMeans, value) =>
      expect(Math.abs(mean(chainMeans) - value)).toBeLessThan(
        0.003 + STANDARD_ERRORS * standardError(chainMeans),
      );

    for (const name of ['ability', 'bias', 'difficulty', 'baseRate']) {
      const { offset, size } = variableNamed(model.reals, name);
      [exact[name]].flat().forEach((value, unit, { length }) => {
        const draws = drawsOf(drawn.blocks, 'reals', offset + size - length + unit);
        expectExact(
          range(chains).map((chain) =>
            mean(range(drawn.draws).map((draw) => draws[draw * chains + chain])),
          ),
          value,
        );
      });
    }
    const keys = drawn.chainProbabilities().subarray(33 * chains);
    exact.probabilityYes.forEach((value, item) =>
      expectExact(keys.subarray(item * chains, (item + 1) * chains), value),
    );
  },
);

/** Functions of a state that do not depend on the cultures' names. */
function quantitiesOf({ data, specification, freeBias, freeDifficulty }, state, population) {
  const [own, other] = [state.culture[0], state.culture[1]];
  const items = data.items.length;
  const quantities = {
    ability: sigmoid(state.ability[0]),
    abilityProduct: sigmoid(state.ability[1]) * sigmoid(state.ability[2]),
    guessRate: state.guessRate[1],
    difficulty: sigmoid(state.difficulty[own * items + 1]),
    difficultySquare: sigmoid(state.difficulty[other * items]) ** 2,
    together: Number(own === other),
    keysAgree: Number(state.key[own * items] === state.key[other * items]),
    share: data.groups ? 0 : state.share[own],
  };
  data.labels.forEach((_, label) => {
    quantities[`bias ${label}`] = state.bias[label * data.respondents.length];
    quantities[`baseRate ${label}`] = state.baseRate[label];
    quantities[`key ${label}`] = Number(state.key[own * items + 1] === label);
  });
  if (specification.hierarchical) {
    quantities.abilityLocation = population('abilityLocation', own);
    const names = ['abilityScale'];
    if (freeBias) names.push('biasScale', 'biasLocation');
    if (freeDifficulty) names.push('difficultyScale');
    if (data.dontKnow) names.push('guessRateLocation', 'guessRateScale');
    for (const name of names) quantities[name] = population(name, 0);
  }
  return quantities;
}

/** Weighs draws from the prior by their likelihood, in batches. Gives each mean and its error. */
function importanceSample(model, batches, draws) {
  const random = randomStream('importance', 'prior');
  const totals = range(batches).map(() => {
    const total = { weight: 0 };
    for (let draw = 0; draw < draws; draw++) {
      const { state, populations } = drawFromPrior(random, model.data, model.specification);
      // A known answer is an observation too.
      const weight = Object.entries(model.specification.constraints.known).reduce(
        (product, [item, label]) => product * keyPrior(model.data, state, Number(item), label),
        Math.exp(-deviance(model.data, state) / 2),
      );
      const quantities = quantitiesOf(
        model,
        state,
        (name, at) => populations[name][at] ?? populations[name],
      );
      for (const name in quantities) total[name] = (total[name] ?? 0) + weight * quantities[name];
      total.weight += weight;
    }
    return total;
  });
  const weight = mean(totals.map((total) => total.weight));
  return (name) => {
    const value = mean(totals.map((total) => total[name])) / weight;
    return [
      value,
      standardError(totals.map((total) => total[name] - value * total.weight)) / weight,
    ];
  };
}

const tiny = { respondents: 3, items: 3 };

test.each([
  ['latent cultures and "don\'t know"', { ...tiny, cultures: 3, dontKnow: true }],
  [
    'six labels, sets of choices and a known answer',
    {
      ...tiny,
      labels: 6,
      menus: [0b001111, 0b000111, 0b110000],
      priors: { bias: { alpha: 0.7, beta: 0.7 } },
      constraints: { known: { 2: 5 } },
    },
  ],
  [
    'groups, an anchor, a fixed bias and priors by id',
    {
      ...tiny,
      cultures: 2,
      grouped: true,
      constraints: {
        difficulty: { 2: 0.5 },
        bias: { 1: 0.5 },
        ability: { 0: { alpha: 4, beta: 2 } },
        keyPriors: { 0: 0.8 },
        known: { 2: 1 },
      },
    },
  ],
  [
    'hierarchical priors on everything',
    { ...tiny, items: 2, cultures: 2, labels: 3, dontKnow: true, hierarchical: true },
  ],
  ['hierarchical gcm1', { ...tiny, name: 'gcm1', cultures: 2, hierarchical: true }],
])(
  'agrees with importance sampling for %s',
  async (_, options) => {
    const model = simulatedExtendedModel(options);
    const [chains, draws] = [32, 100 * EFFORT];
    const reference = importanceSample(model, 40, 500 * EFFORT);
    for (const engine of printingEngines({ isLong: options.hierarchical && options.labels > 2 })) {
      const { blocks } = await sample(model, { chains, draws, thin: 2 }, engine);
      const byChain = range(chains).map((chain) =>
        range(draws).map((draw) => {
          const [reals, categories] = ['reals', 'categories'].map((kind) =>
            readDraw(blocks, kind, { chain, draw }),
          );
          const population = (name, at) => reals[variableNamed(model.reals, name).offset + at];
          return quantitiesOf(model, stateOfDraw(model, reals, categories), population);
        }),
      );

      for (const name in byChain[0][0]) {
        const chainMeans = byChain.map((chain) =>
          mean(chain.map((quantities) => quantities[name])),
        );
        const [value, error] = reference(name);
        const bound = 1e-6 + STANDARD_ERRORS * Math.hypot(error, standardError(chainMeans));
        expect(Math.abs(mean(chainMeans) - value), `${name} on ${engine}`).toBeLessThan(bound);
      }
    }
  },
  60_000 * EFFORT,
);

test('a lone respondent leaves a surplus culture, though its key copies all their answers', async () => {
  const model = simulatedExtendedModel({
    respondents: 8,
    items: 200,
    name: 'gcm1',
    priors: { ability: { alpha: 40, beta: 10 } },
  });
  const surplus = createExtendedModel(model.data, { ...model.specification, cultures: 2 });
  const { blocks } = await sample(surplus, { chains: 8, warmup: 40, draws: 1 });
  const { offset } = variableNamed(surplus.categories, 'culture');
  for (const chain of range(8))
    expect([...readDraw(blocks, 'categories', { chain, draw: 0 }).subarray(offset)]).toEqual(
      range(8).fill(0),
    );
});

test('two camps are told apart under the same names in every chain, and a surplus culture is last', async () => {
  const data = await readResponses('examples/two-camps.csv');
  const specification = extendedSpecification({ cultures: 3 });
  const model = createExtendedModel(data, specification, findPivot(data, specification, 'seed'));
  const drawn = await sample(model, { chains: 8, superchainSize: 1, draws: 20 });
  const chances = drawn
    .chainProbabilities()
    .subarray(variableNamed(model.probabilities, 'culture').offset * 8);
  const campA = model.homes[data.respondents.indexOf('a1')];
  data.respondents.forEach((id, respondent) => {
    const first = ((id.startsWith('a') ? campA : 1 - campA) * 40 + respondent) * 8;
    expect(Math.min(...chances.subarray(first, first + 8)), id).toBeGreaterThan(0.9);
  });
});
