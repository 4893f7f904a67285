import { beforeAll, describe, expect, test } from 'vitest';
import { fitThen } from '../../../src/analysis/fit.js';
import { runChecks } from '../../../src/checks/predictive/run-checks.js';
import { createDrawKeys, uniformAt } from '../../../src/checks/predictive/uniform.js';
import { pickDraws, stateAt } from '../../../src/checks/subsample.js';
import { createResponses } from '../../../src/data/responses.js';
import { Threads } from '../../../src/platform/threads.js';
import { mean, simulatedModel, specificationOf } from '../../support/models.js';
import * as plain from './reference.js';

const SEED = 'checks';
const DRAWS = 24;

/** Respondent 1 copies respondent 0, and with `repeats` some cells are answered twice. */
function dataOf(name, density, repeats) {
  const { data } = simulatedModel(specificationOf(name, { fixedBaseRate: 0.5 }), 11, 70, density);
  const others = plain.cellsOf(data, 'byItem').filter(({ respondent }) => respondent !== 1);
  const copied = others.filter(({ respondent }) => respondent === 0);
  const again = others.filter((_, index) => repeats && index % 9 === 0);
  const cells = [
    ...others,
    ...copied.map((cell) => ({ ...cell, respondent: 1 })),
    ...again.map((cell, index) => ({ ...cell, label: index % 2 })),
  ];
  const column = (field) => cells.map((cell) => cell[field]);
  return createResponses(data, {
    respondent: column('respondent'),
    item: column('item'),
    label: column('label'),
  });
}

describe.each([
  { model: 'gcm3', density: 1, repeats: false },
  { model: 'gcm2g', density: 0.8, repeats: true },
  // Many responses have the same probability here, so replicates often tie with the data.
  { model: 'gcm1', density: 0.6, repeats: false },
])('$model at density $density, against the definitions', ({ model: name, density, repeats }) => {
  const data = dataOf(name, density, repeats);
  const cells = plain.cellsOf(data, 'byItem');
  let found, states, replicates;

  beforeAll(async () => {
    const options = { model: name, seed: 1, chains: 4, warmup: 60, draws: DRAWS / 4, threads: 1 };
    await fitThen(data, { ...options, checks: false }, async ({ model, run }) => {
      found = await runChecks(model, run, SEED, { threads: new Threads(1) });
      const { blocks } = run.sample;
      const layout = { reals: model.reals, fixedBaseRate: null };
      states = pickDraws(blocks, DRAWS).map((pick) => stateAt(blocks, layout, pick));
    });
    const keys = createDrawKeys(SEED, 'replicates', DRAWS);
    replicates = states.map((state, draw) => plain.replicateOf(state, cells, keys, draw));
  });

  const shareAtLeast = (statistic, keep) =>
    mean(
      states.map(
        (state, draw) =>
          statistic(state, replicates[draw].filter(keep)) >=
          statistic(state, cells.filter(keep)) - 1e-9,
      ),
    );
  const byRespondent = (figure) =>
    data.respondents.map((_, index) => figure(({ respondent }) => respondent === index));
  const byItem = (figure) => data.items.map((_, index) => figure(({ item }) => item === index));
  const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

  test('p-values of responses (eq. 20)', () => {
    const expected = cells.map((cell) => mean(states.map((state) => plain.chance(state, cell))));
    expect([...found.responsePValues]).toEqual(near(expected, 6));
  });

  test('p-values of the deviance (eq. 22)', () => {
    const pValue = (keep) => shareAtLeast(plain.deviance, keep);
    expect(found.pValue).toBe(pValue(() => true));
    expect([...found.respondentPValues]).toEqual(byRespondent(pValue));
    expect([...found.itemPValues]).toEqual(byItem(pValue));
  });

  test('hit rate minus false-alarm rate, knowing little, and misfit by thirds', () => {
    const negated = (state, row) => -plain.discrimination(state, row);
    const meanOf = (statistic) => (keep) =>
      mean(states.map((state) => statistic(state, cells.filter(keep))));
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
      median: expect.closeTo(sorted[12], 7),
      upper: expect.closeTo(sorted[22], 7),
      pValue: mean(replicated.map(isExtreme)),
    });
  }

  test('the variance of item variances', () => {
    const [observed, ...replicated] = [cells, ...replicates].map((each) =>
      plain.varianceOfVariances(each, data.items.length),
    );
    expectComparison(found.itemVariance, observed, replicated, (value) => value >= observed);
  });

  test('eigenvalues and their ratio', () => {
    const spectra = [cells, ...replicates].map((each) =>
      plain.correlationEigenvalues(each, found.panel.respondents),
    );
    const [observed, ...replicated] = spectra.map(([first, second]) => first / second);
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
        const right = (cell) => plain.chance(state, { ...cell, label: state.key[cell.item] });
        return [
          (cell) => cell.label === state.key[cell.item],
          (cell) => uniformAt(keys, draw, cell.index) >= 1 - right(cell),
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
