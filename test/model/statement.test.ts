/** Statements other than the built-in ones: their mistakes, and their posteriors. */
import { describe, expect, test } from 'vitest';
import { Kernels } from '../../src/engines/gpujs/kernels.js';
import { drawBetaLogit, drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { beta, categorical, halfNormal, normal } from '../../src/model/distributions.js';
import * as math from '../../src/model/expression.js';
import { planSweep } from '../../src/model/sweep/plan.js';
import { createModel, variableNamed } from '../../src/models/model.js';
import { InputError } from '../../src/platform/errors.js';
import { range } from '../support/chains.js';
import { printingEngines, withEngine } from '../support/engines.js';
import { drawsOf, mean, responsesOf, sampleOn } from '../support/models.js';

const { GLOBAL, ITEMS, RESPONDENTS } = math;
const ANSWERS = [
  [1, 0, 1],
  [1, null, 0],
  [0, 0, 1],
];
const data = responsesOf(3, 3, (row, column) => ANSWERS[row][column]);
const modelOf = (state) => createModel('mine', data, 'adaptive', state);
const standard = normal(0, 1);
const coin = categorical([0.5, 0.5]);

test.each([
  [
    (model) => model.item('hardness', normal(model.respondent('skill', standard), 1)),
    /hardness is by item, but its prior varies by respondent and item/,
  ],
  [(model) => model.global('mood', coin), /mood is discrete/],
  [
    (model) => model.keep('skills', ITEMS, [model.respondent('skill', standard)]),
    /skills is kept by item/,
  ],
  [(model) => model.shift([[model.item('key', coin), 0]]), /real variable is needed here, not key/],
  [
    (model) => model.chancesOf(model.item('hardness', standard)),
    /discrete variable is needed here, not hardness/,
  ],
  [
    (model) =>
      model.coordinate(math.add(model.item('first', standard), model.item('second', standard))),
    /made of first and second/,
  ],
  [(model) => model.item('hardness', standard), /states no response/],
])('a mistake is refused by name: %#', (state, message) => {
  expect(() => modelOf(state)).toThrow(InputError);
  expect(() => modelOf(state)).toThrow(message);
});

test('no name reaches a program', () => {
  const model = modelOf((model) => {
    const skill = model.respondent('secret skill', standard);
    const chance = math.sigmoid(math.subtract(skill, model.item('secret hardness', standard)));
    model.response((label) => math.bothChances(chance)[label]);
    model.keep('secret', RESPONDENTS, [skill]);
  });
  const program = planSweep(model.posterior, 'adaptive');
  expect(JSON.stringify(program.sweep)).not.toContain('secret');
  expect(new Kernels(program).passes.map(({ body }) => String(body)).join()).not.toContain(
    'secret',
  );
});

/** Each as a statement, and as plain arithmetic: a draw from its prior, and the chance of a 1. */
const CASES = {
  'Rasch with a guessing rate and a learned scale': {
    state(model) {
      const scale = model.global('scale', halfNormal(1));
      const skill = model.respondent('skill', normal(0, scale));
      const guess = model.respondent('guess', beta({ alpha: 2, beta: 5 }));
      const hardness = model.item('hardness', standard);
      const knowing = math.exp(math.subtract(skill, hardness));
      const [wrong, right] = math.bothChances(guess);
      model.response((label) =>
        math.divide(label ? math.add(knowing, right) : wrong, math.add(knowing, 1)),
      );
      model.keep('first', RESPONDENTS, [skill]);
      model.keep('second', ITEMS, [hardness]);
      model.keep('third', GLOBAL, [scale]);
    },
    draw(random) {
      const third = Math.abs(drawNormal(random));
      const [first, second] = [third, 1].map((scale) =>
        range(3).map(() => scale * drawNormal(random)),
      );
      const guess = range(3).map(() => sigmoid(drawBetaLogit(random, 2, 5)));
      const chance = (row, column) =>
        guess[row] + (1 - guess[row]) * sigmoid(first[row] - second[column]);
      return { first, second, third: [third], chance };
    },
  },
  'slopes, and a global in the likelihood': {
    state(model) {
      const skill = model.respondent('skill', standard);
      const slope = model.item('slope', normal(1, 1));
      const ease = model.global('ease', standard);
      const chance = math.sigmoid(math.add(math.multiply(slope, skill), ease));
      model.response((label) => math.bothChances(chance)[label]);
      model.keep('first', RESPONDENTS, [skill]);
      model.keep('second', ITEMS, [slope]);
      model.keep('third', GLOBAL, [ease]);
    },
    draw(random) {
      const [first, second] = [0, 1].map((centre) =>
        range(3).map(() => centre + drawNormal(random)),
      );
      const third = [drawNormal(random)];
      return {
        first,
        second,
        third,
        chance: (row, column) => sigmoid(second[column] * first[row] + third[0]),
      };
    },
  },
  'two skills, of which an item needs both': {
    state(model) {
      const rate = model.global('rate', beta({ alpha: 2, beta: 1 }));
      const skills = [0, 1].map(() =>
        model.respondent('skill', categorical(math.bothChances(rate))),
      );
      const slip = model.item('slip', beta({ alpha: 1, beta: 3 }));
      const [right, wrong] = math.bothChances(slip);
      model.response((label) =>
        math.choose(math.multiply(...skills), label ? right : wrong, label ? 0.2 : 0.8),
      );
      model.keep('first', RESPONDENTS, [math.add(...skills)]);
      model.keep('second', ITEMS, [slip]);
      model.keep('third', GLOBAL, [rate]);
    },
    draw(random) {
      const third = [sigmoid(drawBetaLogit(random, 2, 1))];
      const first = range(3).map(() => Number(random() < third[0]) + Number(random() < third[0]));
      const second = range(3).map(() => sigmoid(drawBetaLogit(random, 1, 3)));
      return {
        first,
        second,
        third,
        chance: (row, column) => (first[row] === 2 ? 1 - second[column] : 0.2),
      };
    },
  },
};

const errorOf = (values) =>
  Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1));

