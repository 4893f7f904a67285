/** Small models that use all that a statement can say. Each is written twice: stated, and in plain arithmetic. */
import { createResponses } from '../../src/data/responses.js';
import {
  drawBetaLogit,
  drawCategory,
  drawDirichlet,
  drawLogGamma,
  drawNormal,
} from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import * as prior from '../../src/model/distributions.js';
import * as math from '../../src/model/expression.js';
import { dot } from '../../src/model/functions.js';
import { range } from './chains.js';

const { add, multiply, subtract, pick, RESPONDENTS } = math;
const standard = prior.normal(0, 1);
const three = (draw) => range(3).map(draw);
const drawBeta = (random, alpha, beta) => sigmoid(drawBetaLogit(random, alpha, beta));
const ofBinary = (chance, label) => (label ? chance : 1 - chance);

const BINARY = {
  labels: ['0', '1'],
  answers: [
    [1, 0, 1],
    [1, null, 0],
    [0, 0, 1],
  ],
};
const NEEDS = [
  range(36).map((at) => 5 - (at % 6)),
  range(36).map((at) => (3 + at + Math.floor(at / 6)) % 6),
];
const AGES = [-1, 0.25, 1.5];

/** `draw` gives what is compared, from the prior, and the `chance` of a response there. */
export const STATED = {
  'a guessing rate and a learned scale': {
    ...BINARY,
    state(model) {
      const scale = model.global('scale', prior.halfNormal(1));
      const skill = model.respondent('skill', prior.normal(0, scale));
      const guess = model.respondent('guess', prior.beta(2, 5));
      const knowing = math.exp(subtract(skill, model.item('hardness', standard)));
      const [wrong, right] = math.bothChances(guess);
      model.response((label) => math.divide(label ? add(knowing, right) : wrong, add(knowing, 1)));
    },
    draw(random) {
      const scale = Math.abs(drawNormal(random));
      const [skill, hardness] = [scale, 1].map((each) => three(() => each * drawNormal(random)));
      const guess = three(() => drawBeta(random, 2, 5));
      const chance = (row, column, label) =>
        ofBinary(guess[row] + (1 - guess[row]) * sigmoid(skill[row] - hardness[column]), label);
      return { skill, hardness, scale, chance };
    },
  },
  'numbers, with a stretch, an invariance and a sign': {
    labels: [],
    answers: [
      [101.5, 99.2, 100.9],
      [99.1, null, 99.4],
      [100.2, 100.1, 101],
    ],
    state(model) {
      const score = model.respondent('score', standard);
      const mean = model.item('mean', prior.normal(100, 0.7));
      const loading = model.item('loading', prior.normal(0, 0.7));
      const noise = model.global('noise', prior.logNormal(0, 0.3));
      model.response(prior.normal(add(mean, multiply(loading, score)), noise));
      model.stretch([
        [score, 1],
        [loading, -1],
      ]);
      model.invariance((step) => [
        [score, add(score, step)],
        [mean, subtract(mean, multiply(loading, step))],
      ]);
      model.sign([score, loading], loading);
      model.derive('squared', math.square(score));
    },
    draw(random) {
      const drawn = three(() => 0.7 * drawNormal(random));
      const loading = drawn.map((each) => each * Math.sign(drawn[0] + drawn[1] + drawn[2]));
      const score = three(() => drawNormal(random));
      const mean = three(() => 100 + 0.7 * drawNormal(random));
      const noise = Math.exp(0.3 * drawNormal(random));
      const chance = (row, column, number) =>
        Math.exp(-0.5 * ((number - mean[column] - loading[column] * score[row]) / noise) ** 2) /
        (noise * Math.sqrt(2 * Math.PI));
      return { score, mean, loading, noise, squared: score.map((each) => each ** 2), chance };
    },
  },
  'levels, with ordered thresholds, a covariate, and traits that go together': {
    labels: ['low', 'middling', 'high'],
    choices: Uint32Array.of(0b111, 0b110, 0b111),
    answers: [
      [2, 1, 1],
      [0, null, 0],
      [1, 2, 2],
    ],
    state(model) {
      const effect = model.global('effect', standard);
      const spread = model.global('spread', prior.gamma(8, 8));
      const age = math.data(RESPONDENTS, AGES);
      const traitPrior = (index, [first]) =>
        index === 0
          ? prior.normal(multiply(effect, age), multiply(2, spread))
          : prior.normal(first, multiply(0.5, spread));
      const [, trait] = model.respondent('trait', prior.vector(2, traitPrior));
      const cuts = model.item(
        'cuts',
        prior.ordered(2, standard, () => prior.gamma(2, 2)),
      );
      model.levels((level, count) => {
        const reaches = (at) =>
          at === 0 ? 1 : at === count ? 0 : math.sigmoid(subtract(trait, cuts[at - 1]));
        return subtract(reaches(level), reaches(level + 1));
      });
    },
    draw(random) {
      const [effect, spread] = [drawNormal(random), Math.exp(drawLogGamma(random, 8)) / 8];
      const first = AGES.map((age) => effect * age + 2 * spread * drawNormal(random));
      const second = first.map((each) => each + 0.5 * spread * drawNormal(random));
      const lower = three(() => drawNormal(random));
      const upper = lower.map((each) => each + Math.exp(drawLogGamma(random, 2)) / 2);
      const chance = (row, column, label) => {
        const [some, all] = [lower, upper].map((cut) => sigmoid(second[row] - cut[column]));
        return (column === 1 ? [0, 1 - some, some] : [1 - some, some - all, all])[label];
      };
      return { effect, spread, trait: [...first, ...second], cuts: [...lower, ...upper], chance };
    },
  },
  'memberships with a learned concentration': {
    ...BINARY,
    state(model) {
      const shape = model.global('shape', prior.gamma(4, 2));
      const membership = model.respondent('membership', prior.dirichlet([shape, shape, shape]));
      const rate = model.item(
        'rate',
        prior.vector(3, (each) => prior.beta(1 + 2 * each, 5 - 2 * each)),
      );
      model.response(prior.bernoulli(dot(membership, rate)));
    },
    draw(random) {
      const shape = Math.exp(drawLogGamma(random, 4)) / 2;
      const own = three(() => drawDirichlet(random, [shape, shape, shape]));
      const rates = three((each) => three(() => drawBeta(random, 1 + 2 * each, 5 - 2 * each)));
      const chance = (row, column, label) =>
        ofBinary(
          own[row].reduce((sum, share, each) => sum + share * rates[each][column], 0),
          label,
        );
      const membership = three((each) => own.map((shares) => shares[each])).flat();
      return { shape, membership, rate: rates.flat(), chance };
    },
  },
  'skills that are summed jointly, and a real that depends on them': {
    ...BINARY,
    state(model) {
      const share = model.global('share', prior.dirichlet([1, 2, 1, 3]));
      const skills = model.respondent('skill', prior.patterns(share));
      const care = model.respondent('care', prior.normal(skills[0], 1));
      const needed = pick(math.data(math.ITEMS, [0, 1, 2]), [...skills, multiply(...skills)]);
      const guess = model.item('guess', prior.beta(1, 3));
      model.response(prior.bernoulli(math.choose(needed, math.sigmoid(care), guess)));
      model.derive('skills', skills);
    },
    draw(random) {
      const share = drawDirichlet(random, [1, 2, 1, 3]);
      const pattern = three(() => drawCategory(random, share));
      const care = pattern.map((each) => (each & 1) + drawNormal(random));
      const guess = three(() => drawBeta(random, 1, 3));
      const chance = (row, column, label) =>
        ofBinary((~pattern[row] & (column + 1)) === 0 ? sigmoid(care[row]) : guess[column], label);
      const skills = [0, 1].flatMap((bit) => pattern.map((each) => (each >> bit) & 1));
      return { share, care, guess, skills, chance };
    },
  },
  'skills that are drawn one at a time, under a trait': {
    ...BINARY,
    state(model) {
      const trait = model.respondent('trait', standard);
      const ease = model.global('ease', standard);
      const has = prior.bernoulli(math.sigmoid(add(trait, ease)));
      const skills = model.respondent(
        'skill',
        prior.vector(3, () => has),
      );
      const needs = [
        [0, 1, 2],
        [1, 1, 0],
      ].map((own) => pick(math.data(math.ITEMS, own), skills));
      const slip = model.item('slip', prior.beta(1, 3));
      model.response(prior.bernoulli(math.choose(multiply(...needs), subtract(1, slip), 0.2)));
      model.derive('skills', skills);
    },
    draw(random) {
      const [trait, ease] = [three(() => drawNormal(random)), drawNormal(random)];
      const skills = three(() => trait.map((each) => Number(random() < sigmoid(each + ease))));
      const slip = three(() => drawBeta(random, 1, 3));
      const chance = (row, column, label) =>
        ofBinary(
          skills[column][row] && skills[[1, 1, 0][column]][row] ? 1 - slip[column] : 0.2,
          label,
        );
      return { trait, ease, slip, skills: skills.flat(), chance };
    },
  },
  'a Q-matrix that stays in the formula': {
    ...BINARY,
    // Too many items for each to have a formula of its own, of which only the first three are answered.
    items: 36,
    state(model) {
      const trait = model.respondent('trait', standard);
      const ease = model.global(
        'ease',
        prior.vector(6, () => standard),
      );
      const skills = model.respondent(
        'skill',
        prior.vector(6, (at) => prior.logistic(trait, ease[at])),
      );
      const guesses = model.global(
        'guess',
        prior.vector(6, () => prior.beta(1, 3)),
      );
      const guess = pick(math.data(math.ITEMS, NEEDS[0]), guesses);
      const [first, second] = NEEDS.map((own) => pick(math.data(math.ITEMS, own), skills));
      const slip = model.item('slip', prior.beta(1, 3));
      model.response(
        prior.bernoulli(math.choose(multiply(first, second), subtract(1, slip), guess)),
      );
      model.derive('skills', skills);
      model.derive(
        'firstSlips',
        math.total(
          math.ITEMS,
          multiply(
            math.data(
              math.ITEMS,
              range(36).map((at) => Number(at < 3)),
            ),
            slip,
          ),
        ),
      );
    },
    draw(random) {
      const [trait, ease] = [3, 6].map((count) => range(count).map(() => drawNormal(random)));
      const skills = ease.map((own) => trait.map((each) => Number(random() < sigmoid(each + own))));
      const guess = range(6).map(() => drawBeta(random, 1, 3));
      const slip = three(() => drawBeta(random, 1, 3));
      const chance = (row, column, label) =>
        ofBinary(
          NEEDS.every((own) => skills[own[column]][row])
            ? 1 - slip[column]
            : guess[NEEDS[0][column]],
          label,
        );
      return {
        trait,
        ease,
        guess,
        firstSlips: slip[0] + slip[1] + slip[2],
        skills: skills.flat(),
        chance,
      };
    },
  },
  'classes that swap names': {
    ...BINARY,
    state(model) {
      const share = model.global('share', prior.dirichlet([1, 1]));
      const member = model.respondent('member', prior.categorical(share));
      const rate = model.item(
        'rate',
        prior.vector(2, () => prior.beta(1, 2)),
      );
      model.response(prior.bernoulli(pick(member, rate)));
      model.exchangeable(
        member,
        [0, 1].map((each) => [share[each], rate[each]]),
      );
      model.derive('largerShare', share[0]);
      model.derive('largerRate', rate[0]);
    },
    draw(random) {
      const share = drawDirichlet(random, [1, 1]);
      const member = three(() => drawCategory(random, share));
      const rate = range(2).map(() => three(() => drawBeta(random, 1, 2)));
      const larger = Number(member[0] + member[1] + member[2] > 1);
      const chance = (row, column, label) => ofBinary(rate[member[row]][column], label);
      return { largerShare: share[larger], largerRate: rate[larger], chance };
    },
  },
};

/** Each response, as `[row, column, label]`. */
export function cellsOf({ answers }) {
  return answers
    .flatMap((own, row) => own.map((label, column) => [row, column, label]))
    .filter(([, , label]) => label !== null);
}

export function responsesFor(stated) {
  const { labels, choices, items = 3 } = stated;
  const [respondent, item, label] = three((at) => cellsOf(stated).map((cell) => cell[at]));
  const names = { respondents: ['a', 'b', 'c'], items: range(items).map(String), labels };
  return { ...createResponses(names, { respondent, item, label }), choices };
}
