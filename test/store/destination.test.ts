/** What a command may replace, and what it may not. */
import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, cpSync, existsSync, lstatSync, openSync } from 'node:fs';
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { truncateSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { describe, expect, test } from 'vitest';
import { compare, exportDraws, fit, merge, report, resume, simulate } from '../../src/index.js';
import { COMMAND, expectRefusal, scratchFolder } from '../support/command.js';
import { filesIn, MEDICAL, SMALL } from './support.js';

const at = scratchFolder();
const QUICK = { ...SMALL, chains: 4, checks: false };
const RESULTS = ['items.csv', 'respondents.csv', 'summary.json', 'report.html'];
const read = (path) => readFileSync(path, 'utf8');
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const copyOf = (name, from = 'run') => (cpSync(at(from), at(name), { recursive: true }), at(name));

const first = await fit(MEDICAL, { ...QUICK, out: at('run') });
await fit(MEDICAL, { ...QUICK, seed: 2, out: at('other') });
await fit(MEDICAL, { method: 'em', threads: 1, out: at('em') });

async function interrupt(work) {
  const stop = new AbortController();
  const onCheckpoint = () => stop.abort();
  await expect(work({ signal: stop.signal, onCheckpoint })).rejects.toThrow(/abort/);
}

describe('a file', () => {
  test.each(['out', 'truth'])('at the %s of simulate is replaced only by force', async (flag) => {
    const options = { respondents: 3, items: 9, [flag]: at(`${flag}.csv`) };
    await simulate({ ...options, seed: 1 });
    const before = read(options[flag]);
    // The same again loses nothing.
    await simulate({ ...options, seed: 1 });
    for (const seed of [2, undefined])
      await expect(simulate({ ...options, seed })).rejects.toThrow(/exists.*force/);
    expect(read(options[flag])).toBe(before);
    await simulate({ ...options, seed: 2, force: true });
    expect(read(options[flag])).not.toBe(before);
  });

  test.each([
    ['export', exportDraws],
    ['report', report],
  ])("that is a run's own unedited %s is replaced by that run alone", async (kind, write) => {
    const [run, out] = [copyOf(`own-${kind}`), at(kind)];
    const refused = (from) => expect(write(from, { out })).rejects.toThrow(/not an unedited/);
    await write(run, { out });
    const before = read(out);
    await refused(at('other'));
    await resume(run, { draws: 35 });
    await write(run, { out });
    expect(read(out)).not.toBe(before);

    appendFileSync(out, 'mine');
    await refused(run);
    expect(read(out)).toMatch(/mine$/);
    await write(run, { out, force: true });
    await fit(MEDICAL, { ...QUICK, seed: 3, out: run, force: true });
    await refused(run);
  });

  test('that is edited while its replacement is made is kept', async () => {
    const out = at('meanwhile.csv');
    const onProgress = () => writeFileSync(out, 'mine');
    await expect(exportDraws(at('other'), { out, onProgress })).rejects.toThrow(/force/);
    expect(read(out)).toBe('mine');
  });

  test("that is another run's report, or an edited one, is replaced only by force", async () => {
    const run = copyOf('reported');
    const out = `${run}/report.html`;
    await expect(report(at('other'), { out })).rejects.toThrow(/force/);
    await report(run, { out });
    appendFileSync(out, 'mine');
    await expect(report(run)).rejects.toThrow(/has been changed/);
    await report(run, { force: true });
    expect(read(out)).not.toMatch(/mine$/);
  });

  test('that several write at once is written by one', async () => {
    const options = { respondents: 9, items: 9, out: at('contested.csv') };
    const seeds = [1, 2, 3, 4, 5, 6];
    const ends = await Promise.allSettled(seeds.map((seed) => simulate({ ...options, seed })));
    const winners = seeds.filter((_, index) => ends[index].status === 'fulfilled');
    expect(winners).toHaveLength(1);
    await simulate({ ...options, seed: winners[0], out: at('alone.csv') });
    expect(read(options.out)).toBe(read(at('alone.csv')));
    expect(readdirSync(at()).filter((name) => name.endsWith('.part'))).toEqual([]);
  });

  test('is made where a link leads, though nothing is there yet', async () => {
    const options = { respondents: 3, items: 9, out: at('pointer.csv') };
    symlinkSync('pointed.csv', options.out);
    await expect(simulate({ ...options, truth: at('pointed.csv') })).rejects.toThrow(/both name/);
    await simulate(options);
    expect(lstatSync(options.out).isSymbolicLink()).toBe(true);
    expect(read(at('pointed.csv'))).toMatch(/^respondent,/);
  });

  test('never replaces a comparison, a part of a run, or a folder', async () => {
    cpSync('test/fixtures/runs/format-1-comparison', at('saved'), { recursive: true });
    const simulating = (_, options) => simulate({ respondents: 2, items: 2, ...options });
    for (const write of [exportDraws, report, simulating]) {
      const writeTo = (out) => expect(write(at('other'), { out, force: true })).rejects;
      if (write !== simulating)
        await writeTo(at('saved', 'comparison.json')).toThrow(/saved comparison/);
      await writeTo(at('run', 'items.csv')).toThrow(/part of a saved run/);
      await writeTo(at('run', 'draws.zarr', 'new')).toThrow(/part of a saved run/);
      await writeTo(at('saved')).toThrow(/is a folder/);
    }
  });
});

test('not even force replaces an input', async () => {
  const out = copyOf('source');
  const [items, inner] = [`${out}/items.csv`, `${out}/state/shard`];
  symlinkSync(items, at('link.csv'));
  await fit(MEDICAL, { ...QUICK, shard: '1/1', out: inner });
  writeFileSync(at('given'), '{ "respondents": ["a"], "items": ["b"] }');
  const before = filesIn(at());
  for (const attempt of [
    () => fit(items, { out, force: true }),
    () => fit([MEDICAL, at('link.csv')], { method: 'em', out, force: true }),
    () => fit(MEDICAL, { truth: items, out, force: true }),
    () => merge([inner], { out, force: true }),
    () => simulate({ parameters: at('given'), out: at('given'), force: true }),
  ])
    await expect(attempt()).rejects.toThrow(/own input/);
  const stdio = [openSync(items), 'pipe', 'pipe'];
  const words = [COMMAND, 'fit', '-', '--out', out, '--force'];
  expectRefusal(spawnSync(process.execPath, words, { stdio, encoding: 'utf8' }), /own input/);
  expect(filesIn(at())).toEqual(before);
});

describe('an extension', () => {
  test.each([...RESULTS, 'draws.zarr/.zgroup'])('needs force if %s is edited', async (name) => {
    const run = copyOf(`edited-${name.replace('/', '')}`);
    appendFileSync(`${run}/${name}`, 'mine');
    const before = filesIn(run);
    await expect(resume(run, { draws: 35 })).rejects.toThrow(/has been changed.*force/);
    expect(codesOf(await resume(run))).toContain('result-changed');
    expect(filesIn(run)).toEqual(before);
    await resume(run, { draws: 35, force: true });
    expect(read(`${run}/${name}`)).not.toMatch(/mine$/);
  });

  test('sets aside what is edited while it runs', async () => {
    const run = copyOf('during');
    const onCheckpoint = () => writeFileSync(`${run}/items.csv`, 'mine');
    expect(codesOf(await resume(run, { draws: 35, onCheckpoint }))).toContain('results-set-aside');
    expect(filesIn(`${run}/earlier`)).toEqual({ 'items.csv': 'mine' });
  });

  test('keeps permissions, and writes through no link', async () => {
    const run = copyOf('private');
    const paths = () => Object.keys(filesIn(run)).map((name) => `${run}/${name}`);
    for (const path of paths()) chmodSync(path, 0o600);
    writeFileSync(at('elsewhere'), 'mine');
    rmSync(`${run}/summary.json`);
    symlinkSync(at('elsewhere'), `${run}/summary.json`);
    await resume(run, { draws: 35, force: true });
    const opened = paths().filter((path) => statSync(path).mode & 0o077);
    expect(opened.filter((path) => !path.endsWith('summary.json'))).toEqual([]);
    expect([read(at('elsewhere')), lstatSync(`${run}/summary.json`).isFile()]).toEqual([
      'mine',
      true,
    ]);
  });
});

describe.each([
  ['extension', (out, hooks) => resume(out, { draws: 40, ...hooks })],
  [
    'replacement',
    (out, hooks) => fit(MEDICAL, { ...QUICK, draws: 40, out, force: true, ...hooks }),
  ],
])('an interrupted %s', (name, begin) => {
  test('leaves the run whole, and can be finished or abandoned', async () => {
    const run = copyOf(name);
    const before = filesIn(run);
    await interrupt((hooks) => begin(run, hooks));
    await interrupt((hooks) => resume(run, { draws: 40, ...hooks }));
    expect(filesIn(run)).toMatchObject(before);

    const abandoned = copyOf(`${name}-abandoned`, name);
    expect((await resume(abandoned, { abandon: true })).items).toEqual(first.items);
    expect(filesIn(abandoned)).toEqual(before);

    const exported = await exportDraws(run, { out: at(`${name}.csv`) });
    expect(exported.rows).toBe(4 * 30);
    for (const result of [exported, await report(run), await compare([run, at('other')])])
      expect(codesOf(result)).toContain('successor-unfinished');

    expect((await resume(run)).convergence.draws).toBe(40);
    expect(await exportDraws(run, { out: at(`${name}-after.csv`) })).toMatchObject({
      rows: 4 * 40,
      warnings: [],
    });
    const state = readdirSync(`${run}/state`).filter((file) => file.endsWith('.json'));
    expect(state.map((file) => file.split('-')[0])).toEqual(['checkpoint', 'setup']);
  });
});

describe.each(['run', 'em'])('resume mends the %s', (from) => {
  test.each(RESULTS)('whose %s is missing or cut short, and clears a dead lock', async (name) => {
    const run = copyOf(`${from}-${name}`, from);
    const path = `${run}/${name}`;
    const [names, start] = [readdirSync(run), read(path).slice(0, 400)];
    for (const spoil of [() => rmSync(path), () => truncateSync(path, 300)]) {
      spoil();
      writeFileSync(`${run}/.lock-${spawnSync('true').pid}-0123abcd-${hostname()}`, 'x');
      writeFileSync(`${path}.0123abcd.part`, 'x');
      await resume(run);
      expect([readdirSync(run), read(path).slice(0, 400)]).toEqual([names, start]);
    }
  });
});

test.each([
  ['fits', (out, seed) => fit(MEDICAL, { ...QUICK, seed, out }), 'summary.json'],
  [
    'comparisons',
    (out, seed) => compare(MEDICAL, { ...QUICK, models: ['gcm1', 'gcm3'], seed, out }),
    'comparison.json',
  ],
])('of simultaneous %s into one folder, exactly one wins', async (name, save, file) => {
  const attempts = await Promise.allSettled([1, 2, 3].map((seed) => save(at(name), seed)));
  const winners = attempts.flatMap(({ value }) => value?.seed ?? []);
  expect(winners).toEqual([JSON.parse(read(at(name, file))).seed]);
  expect(existsSync(at(name, 'report.html'))).toBe(true);
});

test.skipIf(process.platform === 'win32')('a report that finds no room is status 2', () => {
  const run = copyOf('no-room');
  rmSync(at('no-room', 'report.html'));
  const words = ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, COMMAND, 'resume', run];
  const { status, stderr } = spawnSync('sh', words, { encoding: 'utf8' });
  expect(stderr).toMatch(/results are saved, but report.html is not/);
  expect(status).toBe(2);
});

test('two paths to one run are not two runs', async () => {
  await expect(compare([at('run'), `${at('run')}/../run/`])).rejects.toThrow(/different runs/);
});