const ENGINES = printingEngines({ isLong: true });

describe.each(Object.entries(CASES))('%s', (_, { state, draw }) => {
  const random = randomStream('importance', 'prior');
  const batches = range(30).map(() =>
    range(1000).map(() => {
      const drawn = draw(random);
      const chances = ANSWERS.flatMap((row, respondent) =>
        row.map((label, item) =>
          label === null ? 1 : Math.abs(1 - label - drawn.chance(respondent, item)),
        ),
      );
      return { ...drawn, weight: chances.reduce((product, chance) => product * chance) };
    }),
  );

  test.each(ENGINES)('agrees with importance sampling on %s', async (name) => {
    const model = modelOf(state);
    const run = { chains: 32, superchainSize: 8, warmup: 100, draws: 400 };
    const { blocks } = await withEngine(name, {}, (engine) => sampleOn(engine, model, run));
    for (const variable of ['first', 'second', 'third']) {
      const { offset, size } = variableNamed(model.reals, variable);
      for (const unit of range(size)) {
        const draws = drawsOf(blocks, 'reals', offset + unit);
        const ours = range(run.chains).map((chain) =>
          mean(draws.filter((_, at) => at % run.chains === chain)),
        );
        const weighed = batches.map(
          (batch) =>
            mean(batch.map((each) => each.weight * each[variable][unit])) /
            mean(batch.map(({ weight }) => weight)),
        );
        // Over some 40 comparisons, with errors that are themselves estimates.
        const bound = 4.5 * Math.hypot(errorOf(ours), errorOf(weighed));
        expect(Math.abs(mean(ours) - mean(weighed)), `${variable} ${unit}`).toBeLessThan(bound);
      }
    }
  });
});
