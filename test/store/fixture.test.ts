/**
 * The runs in test/fixtures/runs are never made again: every release must open them as they are.
 * An archive holds the runs that a release saved, each with what it printed. A folder holds one
 * more, of settings that those lack.
 */
import { parse } from 'csv-parse/sync';
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare, exportDraws, fit, report, resume } from '../../src/index.js';
import { scratchFolder } from '../support/command.js';
import { filesIn, MEDICAL, QUIZ, SMALL } from './support.js';

const at = scratchFolder();
const read = (path) => readFileSync(path, 'utf8');
const json = (path) => JSON.parse(read(path));

cpSync('test/fixtures/runs', at('kept'), { recursive: true });
for (const archive of ['format-1', 'chains-2', 'format-2-own', 'format-3', 'chains-3'])
  execFileSync('tar', ['-xzf', `${archive}.tar.gz`], { cwd: at('kept') });

let copies = 0;
function copyOf(name) {
  const path = at(String(++copies));
  cpSync(at('kept', name), path, { recursive: true });
  return path;
}

const BRIEF = { seed: 1, chains: 4, superchainSize: 2, warmup: 20, draws: 12 };
const CHOICES = { multipleChoice: true, choices: 'seen', dontKnow: '?' };

/** The finished runs of MCMC, with the responses and options that made them. */
const RUNS = {
  plain: [MEDICAL, { seed: 5, chains: 8, draws: 60 }],
  simple: [MEDICAL, { seed: 5, chains: 8, draws: 60, model: 'gcm1' }],
  cultures: ['examples/two-camps.csv', { seed: 5, cultures: 2, chains: 4, warmup: 100, draws: 20 }],
  'format-1-simd': [MEDICAL, { ...BRIEF, baseRatePrior: [2, 2], truth: { item1: 1, item2: 0 } }],
  'format-1-gpujs': [MEDICAL, { ...BRIEF, anchor: 'item1', order: ['professor', 'actor'] }],
  'format-1-extended': [QUIZ, { ...BRIEF, ...CHOICES, cultures: 2, hierarchical: true }],
  'chains-2-simd': [QUIZ, { ...BRIEF, ...CHOICES, cultures: 2, hierarchical: true }],
  'chains-2-gpujs': [MEDICAL, { ...BRIEF, engine: 'gpujs:webasm', order: ['professor', 'actor'] }],
  'format-3': [QUIZ, { ...BRIEF, ...CHOICES, cultures: 2, chains: 6 }],
  'chains-3-simd': [QUIZ, { ...BRIEF, ...CHOICES, cultures: 2, hierarchical: true }],
  'chains-3-gpujs': [MEDICAL, { ...BRIEF, engine: 'gpujs:webasm', order: ['professor', 'actor'] }],
};

/** Their kernels are gone, so new chains take their place. */
const OUTDATED = Object.keys(RUNS).filter((name) => !name.startsWith('chains-3'));

/** Later releases may add to a result, and may round its last digits differently. */
function roughly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 5);
  if (Array.isArray(value)) return value.map(roughly);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, roughly(each)]));
}

/** What the run's release found, without its wording. */
function findingsOf(name) {
  const printed = at('kept', `${name}.json`);
  const result = json(existsSync(printed) ? printed : at('kept', name, 'summary.json'));
  const { data, model, seed, engine, baseRate, cultures, score, items, respondents } = result;
  const { chains, warmup, draws, maxRhat, acceptance } = result.convergence ?? {};
  return roughly({
    ...{ data, model, seed, engine, baseRate, cultures, score },
    ...(items && { items, respondents }),
    convergence: result.convergence && { chains, warmup, draws, maxRhat, acceptance },
  });
}

const formatOf = (run) => json(`${run}/run.json`).formatVersion;

test('there is a run of the format that is written now', async () => {
  await fit(MEDICAL, { ...SMALL, checks: false, out: at('now') });
  // If this fails, add runs of the new format beside the others, which must still go on.
  expect(
    [...Object.keys(RUNS), 'format-2-own'].map((name) => formatOf(at('kept', name))),
  ).toContain(formatOf(at('now')));
});

