import { describe, expect, it } from 'vitest';
import { crossValidate } from '../../../src/checks/cross-validation/cross-validate.js';
import { pickDraws, readDraw } from '../../../src/checks/subsample.js';
import { runFit } from '../../../src/commands/fit.js';
import { NO_CONSTRAINTS } from '../../../src/models/gcm/constraints.js';
import { variableNamed } from '../../../src/models/model.js';
import { Threads } from '../../../src/platform/threads.js';
import { simulate } from '../../../src/index.js';
import { stateOfDraw } from '../../../bench/oracle/extended-state.js';
import { keyPrior, responseProbability } from '../../../bench/oracle/extended-likelihood.js';
import { mean } from '../../support/models.js';
import { arbitraryBlock, modelOf, withCells } from '../support.js';
import { cellsOf } from './support.js';

const threads = new Threads(1);
const range = (length) => [...Array(length).keys()];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const product = (values) => values.reduce((total, value) => total * value, 1);

/** P(cell | the other cells, the draw), with the item's keys and the respondent's culture summed out. */
function pointwise(model, blocks, pick, cells, cell, sumsCulture) {
  const { data, specification } = model;
  const reals = readDraw(blocks, 'reals', pick);
  const state = stateOfDraw(model, reals, readDraw(blocks, 'categories', pick));
  const cultures = range(specification.cultures);
  const chance = ({ respondent, item, label }, culture, key) =>
    responseProbability(data, state, { respondent, item, culture, key }, label);
  const known = specification.constraints?.known[cell.item];
  const priorOf = (key) =>
    known === undefined ? keyPrior(data, state, cell.item, key) : +(key === known);
  const densityOf = (culture) => {
    if (!specification.hierarchical) return 1;
    const at = (name, index = 0) => reals[variableNamed(model.reals, name).offset + index];
    const distance = state.ability[cell.respondent] - at('abilityLocation', culture);
    return Math.exp(-((distance / at('abilityScale')) ** 2) / 2);
  };

  const joint = (some, own) => {
    const cultureOf = ({ respondent }) =>
      respondent === cell.respondent ? own : state.culture[respondent];
    const row = some.filter(
      ({ respondent, item }) => respondent === cell.respondent && item !== cell.item,
    );
    const columns = cultures.map((culture) => {
      const column = some.filter((each) => each.item === cell.item && cultureOf(each) === culture);
      return sum(
        data.labels.map(
          (_, key) => priorOf(key) * product(column.map((each) => chance(each, culture, key))),
        ),
      );
    });
    const keyOf = ({ item }) => state.key[own * data.items.length + item];
    const prior = sumsCulture ? state.share[own] * densityOf(own) : 1;
    return prior * product(row.map((each) => chance(each, own, keyOf(each)))) * product(columns);
  };
  const homes = sumsCulture ? cultures : [state.culture[cell.respondent]];
  const [whole, rest] = [cells, cells.filter((each) => each !== cell)].map((some) =>
    sum(homes.map((own) => joint(some, own))),
  );
  return whole / rest;
}

describe('cross-validation of the extended model', () => {
  const choices = [[0, 1], null, [1, 2, 3], [0, 3]];
  it.each([
    [{ cultures: 2 }, { cultures: 2, baseRate: 0.3 }],
    [{ labels: 3 }, { model: 'gcm1' }],
    [{ dontKnow: '?' }, {}],
    [{ labels: 2, group: 'group', cultures: 3 }, { model: 'gcm2d' }],
    [
      { labels: 4, dontKnow: '?', parameters: { choices } },
      { cultures: 3, hierarchical: true },
    ],
  ])('has the float64 pointwise term for %j, fitted with %j', async (made, options) => {
    const { responses } = await simulate({
      respondents: 14,
      items: 4,
      density: 0.9,
      seed: 1,
      ...made,
    });
    const first = cellsOf(responses)[0];
    const data = withCells(responses, [...cellsOf(responses), { ...first, label: 1 }]);
    const model = await modelOf(data, options, { ...NO_CONSTRAINTS, known: { 1: 1 } });
    const blocks = [arbitraryBlock(model, 6)];
    const { fitted } = await crossValidate(model, blocks, { threads });

    const cells = cellsOf(data);
    const expected = cells.map((cell) => {
      const isRepeat = cell.respondent === first.respondent && cell.item === first.item;
      const sumsCulture = options.cultures > 1 && !isRepeat;
      const terms = pickDraws(blocks, 6).map((pick) =>
        pointwise(model, blocks, pick, cells, cell, sumsCulture),
      );
      return expect.closeTo(Math.log(mean(terms)), 5);
    });
    expect([...fitted]).toEqual(expected);
  });

  it('does not depend on the threads', async () => {
    const { responses } = await simulate({ respondents: 600, items: 1, cultures: 2, seed: 1 });
    const model = await modelOf(responses, { cultures: 2 });
    const blocks = [arbitraryBlock(model, 30)];
    const two = new Threads(2);
    const shared = await crossValidate(model, blocks, { threads: two }).finally(() => two.close());
    expect(shared).toEqual(await crossValidate(model, blocks, { threads }));
  });

  it('agrees with a refit, for a response that alone tells its culture', async () => {
    // The last respondent has answered only an item on which the cultures agree, and one on which they don't.
    const rows = [...Array(4).fill([1, 1, 1, 1, 0, 1, 0]), ...Array(3).fill([1, 0, 0, 0, 1, 0, 1])];
    const matrix = (last) => [...rows, [1, last, null, null, null, null, null]];
    const options = {
      cultures: 2,
      model: 'gcm1',
      abilityPrior: [8, 2],
      baseRate: 0.5,
      checks: false,
    };
    const run = {
      ...options,
      chains: 16,
      superchainSize: 1,
      warmup: 60,
      draws: 62,
      threads: 1,
      seed: 1,
    };
    const isLeftOut = ({ respondent, item }) => respondent === rows.length && item === 1;

    const whole = (await runFit(matrix(0), run)).chains;
    const validation = await crossValidate(whole.model, whole.run.sample.blocks, { threads });
    const loo = Math.exp(validation.loo[cellsOf(whole.model.data).findIndex(isLeftOut)]);

    const {
      model,
      run: { sample },
    } = (await runFit(matrix(null), run)).chains;
    const byChain = new Array(run.chains).fill(0);
    for (const pick of pickDraws(sample.blocks, Infinity)) {
      const [reals, categories] = ['reals', 'categories'].map((kind) =>
        readDraw(sample.blocks, kind, pick),
      );
      const state = stateOfDraw(model, reals, categories);
      const culture = state.culture[rows.length];
      const cell = { respondent: rows.length, item: 1, culture, key: state.key[7 * culture + 1] };
      byChain[pick.chain] += responseProbability(model.data, state, cell, 0) / run.draws;
    }
    const refit = mean(byChain);
    const error = Math.sqrt(
      sum(byChain.map((each) => (each - refit) ** 2)) / (run.chains * (run.chains - 1)),
    );
    // LOO sums out what the refit samples, so its error is the smaller. Given the culture, this would be near 0.8.
    expect(Math.abs(loo - refit)).toBeLessThan(4 * Math.SQRT2 * error);
    expect(error).toBeLessThan(0.02);
  });
});
