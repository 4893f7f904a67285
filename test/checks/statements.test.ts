/** The checks on models other than the built-in ones, against plain arithmetic. */
import { describe, expect, it } from 'vitest';
import { crossValidate } from '../../src/checks/cross-validation/cross-validate.js';
import { runChecks } from '../../src/checks/predictive/run-checks.js';
import { createResponses, listResponses } from '../../src/data/responses.js';
import { randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { categorical, dirichlet, logNormal, normal } from '../../src/model/distributions.js';
import * as math from '../../src/model/expression.js';
import { Point } from '../../src/model/point.js';
import { drawFromPriors } from '../../src/model/simulate.js';
import { createDrawBlock, runStart } from '../../src/models/draws.js';
import { createModel } from '../../src/models/model.js';
import { Threads } from '../../src/platform/threads.js';
import { range } from '../support/chains.js';
import { mean } from '../support/models.js';

const { GLOBAL, ITEMS, RESPONDENTS } = math;
const [ROWS, COLUMNS, DRAWS] = [5, 4, 30];
const PREVALENCE = [0.2, 0.3, 0.5];
const context = { threads: new Threads(1) };

function stateConfusions(model, count = 1) {
  const truths = range(count).map(() => model.item('truth', categorical(PREVALENCE)));
  const rows = range(3).map(() => model.respondent('confusion', dirichlet([2, 2, 2])));
  const truth = math.max(...truths);
  model.response((label) =>
    math.pick(
      truth,
      rows.map((row) => row[label]),
    ),
  );
  model.score({ answer: truth });
  model.keepChances('confusion', RESPONDENTS, rows.flat());
  model.keepCategories('truth', ITEMS, truths);
}

const confused = ({ confusion }, row, truth, label) => confusion[(3 * truth + label) * ROWS + row];

/** `chance` is at a draw. Where an item's truth is summed out, it takes one in place of the draw's. */
const CASES = {
  'two parameters and a global, with nothing to sum out': {
    labels: 2,
    state(model) {
      const [skill, ease] = [
        model.respondent('skill', normal(0, 1)),
        model.global('ease', normal(0, 1)),
      ];
      const slope = model.item('slope', normal(1, 1));
      const chances = math.bothChances(math.sigmoid(math.add(math.multiply(slope, skill), ease)));
      model.response((label) => chances[label]);
      model.keep('skill', RESPONDENTS, [skill]);
      model.keep('slope', ITEMS, [slope]);
      model.keep('ease', GLOBAL, [ease]);
    },
    chance: ({ skill, slope, ease }, { row, column, label }) =>
      sigmoid((2 * label - 1) * (slope[column] * skill[row] + ease[0])),
  },
  'a confusion matrix for each respondent': {
    labels: 3,
    state: stateConfusions,
    isSummed: true,
    chance: (draw, { row, column, label }, truth = draw.truth[column]) =>
      confused(draw, row, truth, label),
  },
  'two discrete variables for each item, which stay as drawn': {
    labels: 3,
    state: (model) => stateConfusions(model, 2),
    chance: (draw, { row, column, label }) =>
      confused(draw, row, Math.max(draw.truth[column], draw.truth[COLUMNS + column]), label),
  },
};

function setUp({ labels, state }) {
  const random = randomStream('1', 'statements');
  const all = range(ROWS * COLUMNS);
  const data = createResponses(
    { respondents: range(ROWS), items: range(COLUMNS), labels: range(labels) },
    {
      respondent: all.map((cell) => cell % ROWS),
      item: all.map((cell) => Math.floor(cell / ROWS)),
      label: all.map(() => (labels ? Math.floor(labels * random()) : 2 * random())),
    },
  );
  const model = createModel('mine', data, 'adaptive', state);
  const block = createDrawBlock(model.shape, 1, 1, DRAWS);
  const draws = range(DRAWS).map((draw) => {
    const values = drawFromPriors(new Point(model.posterior.graph), random).values();
    for (const kind of ['reals', 'categories'])
      for (const { name, offset } of model[kind])
        values[name]?.forEach(
          (value, at) => (block[kind][runStart(block, kind, 0, offset + at) + draw] = value),
        );
    return values;
  });
  const { respondent, item, label } = listResponses(data.byItem);
  const cells = all.map((at) => ({ row: respondent[at], column: item[at], label: label[at] }));
  return { model, block, draws, cells };
}

const check = (model, block) =>
  runChecks(
    model,
    { warmup: 1000, sample: { blocks: [block], chains: 1, sweeps: DRAWS } },
    '1',
    context,
  );

describe.each(Object.entries(CASES))('%s', (_, { chance, isSummed, ...statement }) => {
  const { model, block, draws, cells } = setUp(statement);

  it("gives each response's mean probability", async () => {
    const { responsePValues } = await check(model, block);
    cells.forEach((cell, at) =>
      expect(responsePValues[at]).toBeCloseTo(mean(draws.map((draw) => chance(draw, cell))), 5),
    );
  });

  it('predicts each response from the others', async () => {
    const evidence = (draw, some) =>
      PREVALENCE.reduce(
        (sum, prior, truth) =>
          sum + some.reduce((product, cell) => product * chance(draw, cell, truth), prior),
        0,
      );
    const { fitted } = await crossValidate(model, [block], context);
    cells.forEach((cell, at) => {
      const column = cells.filter((other) => other.column === cell.column);
      const others = column.filter((other) => other !== cell);
      const terms = draws.map((draw) =>
        isSummed ? evidence(draw, column) / evidence(draw, others) : chance(draw, cell),
      );
      expect(fitted[at]).toBeCloseTo(Math.log(mean(terms)), 5);
    });
  });
});

it('predicts numbers, with a class and an answer summed out', async () => {
  const state = (model) => {
    const member = model.respondent('member', categorical([0.4, 0.6]));
    const truths = range(2).map(() => model.item('truth', categorical(PREVALENCE)));
    const noise = model.respondent('noise', logNormal(0.5, 0.2));
    model.response(normal(math.pick(member, truths), noise));
    model.score({ membership: member, classes: 2 });
  };
  const { model, block, draws, cells } = setUp({ labels: 0, state });
  const density = ({ noise }, { row, label }, truth) =>
    Math.exp(-0.5 * ((label - truth) / noise[row]) ** 2) / (noise[row] * Math.sqrt(2 * Math.PI));
  /** Of the cell's row and column, with its respondent's class and its item's answers summed out. */
  const evidence = (draw, cell, some) => {
    let sum = 0;
    for (const [member, first, second] of range(18).map((at) => [
      at & 1,
      (at >> 1) % 3,
      Math.floor(at / 6),
    ])) {
      const truthOf = ({ row, column }) => {
        const own = row === cell.row ? member : draw.member[row];
        return column === cell.column ? [first, second][own] : draw.truth[own * COLUMNS + column];
      };
      const prior = [0.4, 0.6][member] * PREVALENCE[first] * PREVALENCE[second];
      sum += some.reduce((product, each) => product * density(draw, each, truthOf(each)), prior);
    }
    return sum;
  };
  const { fitted } = await crossValidate(model, [block], context);
  for (const at of [0, 7, cells.length - 1]) {
    const cell = cells[at];
    const cross = cells.filter(({ row, column }) => row === cell.row || column === cell.column);
    const others = cross.filter((other) => other !== cell);
    const terms = draws.map((draw) => evidence(draw, cell, cross) / evidence(draw, cell, others));
    expect(fitted[at]).toBeCloseTo(Math.log(mean(terms)), 4);
  }
});
