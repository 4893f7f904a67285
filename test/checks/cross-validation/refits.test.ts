import { describe, expect, it } from 'vitest';
import { crossValidate } from '../../../src/checks/cross-validation/cross-validate.js';
import { pickDraws } from '../../../src/checks/subsample.js';
import { runFit } from '../../../src/commands/fit.js';
import { Threads } from '../../../src/platform/threads.js';
import { readResponses } from '../../../src/index.js';
import { mean } from '../../support/models.js';
import { stateAt } from '../support.js';
import { cellsOf, pointwiseTerm, without } from './support.js';

const data = await readResponses('examples/medical.csv');
const cells = cellsOf(data);
const RUN = { chains: 16, superchainSize: 1, draws: 125, thin: 4, threads: 1, checks: false };
const threads = new Threads(1);
const REPLICATES = 10;
const ERRORS = 4;

/** Items with the same responses are alike, so one refit serves all their like cells. */
const kinds = cells.map(({ respondent, item }) =>
  JSON.stringify([
    respondent,
    cells.flatMap((c) => (c.item === item ? [c.respondent, c.label] : [])),
  ]),
);

function variance(values) {
  const centre = mean(values);
  return values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1);
}

/** The log probability of a cell under a fit that never saw it, with its Monte Carlo variance. */
async function refit(cell, options) {
  const rest = without(data, cell);
  const {
    model,
    run: { sample },
  } = (await runFit(rest, options)).chains;
  const layout = { reals: model.reals, fixedBaseRate: model.specification.fixedBaseRate };
  const byChain = new Array(RUN.chains).fill(0);
  for (const pick of pickDraws(sample.blocks, Infinity)) {
    const state = stateAt(sample.blocks, layout, pick);
    byChain[pick.chain] += Math.exp(pointwiseTerm(data, rest, state, cell.item)) / RUN.draws;
  }
  const probability = mean(byChain);
  const noise = variance(byChain) / RUN.chains / probability ** 2;
  return { value: Math.log(probability), noise };
}

describe('LOO beside real refits of medical.csv', () => {
  it.each([
    { model: 'gcm3', baseRate: 'learn' },
    { model: 'gcm2d', baseRate: 0.5 },
  ])('agrees for $model, response by response and in all', async (which) => {
    const runs = [];
    for (let seed = 1; seed <= REPLICATES; seed++) {
      const { model, run } = (await runFit(data, { ...RUN, ...which, seed })).chains;
      runs.push((await crossValidate(model, run.sample.blocks, { threads })).loo);
    }
    // The tolerance is the Monte Carlo error of one run and of the refits.
    const expectAgreement = (estimates, { value, noise }, what) =>
      expect(Math.abs(mean(estimates) - value), what).toBeLessThan(
        ERRORS * Math.sqrt(variance(estimates) + noise),
      );

    const total = { value: 0, noise: 0 };
    for (const kind of new Set(kinds)) {
      const index = kinds.indexOf(kind);
      const exact = await refit(cells[index], { ...RUN, ...which, seed: kind });
      const estimates = runs.map((loo) => loo[index]);
      expectAgreement(estimates, exact, kind);
      const copies = kinds.filter((other) => other === kind).length;
      total.value += copies * exact.value;
      total.noise += copies ** 2 * exact.noise;
    }
    const totals = runs.map((loo) => loo.reduce((sum, term) => sum + term));
    expectAgreement(totals, total, 'the total');
  });
});
