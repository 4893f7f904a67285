import { beforeAll, describe, expect, test } from 'vitest';
import { createDrawKeys } from '../../../src/checks/predictive/draw-keys.js';
import { runChecks } from '../../../src/checks/predictive/run-checks.js';
import { pickDraws, readDraw } from '../../../src/checks/subsample.js';
import { runFit } from '../../../src/commands/fit.js';
import { Threads } from '../../../src/platform/threads.js';
import { simulate } from '../../../src/index.js';
import { stateOfDraw } from '../../../bench/oracle/extended-state.js';
import { mean, simulatedModel, specificationOf } from '../../support/models.js';
import { arbitraryBlock, modelOf, stateAt, withCells } from '../support.js';
import * as plain from './reference.js';

const SEED = 'checks';
/** The last batch of lanes is not full. */
const DRAWS = 28;

/** Respondent 1 copies respondent 0, and with `repeats` some cells are answered twice. */
function withFaults(data, repeats) {
  const others = plain.cellsOf(data, 'byItem').filter(({ respondent }) => respondent !== 1);
  const copied = others.filter(({ respondent }) => respondent === 0);
  const again = others.filter((_, index) => repeats && index % 9 === 0);
  const cells = [
    ...others,
    ...copied.map((cell) => ({ ...cell, respondent: 1 })),
    ...again.map((cell, index) => ({ ...cell, label: index % 2 ? cell.label : 0 })),
  ];
  return withCells(data, cells);
}

async function fitted(name, density, repeats) {
  const { data } = simulatedModel(specificationOf(name, { fixedBaseRate: 0.5 }), 11, 70, density);
  const options = { model: name, seed: 1, chains: 4, warmup: 60, draws: DRAWS / 4, threads: 1 };
  const { chains } = await runFit(withFaults(data, repeats), {
    ...options,
    checks: false,
    calibrate: 'off',
  });
  const { model, run } = chains;
  const layout = { reals: model.reals, fixedBaseRate: null };
  return { model, run, stateOf: (pick) => stateAt(run.sample.blocks, layout, pick) };
}

async function arbitrary(made, options) {
  const { responses } = await simulate({ respondents: 11, items: 24, seed: 1, ...made });
  const model = await modelOf(withFaults(responses, true), options);
  const blocks = [arbitraryBlock(model, DRAWS)];
  return {
    model,
    run: { warmup: 1000, sample: { blocks, chains: 1, sweeps: DRAWS } },
    stateOf: (pick) =>
      stateOfDraw(model, readDraw(blocks, 'reals', pick), readDraw(blocks, 'categories', pick)),
  };
}

const choices = Array.from({ length: 24 }, (_, item) => [[0, 1], null, [0, 2, 3]][item % 3]);
// All but one are of the first group, so that its items have enough responses to be tested.
const culture = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2];