test.each(Object.entries(RUNS))('%s opens whole, and goes on', async (name, [source, options]) => {
  const run = copyOf(name);
  const before = filesIn(run);
  // A new report adds a line to it.
  delete before['state/checksums.txt'];
  expect(await resume(run)).toMatchObject(findingsOf(name));
  expect(read((await report(run)).out)).toContain('Findings');
  const { rows } = await exportDraws(run, { out: at(`${name}.csv`) });
  expect(rows).toBe(options.chains * options.draws);
  expect(filesIn(run)).toMatchObject(before);

  const draws = options.draws + 8;
  const { items, warnings } = await resume(run, { draws });
  await exportDraws(run, { out: at(`${name}-longer.csv`) });
  const [stored, longer] = [name, `${name}-longer`].map((each) =>
    parse(read(at(`${each}.csv`)), { columns: true }),
  );
  expect(longer).toHaveLength(options.chains * draws);
  const valuesOf = (rows) => rows.map((row) => [row.chain, row.deviance].join());
  expect(valuesOf(longer)).toEqual(expect.arrayContaining(valuesOf(stored)));

  // If either fails, a sampler has changed: raise its version, and add runs of the new one.
  expect(warnings.some(({ code }) => code === 'chains-restarted')).toBe(OUTDATED.includes(name));
  if (!OUTDATED.includes(name))
    expect(items).toEqual((await fit(source, { ...options, draws })).items);
});

test("a user's model opens from its graph alone, and goes on", async () => {
  const run = copyOf('format-2-own');
  const { parameters } = json(`${run}/summary.json`);
  expect(await resume(run, { threads: 1 })).toMatchObject({ parameters: roughly(parameters) });
  expect((await resume(run, { draws: 16, threads: 1 })).convergence.draws).toBe(16);
  expect(read(`${run}/report.html`)).toContain('Guessing');
});

test('the unfinished run finishes', async () => {
  const run = copyOf('cut');
  const { convergence, respondents } = await resume(run);
  // It was cut after 9,000 sweeps, and its new chains take the whole warm-up.
  expect(convergence).toMatchObject({ warmup: 9000 + 150_000, draws: 500, stoppedBy: 'draws' });
  for (const [index, { ability }] of json(at('kept', 'plain.json')).respondents.entries()) {
    const { mean, mcse } = respondents[index].ability;
    expect(Math.abs(mean - ability.mean)).toBeLessThan(4 * Math.hypot(mcse, ability.mcse));
  }
  expect(readdirSync(run)).toContain('report.html');
});

test('the draws are those that the release exported', async () => {
  await exportDraws(copyOf('plain'), { out: at('draws.csv') });
  const [now, then] = [at('draws.csv'), at('kept', 'plain-draws.csv')].map((path) =>
    parse(read(path), { columns: true }),
  );
  expect(now).toEqual(then.map((row) => ({ ...row, superchain: undefined })));
});

test('an extension keeps the results of a release that kept no checksums', async () => {
  const run = copyOf('plain');
  appendFileSync(`${run}/items.csv`, 'mine');
  const { 'items.csv': items, 'draws.zarr/.zmetadata': zarr } = filesIn(run);
  for (const draws of [61, 62]) await resume(run, { draws });
  expect(filesIn(`${run}/earlier`)).toMatchObject({
    'items.csv': items,
    'draws.zarr/.zmetadata': zarr,
  });
  expect(readdirSync(run).filter((name) => name.startsWith('earlier'))).toEqual(['earlier']);
});

test('runs are compared', async () => {
  const { models } = await compare([copyOf('plain'), copyOf('simple')]);
  expect(Object.fromEntries(models.map(({ model, fit }) => [model, fit.dic]))).toEqual(
    roughly({
      gcm3: json(at('kept', 'plain.json')).fit.dic,
      gcm1: json(at('kept', 'simple.json')).fit.dic,
    }),
  );
  const { filter } = json(at('kept', 'format-1-smc', 'summary.json'));
  const weighed = (await compare([copyOf('format-1-smc'), copyOf('format-1-smc')])).models;
  expect(weighed.map((each) => each.logEvidence)).toEqual([filter.logEvidence, filter.logEvidence]);
});

test.each(['em', 'format-1-smc'])('%s, of another method, gets its report', async (name) => {
  expect(await resume(copyOf(name))).toMatchObject(findingsOf(name));
  expect(read((await report(copyOf(name))).out)).toContain('professor');
});

test('a comparison is reported', async () => {
  expect(read((await report(copyOf('format-1-comparison'))).out)).toContain('gcm2d');
});
