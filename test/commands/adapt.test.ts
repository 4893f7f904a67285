import { describe, expect, test } from 'vitest';
import { adapt, fit, startTest } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { range } from '../support/chains.js';
import { condorcet, flowed, scratchFolder } from '../support/command.js';

const at = scratchFolder();
const random = randomStream('adapt', 'bank');
const BANK = range(200).map(() => [Math.exp(0.2 + 0.3 * drawNormal(random)), drawNormal(random)]);
const respond = (ability, [slope, difficulty]) =>
  Number(random() < sigmoid(slope * (ability - difficulty)));
const rowsOf = (respondents, items) =>
  range(respondents).map(() => {
    const ability = drawNormal(random);
    return BANK.slice(0, items).map((item) => respond(ability, item));
  });
const EM = { model: '2pl', method: 'em', seed: 1, threads: 1 };
const calibrated = await fit(rowsOf(1000, 200), { ...EM, out: at('bank') });

describe('an adaptive test', () => {
  test('follows the posterior by quadrature, also far into the tail', async () => {
    const run = await startTest(at('bank'), { standardError: 0.01, mostItems: 25 });
    const grid = range(1201).map((node) => node / 100 - 6);
    let weights = grid.map((ability) => Math.exp(-(ability ** 2) / 2));
    for (let item = run.next(); item !== null; item = run.next()) {
      const response = respond(2.5, BANK[item.id - 1]);
      const { ability } = run.answer(item.id, response);
      const { discrimination, intercept } = calibrated.items[item.id - 1];
      const chance = (value) => sigmoid(discrimination.mean * value + intercept.mean);
      weights = weights.map((own, node) => own * Math.abs(1 - response - chance(grid[node])));
      const moment = (power) =>
        weights.reduce((sum, own, node) => sum + own * grid[node] ** power, 0);
      const mean = moment(1) / moment(0);
      const sd = Math.sqrt(moment(2) / moment(0) - mean ** 2);
      // At least 200 particles count, and the quadrature takes the items as exact.
      expect(Math.abs(ability.mean - mean)).toBeLessThan((4 * sd) / Math.sqrt(200));
      expect(Math.abs(ability.sd / sd - 1)).toBeLessThan(4 / Math.sqrt(2 * 200));
    }
    expect(run.state()).toMatchObject({ stoppedBy: 'most-items', responses: { length: 25 } });
  });

  test('covers true abilities, with under half the items of a random order', async () => {
    const run = await startTest(at('bank'));
    const covered = range(100).filter(() => {
      const truth = drawNormal(random);
      run.restart();
      for (let item = run.next(); item !== null; item = run.next())
        run.answer(item.id, respond(truth, BANK[item.id - 1]));
      const { lower, upper } = run.state().ability;
      return lower < truth && truth < upper;
    });
    expect(covered.length / 100).toBeGreaterThan(0.95 - 3 * Math.sqrt((0.95 * 0.05) / 100));
    const { simulation } = await adapt(at('bank'), { simulate: 20, seed: 1 });
    expect(simulation.adaptive.meanItems).toBeLessThan(simulation.random.meanItems / 2);
  });

  test('is less sure on items that few have taken', async () => {
    const rows = rowsOf(30, 12);
    const chains = { chains: 16, warmup: 300, draws: 32, checks: false, engine: 'simd' };
    const few = await fit(rows, { ...EM, method: 'mcmc', ...chains, out: at('few') });
    const run = await startTest(at('few'));
    const pattern = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1];
    pattern.forEach((response, item) => run.answer(few.items[item].id, response));
    const grid = range(1201).map((node) => node / 100 - 6);
    const weights = grid.map((value) =>
      few.items.reduce(
        (weight, { discrimination, intercept }, item) =>
          weight *
          Math.abs(1 - pattern[item] - sigmoid(discrimination.mean * value + intercept.mean)),
        Math.exp(-(value ** 2) / 2),
      ),
    );
    const moment = (power) =>
      weights.reduce((sum, own, node) => sum + own * grid[node] ** power, 0);
    const asIfExact = Math.sqrt(moment(2) / moment(0) - (moment(1) / moment(0)) ** 2);
    expect(run.state().ability.sd).toBeGreaterThan(asIfExact);
  });

  test('refuses a bad answer, and stays as it was', async () => {
    const run = await startTest(at('bank'));
    const { id } = run.next();
    expect(() => run.answer(id, 'perhaps')).toThrow(/takes "0".*"1", not "perhaps"/);
    expect(() => run.answer('none', 1)).toThrow(/no item "none"/);
    expect(run.answer(id, 'yes').responses).toMatchObject([{ item: id, response: '1' }]);
    expect(() => run.answer(id, 1)).toThrow(/asked already/);
  });

  test('runs in a terminal, past a slip and a skip', async () => {
    const { stdout, stderr } = await condorcet(['adapt', at('bank'), '--json'], {
      input: '1\nx\n\n0\n',
    });
    const { responses, stoppedBy } = JSON.parse(stdout).test;
    expect([responses.map(({ response }) => response), stoppedBy]).toEqual([['1', '0'], null]);
    expect(flowed(stderr)).toMatch(/not "x"/);
  });

  test('needs a run that measures an ability', async () => {
    await fit('examples/medical.csv', { method: 'em', threads: 1, out: at('key') });
    await expect(startTest(at('key'))).rejects.toThrow(/gcm3 has none/);
    await expect(startTest(at('bank'), { group: 'a' })).rejects.toThrow(/has no groups/);
  });
});