describe.each([
  ['gcm3', () => fitted('gcm3', 1, false)],
  ['gcm2g with repeats', () => fitted('gcm2g', 0.8, true)],
  // Many responses have the same probability here, so replicates often tie with the data.
  ['gcm1', () => fitted('gcm1', 0.6, false)],
  [
    'groups and "don\'t know"',
    () => arbitrary({ group: 'g', dontKnow: '?', parameters: { culture } }, {}),
  ],
  [
    'cultures, choices and "don\'t know"',
    () =>
      arbitrary(
        { labels: 4, dontKnow: '?', parameters: { choices } },
        { cultures: 2, hierarchical: true },
      ),
  ],
])('%s, against the definitions', (_, prepare) => {
  let data, cells, found, states, replicates;

  beforeAll(async () => {
    const { model, run, stateOf } = await prepare();
    data = model.data;
    cells = plain.cellsOf(data, 'byItem');
    found = await runChecks(model, run, SEED, { threads: new Threads(1) });
    states = pickDraws(run.sample.blocks, DRAWS).map((pick) => plain.viewOf(model, stateOf(pick)));
    const keys = createDrawKeys(SEED, 'replicates', DRAWS);
    replicates = states.map((state, draw) => plain.replicateOf(state, cells, keys, draw));
  });

  const shareAtLeast = (statistic, keep) =>
    mean(
      states.map(
        (state, draw) =>
          statistic(
            state,
            replicates[draw].filter((cell) => keep(cell, state)),
          ) >=
          statistic(
            state,
            cells.filter((cell) => keep(cell, state)),
          ) -
            1e-9,
      ),
    );
  const byRespondent = (figure) =>
    data.respondents.map((_, index) => figure(({ respondent }) => respondent === index));
  const byItem = (figure) =>
    [...Array(found.classes).keys()].flatMap((own) =>
      data.items.map((_, index) =>
        figure((cell, state) => cell.item === index && state.cultureOf(cell) === own),
      ),
    );
  const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

  test('p-values of responses (eq. 20)', () => {
    const expected = cells.map((cell) => mean(states.map((state) => state.chance(cell))));
    expect([...found.responsePValues]).toEqual(near(expected, 6));
  });

  test('p-values of the deviance (eq. 22)', () => {
    const pValue = (keep) => shareAtLeast(plain.deviance, keep);
    expect(found.pValue).toBe(pValue(() => true));
    expect([...found.respondentPValues]).toEqual(byRespondent(pValue));
    expect([...found.itemPValues]).toEqual(byItem(pValue));
  });

  test('discrimination, knowing little, and misfit by thirds', () => {
    const negated = (state, row) => -plain.discrimination(state, row);
    const meanOf = (statistic) => (keep) =>
      mean(
        states.map((state) =>
          statistic(
            state,
            cells.filter((cell) => keep(cell, state)),
          ),
        ),
      );
    expect([...found.discriminationPValues]).toEqual(
      byRespondent((keep) => shareAtLeast(negated, keep)),
    );
    expect([...found.ignorance]).toEqual(
      byRespondent(meanOf((state, row) => plain.knowledge(state, row) < 0.25)),
    );
    expect([...found.itemMisfits]).toEqual(near(byItem(meanOf(plain.thirdsMisfit)), 3));
  });

  function expectComparison(compared, observed, replicated, isExtreme) {
    const sorted = replicated.toSorted((a, b) => a - b);
    expect(compared).toEqual({
      observed: expect.closeTo(observed, 7),
      lower: expect.closeTo(sorted[1], 7),
      median: expect.closeTo(sorted[14], 7),
      upper: expect.closeTo(sorted[26], 7),
      pValue: mean(replicated.map(isExtreme)),
    });
  }

  test('the variance of item variances', () => {
    const [observed, ...replicated] = [cells, ...replicates].map((each) =>
      plain.varianceOfVariances(each, data.items.length),
    );
    expectComparison(
      found.itemVariance,
      observed,
      replicated,
      (value) => value >= observed - 1e-12,
    );
  });

  test('eigenvalues and their ratio', () => {
    const spectra = [cells, ...replicates].map((each) =>
      plain.correlationEigenvalues(each, found.panel.respondents),
    );
    const [observed, ...replicated] = spectra.map((values) => values[0] / values[found.classes]);
    expect(found.panel.respondents).toHaveLength(11);
    expect(found.eigenvalues.leading).toEqual(near(spectra[0].slice(0, 10), 7));
    expectComparison(found.eigenvalues.ratio, observed, replicated, (value) => value <= observed);
  });

  test("Yen's Q (eq. 23)", () => {
    const keys = createDrawKeys(SEED, 'replicates of pairs', DRAWS);
    const rows = plain.cellsOf(data, 'byRespondent').map((cell, index) => ({ ...cell, index }));
    const correlationsOf = ({ first, second }) => {
      const shared = plain.sharedCells(rows, first, second);
      return states.map((state, draw) => {
        const right = (cell) => plain.chanceRight(state, cell);
        return [
          (cell) => cell.label === state.keyOf(cell),
          (cell) => plain.uniformAt(keys, draw, cell.index) >= 1 - right(cell),
        ].map((isRight) => plain.correlation(shared, (cell) => isRight(cell) - right(cell)));
      });
    };
    const isExtreme = ([observed, replicated]) => Math.abs(replicated) >= Math.abs(observed) - 1e-9;

    const { tested, pValues, notable } = found.pairs;
    expect(tested).toHaveLength(55);
    expect(pValues).toEqual(tested.map((pair) => mean(correlationsOf(pair).map(isExtreme))));
    expect(notable.length).toBeGreaterThan(0);
    for (const pair of notable) {
      const draws = correlationsOf(pair);
      const [observed, replicated] = [0, 1].map((side) => draws.map((draw) => draw[side]));
      expectComparison(pair.q, mean(observed), replicated, (_, draw) => isExtreme(draws[draw]));
    }
  });

  test('shared items, matches and the evidence of copying', () => {
    const fitted = cells.map((cell, index) => ({ ...cell, fitted: found.responsePValues[index] }));
    for (const pair of found.search.closest) {
      const shared = plain.sharedCells(fitted, pair.first, pair.second);
      const isMatch = ([left, right]) => left.label === right.label;
      const logFactor = (rate, copier) =>
        shared.reduce(
          (sum, two) => sum + Math.log((rate * isMatch(two)) / two[copier].fitted + 1 - rate),
          0,
        );
      const either = (rate) => mean([logFactor(rate, 0), logFactor(rate, 1)]);
      expect(pair).toMatchObject({
        shared: shared.length,
        matches: shared.filter(isMatch).length,
        evidence: expect.closeTo(Math.max(either(0.98), either(0.5) + Math.log(0.02)), 4),
      });
    }
  });
});
