/** `ltrm`, `crm` and `ranking`, against their textbook formulas. */
import { expect, test } from 'vitest';
import { meansOf } from '../../bench/calibration/agreement.js';
import { modelOf, statesOf } from '../../bench/stated/calibrate.js';
import { drawResponses, sumOf } from '../../bench/stated/case.js';
import { ratingCase } from '../../bench/stated/ratings.js';
import { listResponses } from '../../bench/support/response-list.js';
import { createResponses } from '../../src/data/responses.js';
import { devianceAt } from '../../src/findings/deviance.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { logit, sigmoid } from '../../src/math/special.js';
import { Point } from '../../src/model/point.js';
import { logChancesOf } from '../../src/model/ranking.js';
import { range } from '../support/chains.js';
import { printingEngines, withEngine } from '../support/engines.js';
import { sampleOn } from '../support/models.js';

const [GUMBEL, LOGISTIC] = [Math.PI / Math.sqrt(6), Math.PI / Math.sqrt(3)];
const density = (z) => Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI);
const tailOver = (z) => sumOf(range(4000).map((at) => density(z + (at + 0.5) / 400))) / 400;

function appraisal({ ability, bias, scale, difficulty }, respondent, item, truth, unit) {
  const sd = scale[respondent] * Math.exp(difficulty[item] - ability[respondent]);
  return (value) => (value - scale[respondent] * truth - bias[respondent] / unit) / sd;
}

const CHANCES = {
  ltrm(state, respondent, item, level) {
    const scoreOf = appraisal(state, respondent, item, (state.truth[item] - 2) / 1.25, 1.25);
    const cuts = [-Infinity, 0.5, ...state.thresholds, 3.5, Infinity];
    const under = (cut) => sigmoid(LOGISTIC * scoreOf((cut - 2) / 1.25));
    return under(cuts[level + 1]) - under(cuts[level]);
  },
  crm(state, respondent, item, number) {
    const standard = (value) => logit((value + 2) / 104) / 2;
    const scoreOf = appraisal(state, respondent, item, standard(state.truth[item]), 2);
    const z = (value) => scoreOf(standard(value));
    if (number === 0 || number === 100) return tailOver(number === 0 ? -z(0) : z(100));
    return (density(z(number)) * (z(number + 1e-5) - z(number - 1e-5))) / 2e-5;
  },
};

test.each(
  printingEngines({ isLong: true }).flatMap((engine) =>
    ['ltrm', 'crm'].map((name) => [name, engine]),
  ),
)(
  "a draw of %s on %s has the textbook's deviance, in float32 and in float64",
  async (name, engineName) => {
    const [own, random] = [
      ratingCase(name, { items: 9, isSlider: name === 'crm' }),
      randomStream('1', name),
    ];
    const questionnaire = own.questionnaire(10);
    const data = drawResponses(
      own,
      questionnaire,
      own.drawState(questionnaire, random, true),
      0.9,
      random,
    );
    const model = modelOf(own, data);
    const run = { chains: 2, superchainSize: 1, warmup: 20, draws: 1 };
    const { blocks } = await withEngine(engineName, {}, (engine) => sampleOn(engine, model, run));
    const { respondent, item, label } = listResponses(data);
    if (name === 'crm') expect(label).toEqual(expect.arrayContaining([100]));
    for (const state of statesOf(model, blocks)) {
      const expected =
        -2 *
        sumOf(
          label.map((each, at) => Math.log(CHANCES[name](state, respondent[at], item[at], each))),
        );
      expect(state.deviance[0]).toBeCloseTo(expected, 1);
      expect(devianceAt(Point.at(model.posterior.graph, state), data)).toBeCloseTo(expected, 1);
    }
  },
);

/** The sum over every order that the ties allow. */
function chanceOfTies([tie, ...rest], weights) {
  if (tie === undefined) return 1;
  if (tie.length === 0) return chanceOfTies(rest, weights);
  const total = sumOf([tie, ...rest].flat().map((item) => weights[item]));
  return sumOf(
    tie.map(
      (first) =>
        (weights[first] / total) *
        chanceOfTies([tie.filter((item) => item !== first), ...rest], weights),
    ),
  );
}

test('the chance of a ranking with ties is that of all the orders that it allows', () => {
  const [random, ties] = [randomStream('1', 'ties'), [[0, 1, 2, 3], [4], [5, 6], [7, 8]]];
  for (const spread of [0.1, 1, 4]) {
    const logs = range(9).map(() => spread * drawNormal(random));
    expect(sumOf(logChancesOf(ties, (item) => logs[item]))).toBeCloseTo(
      Math.log(chanceOfTies(ties, logs.map(Math.exp))),
      3,
    );
  }
});

/** Whole, tied in front and behind, and partial. */
const ORDERS = [
  [[0], [1], [2], [3]],
  [[1, 3], [0], [2]],
  [[2], [0, 1, 3]],
  [[0, 1, 2], [3]],
  [[3], [1]],
];

/** Each ability's and then each truth's posterior mean, by weighing draws from the priors. */
function exactRanking() {
  const random = randomStream('1', 'exact');
  const draws = range(20_000).map(() => {
    const [location, truths] = [
      0.5 + 1.5 * drawNormal(random),
      range(4).map(() => drawNormal(random)),
    ];
    const abilities = ORDERS.map(() => location + 0.75 * drawNormal(random));
    const chances = ORDERS.map((ties, at) =>
      chanceOfTies(
        ties,
        truths.map((truth) => Math.exp(Math.min(GUMBEL * Math.exp(abilities[at]), 100) * truth)),
      ),
    );
    return { values: [...abilities, ...truths], weight: chances.reduce((all, each) => all * each) };
  });
  const total = sumOf(draws.map(({ weight }) => weight));
  return range(9).map((at) => {
    const mean = sumOf(draws.map(({ values, weight }) => weight * values[at])) / total;
    return {
      mean,
      mcse:
        Math.sqrt(sumOf(draws.map(({ values, weight }) => (weight * (values[at] - mean)) ** 2))) /
        total,
    };
  });
}

let exact;

test.each(printingEngines({ isLong: true }))(
  '%s finds the posterior of partial and tied rankings',
  async (engineName) => {
    const own = ratingCase('ranking', { items: 4 });
    const cells = ORDERS.flatMap((ties, respondent) =>
      ties.flatMap((tie, label) => tie.map((item) => ({ respondent, item, label }))),
    );
    const [respondent, item, label] = ['respondent', 'item', 'label'].map((name) =>
      cells.map((cell) => cell[name]),
    );
    const questionnaire = own.questionnaire(ORDERS.length);
    const model = modelOf(own, {
      ...questionnaire,
      ...createResponses(questionnaire, { respondent, item, label }),
    });
    const run = { chains: 16, superchainSize: 4, warmup: 100, draws: 200 };
    const { blocks } = await withEngine(engineName, {}, (engine) => sampleOn(engine, model, run));
    const first = model.reals.find(({ name }) => name === 'ability').offset;
    const ours = (await meansOf(blocks)).slice(first);
    (exact ??= exactRanking()).forEach(({ mean, mcse }, at) => {
      expect(Math.abs(ours[at].mean - mean)).toBeLessThan(4 * Math.hypot(mcse, ours[at].mcse));
    });
  },
);
