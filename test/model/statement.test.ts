/** Statements other than the built-in ones: their mistakes, and what they keep. */
import { expect, test } from 'vitest';
import { Kernels } from '../../src/engines/gpujs/kernels.js';
import {
  bernoulli,
  categorical,
  dirichlet,
  normal,
  patterns,
  vector,
} from '../../src/model/distributions.js';
import * as math from '../../src/model/expression.js';
import { planSweep } from '../../src/model/sweep/plan.js';
import { axesOf, createModel } from '../../src/models/model.js';
import { InputError } from '../../src/platform/errors.js';
import { responsesOf } from '../support/models.js';

const { ITEMS, RESPONDENTS } = math;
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
  [(model) => model.item('hardness', normal(0, -1)), /hardness needs a positive scale/],
  [(model) => model.response(standard), /responses are labels, but the model's are numbers/],
  [(model) => model.response(categorical([1, 1, 1])), /has 3 labels, but the responses 2/],
  [(model) => model.respondent('skill', patterns([1, 1, 1])), /skill needs a weight for each/],
  [
    (model) => model.item('ease', normal(math.total(ITEMS, model.item('size', standard)), 1)),
    /prior of ease holds a total/,
  ],
  [
    (model) =>
      model.derive(
        'all',
        model.item(
          'ease',
          vector(3, () => standard),
        ),
        { by: ['labels'] },
      ),
    /all has 3 values, but its axes hold 2/,
  ],
  [
    (model) => {
      const [first, second] = ['first', 'second'].map((name) => model.item(name, standard));
      model.invariance((step) => [
        [first, math.add(first, math.multiply(step, second))],
        [second, math.subtract(second, math.multiply(step, first))],
      ]);
    },
    /first and second depend on each other/,
  ],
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

test('a draw keeps every variable, on the axes that the model names', () => {
  const model = modelOf((model) => {
    model.axis('skills', ['adding', 'dividing']);
    const share = model.global('share', dirichlet([1, 1, 1, 1]), { by: ['patterns'] });
    const skills = model.respondent('mastery', patterns(share), { by: ['skills'] });
    model.respondent('mood', categorical([1, 2, 3]));
    const ease = model.item(
      'ease',
      vector(2, () => standard),
    );
    model.derive('gap', math.subtract(...ease));
    model.response(bernoulli(math.sigmoid(math.pick(math.multiply(...skills), ease))));
  });
  const shapes = (variables) =>
    variables.map((variable) =>
      [
        variable.name,
        ...axesOf(model, variable).map(({ axis, length }) => `${axis} ${length}`),
      ].join(),
    );
  expect(shapes(model.reals).slice(0, -2)).toEqual([
    'gap,items 3',
    'share,patterns 4',
    'ease,easeIndex 2,items 3',
  ]);
  expect(shapes(model.categories)).toEqual([
    'mastery,skills 2,respondents 3',
    'mood,respondents 3',
  ]);
  expect(shapes(model.probabilities)).toEqual([
    'mastery,skills 2,respondents 3',
    'mood,moodValue 3,respondents 3',
  ]);
  expect(axesOf(model, model.probabilities[0])[0].ids).toEqual(['adding', 'dividing']);
  expect(model.parameters).toEqual({ free: 10, fixed: 0 });
});
