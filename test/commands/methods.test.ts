/** The way from `method` to the result, with a made-up estimator in the place of each real one. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { summarizeComparison } from '../../src/report/terminal/comparison.js';
import { summarizeFit } from '../../src/report/terminal/fit.js';
import { gcmSummary } from '../../src/report/terminal/gcm.js';
import { renderPage } from '../../src/report/terminal/page.js';
import { readEstimate } from '../../src/store/saved-run.js';
// The sources, since only what Vitest loads can be mocked.
import { runFit } from '../../src/commands/fit.ts';
import { compare, exportDraws, fit, merge, resume } from '../../src/index.ts';

const fake = vi.hoisted(() => ({ changes: {}, setup: {} }));

vi.mock('../../src/estimators/registry.ts', async (original) => ({
  ...(await original<object>()),
  loadEstimator: async () => async (model, setup) => {
    fake.setup = setup;
    setup.onProgress?.(0.5);
    const point = (values) => ({
      estimate: Float64Array.from(values),
      ...{ sd: null, lower: null, median: null, upper: null, mcse: null },
    });
    return {
      engine: { name: 'made-up', device: 'paper' },
      reals: Object.fromEntries(
        model.reals
          .filter(({ name, size }) => size > 0 && !['deviance', 'logPosterior'].includes(name))
          .map(({ name, size }) => [
            name,
            point(Array(size).fill({ ability: 0.75, baseRate: 0.4 }[name] ?? 0.5)),
          ]),
      ),
      probabilities: Float64Array.from(model.data.items, (_, item) => (item % 2 ? 0.1 : 0.8)),
      meanDeviance: null,
      search: SEARCH,
      filter: null,
      warnings: [],
      ...(typeof fake.changes === 'function' ? fake.changes(model.name) : fake.changes),
    };
  },
}));

const SEARCH = {
  converged: true,
  starts: 4,
  iterations: 7,
  objectiveName: 'log posterior',
  objective: -3,
  optima: [
    { starts: 3, objective: -3, keyDifferences: 0 },
    { starts: 1, objective: -5, keyDifferences: 2 },
  ],
};
const MATRIX = [
  [1, 0],
  [1, 1],
];
const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));

function estimate(options = {}, changes = {}, matrix = MATRIX) {
  fake.changes = changes;
  return fit(matrix, { method: 'em', model: 'gcm1', ...options });
}

async function page(options = {}, changes = {}) {
  fake.changes = changes;
  const whole = await runFit(MATRIX, { method: 'em', model: 'gcm1', ...options });
  return renderPage(summarizeFit(whole, gcmSummary), { width: 1000, bold: false });
}

describe('a method other than MCMC', () => {
  it('gets its options, and gives a scored result of the same shape', async () => {
    const progress = [];
    const onProgress = ({ phase, fraction }) => progress.push(`${phase} ${fraction}`);
    const result = await estimate({ starts: 4, seed: 9, truth: { 1: '1', 2: '1' }, onProgress });
    expect(fake.setup).toMatchObject({ starts: 4, seed: '9', engine: 'auto', deadline: Infinity });
    expect(progress).toEqual(['reading 0', 'estimating 0', 'estimating 0.5']);
    expect(result).toMatchObject({ method: 'em', convergence: null, search: SEARCH, warnings: [] });
    expect(result.items.map(({ answer }) => answer)).toEqual(['1', '0']);
    expect(result.respondents[0].ability).toMatchObject({ mean: 0.75, sd: null, upper: null });
    expect(result.score?.accuracy).toBe(0.5);
    // Three responses agree with the key, at 0.75 + 0.25 / 2 each.
    expect(result.fit.devianceAtEstimate).toBeCloseTo(-2 * Math.log(0.875 ** 3 * 0.125), 10);
    expect(result.fit.dic).toBeNull();
    expect(await page()).toContain('2 different optima');
    expect(await page()).not.toMatch(/95% interval|DIC/);
  });

  it.each([
    [{ chains: 8 }, '`chains` is for `method` mcmc, not em'],
    [{ shard: '1/2' }, '`shard` is for `method` mcmc'],
    [{ particles: 8 }, '`particles` is for `method` smc, not em'],
    [{ method: 'smc', starts: 8 }, /`starts` is for `method` em, .* or anneal, not smc/],
    [{ method: undefined, starts: 8 }, 'not mcmc'],
  ])('refuses %j by name', async (options, message) => {
    await expect(estimate(options)).rejects.toThrow(message);
  });

  it('warns of a constant key', async () => {
    const matrix = [0, 1, 2].map(() => Array.from({ length: 20 }, (_, item) => item % 2));
    const changes = { probabilities: new Float64Array(20).fill(0.99) };
    const { warnings } = await estimate({}, changes, matrix);
    expect(warnings.map(({ code }) => code)).toEqual(['constant-key']);
  });

  it("warns that a prior's tails are cut only if the method cuts them", async () => {
    const warned = [];
    for (const method of ['em', 'jml', 'mcem', 'variational', 'anneal', 'smc']) {
      const { warnings } = await estimate({ method, abilityPrior: [0.1, 0.1] });
      if (warnings.some(({ code }) => code === 'prior-beyond-bound')) warned.push(method);
    }
    expect(warned).toEqual(['smc']);
  });

  it("does not pass mcem's chains off as separate searches", async () => {
    const text = await page({ method: 'mcem' });
    expect(text).toContain('Its 4 chains shared one estimate');
    expect(text).not.toMatch(/optim(a|um)/);
  });

  it.each([
    [[1, 2], 0, 'Yes. Every answer'],
    [[0, 1], 0, 'Respondent 2 settled 1 more, so asking others is likely to help'],
    [[1, 1], 0, 'Respondent 2 settled no more'],
    [[0, 0, 0, 0, 1], 2, 'Respondents 4 to 5 settled 1 more'],
    // What changes as the base rate is let go is not put down to a respondent.
    [[0, 0, 0, 1, 1], 3, 'Respondent 5 settled no more'],
    [[0, 0, 0, 0, 1], 4, 'Respondents 3 to 4 settled no more'],
    [[0, 0, 1], 2, 'too few respondents to show'],
  ])('says whether enough were asked: %j settled, %i held', async (settled, held, verdict) => {
    const steps = settled.map((settledItems, step) => ({
      settledItems,
      certainty: 0.9,
      baseRateHeld: step < held,
    }));
    const filter = { particles: 64, logEvidence: -4.5, logEvidenceError: 0.02, steps };
    const result = await estimate({ method: 'smc' }, { search: null, filter });
    expect(result.fit.logEvidence).toBe(-4.5);
    const text = await page({ method: 'smc' }, { search: null, filter });
    expect(text).toContain('-4.50 (Monte Carlo standard error 0.02)');
    expect(text).toContain(verdict);
  });

  it('saves a run that can be read back, but not resumed, merged or exported', async () => {
    const out = join(folder, 'run');
    await fit(MATRIX, { out, chains: 4, warmup: 5, draws: 5, threads: 1, checks: false });
    expect(await readEstimate(out)).toBeNull();
    await expect(estimate({ out })).rejects.toThrow('holds a run already');

    const result = await estimate({ out, force: true });
    const files = [
      'items.csv',
      'report.html',
      'respondents.csv',
      'run.json',
      'state',
      'summary.json',
    ];
    expect(readdirSync(out).sort()).toEqual(files);
    expect(JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8')).search).toEqual(SEARCH);
    expect(await readEstimate(out)).toMatchObject({ result, data: { count: 4 } });
    for (const use of [
      () => resume(out),
      () => merge([out], { out: join(folder, 'merged') }),
      () => exportDraws(out, { out: join(folder, 'draws.csv') }),
    ])
      await expect(use()).rejects.toThrow('`method` em, which keeps no chains');
  });
});

describe('compare by evidence', () => {
  const filtered =
    (evidence, warnings = []) =>
    (model) => ({
      search: null,
      filter: { particles: 64, logEvidence: evidence[model], logEvidenceError: 0.1, steps: [] },
      warnings: model === 'gcm1' ? warnings : [],
    });
  const weigh = (evidence, warnings?) => {
    fake.changes = filtered(evidence, warnings);
    return compare(MATRIX, { method: 'smc', models: Object.keys(evidence), truth: { 1: '1' } });
  };

  it('gives Bayes factors, even beyond the largest number', async () => {
    const result = await weigh({
      gcm1: -10 - Math.log(4),
      gcm2d: -10,
      gcm3: -10 - 1000 * Math.LN10,
    });
    expect(result.choice).toMatchObject({ model: 'gcm2d', ties: [], reliable: true });
    expect(result.models).toMatchObject([
      { bayesFactor: 1, probability: expect.closeTo(0.8, 12), score: { correct: 1 } },
      { bayesFactor: expect.closeTo(4, 12), logBayesFactorError: Math.hypot(0.1, 0.1) },
      { model: 'gcm3', bayesFactor: null, probability: 0 },
    ]);
    expect(renderPage(summarizeComparison(result), { width: 80, bold: false })).toContain(
      '1.0e1000',
    );
  });

  it('owns up to a small lead, and to rough evidence', async () => {
    const rough = [{ code: 'evidence-unreliable', message: 'Rough.' }];
    const { choice, warnings } = await weigh({ gcm1: -10.5, gcm2d: -10 }, rough);
    expect(choice).toMatchObject({ ties: ['gcm1'], reliable: false });
    expect(warnings[0].message).toBe('gcm1: Rough.');
  });

  it('takes saved runs of the filter, and of no method without evidence', async () => {
    const [first, second, climbed, sampled] = ['a', 'b', 'c', 'd'].map((name) =>
      join(folder, name),
    );
    const changes = filtered({ gcm1: -12, gcm2d: -10 });
    await estimate({ method: 'smc', out: first }, changes);
    await estimate({ method: 'smc', out: second, model: 'gcm2d' }, changes);
    await estimate({ out: climbed });
    await fit(MATRIX, { out: sampled, chains: 4, warmup: 5, draws: 5, threads: 1, checks: false });
    expect((await compare([first, second])).models[1].logBayesFactor).toBe(2);
    await expect(compare([first, climbed])).rejects.toThrow('`method` em, which gives no figure');
    await expect(compare([first, sampled])).rejects.toThrow('by `method` mcmc, not smc');
    await expect(compare(MATRIX, { method: 'em' })).rejects.toThrow('gives no figure');
  });
});
