import { parse } from 'csv-parse/sync';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare, exportDraws, fit, merge, resume, simulate } from '../../src/index.js';
import { estimatesOf, filesIn, MEDICAL, SMALL, timeless } from '../store/support.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const table = (path) => parse(readFileSync(path), { columns: true, bom: true });
const json = (path) => JSON.parse(readFileSync(path, 'utf8'));
const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const copyOf = (name, from = 'whole') => (
  cpSync(at(from), at(name), { recursive: true }),
  at(name)
);

const OPTIONS = { ...SMALL, saveWarmup: true, truth: { item1: '1', item2: '0' } };
const whole = await fit(MEDICAL, { ...OPTIONS, out: at('whole') });

async function stoppedAt(sweeps, source, options) {
  const stop = new AbortController();
  const onProgress = (progress) => progress.sweeps >= sweeps && stop.abort();
  await expect(fit(source, { ...options, signal: stop.signal, onProgress })).rejects.toThrow(
    /abort/,
  );
}

describe('the folder', () => {
  test('holds the result, which saving does not change', async () => {
    const { items, respondents, ...summary } = timeless(whole);
    expect(timeless(json(at('whole', 'summary.json')))).toEqual(summary);
    expect(table(at('whole', 'items.csv')).map((row) => [row.id, +row.probability_yes])).toEqual(
      items.map(({ id, probabilities }) => [id, probabilities[1]]),
    );
    expect(table(at('whole', 'respondents.csv')).map((row) => +row.bias_ess_bulk)).toEqual(
      respondents.map(({ bias }) => bias.essBulk),
    );
    expect((await fit(MEDICAL, SMALL)).items).toEqual(items);
  });

  test('has Zarr whose chunks hold the draws that export writes', async () => {
    expect(await exportDraws(at('whole'), { out: at('d.csv') })).toMatchObject({ rows: 360 });
    const rows = table(at('d.csv'));
    const columns = Object.keys(rows[0]);
    expect([...columns.slice(0, 3), ...columns.slice(-4)].join()).toBe(
      '.chain,.iteration,ability[1],key[33],base_rate,deviance,lp__',
    );
    expect(mean(rows.map((row) => row['bias[2]']))).toBeCloseTo(whole.respondents[1].bias.mean, 6);
    const { metadata } = json(at('whole', 'draws.zarr', '.zmetadata'));
    expect(metadata['posterior/bias/.zarray']).toMatchObject({ shape: [12, 30, 3], order: 'F' });
    expect(metadata['warmup_posterior/key/.zarray'].shape).toEqual([12, 40, 33]);
    const chunk = readFileSync(at('whole', 'draws.zarr', 'posterior', 'bias', '0.0.0'));
    const stored = (row) =>
      chunk.readFloatLE(4 * (+row['.chain'] - 13 + 12 * row['.iteration'] + 360));
    expect(rows.map(stored)).toEqual(rows.map((row) => Math.fround(row['bias[2]'])));
  });

  test('is under 5 MB by default, for the example of 12 × 24', async () => {
    await fit('examples/nature.csv', { seed: 1, out: at('nature') });
    expect(Object.values(filesIn(at('nature'))).join('').length).toBeLessThan(5e6);
  });

  test('is exported thinned, by variable and by id', async () => {
    await exportDraws(at('whole'), { out: at('d.csv') });
    const all = table(at('d.csv')).filter((row) => row['.iteration'] % 7 === 1);
    const choice = { thin: 7, variables: ['bias', 'baseRate', 'lp', 'lp__'], ids: true };
    const result = await exportDraws(at('whole'), { out: at('d.csv'), ...choice });
    expect(result).toMatchObject({ rows: 60, columns: 8 });
    expect(table(at('d.csv'))).toEqual(
      all.map((row, index) => ({
        '.draw': String(index + 1),
        '.chain': row['.chain'],
        '.iteration': String((index % 5) + 1),
        'bias[professor]': row['bias[1]'],
        'bias[actor]': row['bias[2]'],
        'bias[student]': row['bias[3]'],
        base_rate: row.base_rate,
        lp__: row.lp__,
      })),
    );
    for (const [options, message] of [
      [{ variables: ['share'] }, /"share", which this run lacks. Choose from ability, bias/],
      [{ thin: 0 }, /`thin` must be/],
      [{ thin: 2, cells: true }, /`thin` is for the draws/],
    ])
      await expect(exportDraws(at('whole'), { out: at('no.csv'), ...options })).rejects.toThrow(
        message,
      );
  });

  test('escapes formulas, keeps odd ids, and leaves out unused columns', async () => {
    writeFileSync(
      at('odd.csv'),
      'worker,task,label,email\n=1+1,$array,1,a@b.org\n@x,$array,-1,c@d.org\n"é,""",+q,1,e@f.org\n',
    );
    const result = await fit(at('odd.csv'), { ...SMALL, known: { $array: '1' }, out: at('odd') });
    const ids = table(at('odd', 'respondents.csv')).map(({ id }) => id);
    expect(ids).toEqual(["'=1+1", "'@x", 'é,"']);
    expect(JSON.stringify(filesIn(at('odd')))).not.toContain('a@b.org');
    expect(timeless(await resume(at('odd')))).toEqual(timeless(result));
    await exportDraws(at('odd'), { out: at('ids.csv'), ids: true });
    expect(table(at('ids.csv'))[0]).toHaveProperty(['ability[é;"]']);
    await exportDraws(at('odd'), { out: at('cells.csv'), cells: true });
    const cells = table(at('cells.csv'));
    expect(cells.map(({ item, response }) => item + response)).toEqual([
      '$array-1',
      '$array1',
      "'+q1",
    ]);
    expect(+cells[0].probability_yes + +cells[0].p_value).toBeCloseTo(1, 7);
  });

  test('is replaced only by force, and then only what is a run', async () => {
    const out = copyOf('forced');
    writeFileSync(at('forced', 'notes.txt'), 'mine');
    const before = filesIn(out);
    await expect(fit(MEDICAL, { out })).rejects.toThrow(/holds a run already/);
    await expect(fit('none.csv', { out, force: true })).rejects.toThrow(/no such file/);
    await expect(exportDraws(out, { out: at('forced', 'items.csv') })).rejects.toThrow(/part of/);
    for (const file of [at('whole', 'run.json'), at('forced', 'draws.zarr', '.zgroup')])
      await expect(exportDraws(out, { out: file, force: true })).rejects.toThrow(/part of/);
    await expect(exportDraws(out, { out: at('forced', 'notes.txt') })).rejects.toThrow(/`force`/);
    expect(filesIn(out)).toEqual(before);
    await fit(MEDICAL, { ...SMALL, checks: false, model: 'gcm1', out, force: true });
    expect(filesIn(out)['notes.txt']).toBe('mine');
    expect(readdirSync(at('forced', 'state'))).toHaveLength(5);

    rmSync(at('forced', 'run.json'));
    await expect(fit(MEDICAL, { out, force: true })).rejects.toThrow(/not even `force`/);
    await expect(fit(MEDICAL, { out: MEDICAL })).rejects.toThrow(/is a file/);
    await expect(fit(MEDICAL, { out: `${MEDICAL}/run` })).rejects.toThrow(/path is a file/);
  });

  test('may hold what a fit left that was killed before its first checkpoint', async () => {
    mkdirSync(at('early', 'state'), { recursive: true });
    for (const name of ['state/setup-0123abcd.bin', 'run.json.part'])
      writeFileSync(at('early', name), 'x');
    await fit(MEDICAL, { ...SMALL, checks: false, out: at('early') });
    expect(existsSync(at('early', 'state/setup-0123abcd.bin'))).toBe(false);
  });
});

describe('resume', () => {
  test('reports a finished run, and leaves it as it is', async () => {
    const path = copyOf('finished');
    const before = filesIn(path);
    expect(timeless(await resume(path))).toEqual(timeless(whole));
    expect(filesIn(path)).toEqual(before);
  });

  test('counts earlier sampling in the total time', async () => {
    const onProgress = ({ sweeps }) => {
      // Slow enough that reading the run back takes less.
      if (sweeps === 0) return;
      const until = performance.now() + 30;
      while (performance.now() < until);
    };
    const first = await fit(MEDICAL, { ...SMALL, checks: false, onProgress, out: at('slow') });
    const { seconds } = await resume(at('slow'));
    expect(seconds.sampling).toBe(first.seconds.sampling);
    expect(seconds.total).toBeGreaterThan(seconds.sampling);
  });

  test.each([10, 70])('goes on from sweep %i, without the original file', async (sweeps) => {
    const [file, out] = [at(`${sweeps}.csv`), at(`stopped-${sweeps}`)];
    cpSync(MEDICAL, file);
    await stoppedAt(sweeps, file, { ...OPTIONS, out });
    rmSync(file);
    await expect(exportDraws(out, { out: at('no.csv') })).rejects.toThrow(/has not finished/);
    expect({ ...timeless(await resume(out)), data: whole.data }).toEqual(timeless(whole));
    expect(filesIn(`${out}/draws.zarr`)).toEqual(filesIn(at('whole', 'draws.zarr')));
  });

  test('goes on with constraints, and with draws that are not kept', async () => {
    const options = { ...SMALL, anchor: 'item1', draws: 80, memory: 0.3, checks: false };
    await stoppedAt(10, MEDICAL, { ...options, out: at('general') });
    const result = await resume(at('general'));
    expect(result.warnings.map(({ code }) => code)).toContain('draws-not-kept');
    expect(timeless(result)).toEqual(timeless(await fit(MEDICAL, options)));
  });

  test('extends a run, which then holds its draws once again', async () => {
    const path = copyOf('longer');
    await expect(resume(path, { draws: 29 })).rejects.toThrow(/30 draws/);
    await expect(resume(path, { draws: 500, memory: 0.5 })).rejects.toThrow(/`memory`/);
    expect(estimatesOf(await resume(path, { draws: 45 }))).toEqual(
      estimatesOf(await fit(MEDICAL, { ...OPTIONS, saveWarmup: false, draws: 45 })),
    );
    expect(readdirSync(`${path}/state`).join()).not.toContain('draws');
  });

  test('takes a draws.zarr that was added to, and does not advise moving it', async () => {
    const path = copyOf('added');
    mkdirSync(`${path}/draws.zarr/log_likelihood`);
    writeFileSync(`${path}/draws.zarr/log_likelihood/.zgroup`, '{}');
    writeFileSync(`${path}/draws.zarr/.zmetadata`, '{}');
    expect((await resume(path)).items).toEqual(whole.items);
    await expect(resume(path, { draws: 45 })).rejects.toThrow(/needs it where it is/);
  });

  test('loses no draw to a rewrite that is stopped while draws.zarr is away', async () => {
    const [path, stop] = [copyOf('rewritten'), new AbortController()];
    const hooks = { signal: stop.signal, onCheckpoint: () => stop.abort() };
    await expect(resume(path, { force: true, ...hooks })).rejects.toThrow(/abort/);
    rmSync(`${path}/draws.zarr`, { recursive: true });
    expect(timeless(await resume(path))).toEqual(timeless(whole));
    expect(filesIn(`${path}/draws.zarr`)).toEqual(filesIn(at('whole', 'draws.zarr')));
  });

  test('finishes a run that its time limit cut short', async () => {
    const options = { ...SMALL, draws: 1100, checks: false, timeLimit: 1e-3, out: at('hurried') };
    expect((await fit(MEDICAL, options)).convergence.stoppedBy).toBe('time-limit');
    expect((await resume(at('hurried'))).convergence).toMatchObject({
      draws: 1100,
      stoppedBy: 'draws',
    });
  });

  const stateFile = (path, kind) =>
    `${path}/state/${readdirSync(`${path}/state`).find((name) => name.startsWith(kind))}`;
  const chunk = (path) => `${path}/draws.zarr/posterior/bias/0.0.0`;
  const edit = (path, change) =>
    writeFileSync(path, change(readFileSync(path, 'latin1')), 'latin1');
  test.each([
    ['is cut short', (path) => truncateSync(chunk(path), 100)],
    ['only copy of the draws', (path) => rmSync(`${path}/draws.zarr`, { recursive: true })],
    ['is missing', (path) => rmSync(stateFile(path, 'setup'))],
    ['checksum', (path) => edit(chunk(path), (text) => `abcd${text.slice(4)}`)],
    ['is not whole', (path) => truncateSync(`${path}/run.json`, 60)],
    [
      'has been changed',
      (path) => edit(`${path}/run.json`, (text) => text.replace('setup-', '../')),
    ],
    ['Upgrade', (path) => edit(`${path}/run.json`, (text) => text.replace(/n": \d/, 'n": 99'))],
    ['has no run.json', (path) => rmSync(`${path}/run.json`)],
  ])('refuses a run with "%s"', async (message, spoil) => {
    const path = copyOf(message);
    spoil(path);
    const error = await resume(path).catch((caught) => caught);
    expect([error.name, error.message.replace(path, '')]).toEqual([
      'InputError',
      expect.stringContaining(message),
    ]);
  });
});

test('the report of a streamed run says which figures come from every draw', async () => {
  const { responses } = await simulate({ respondents: 300, items: 8, seed: 1 });
  const run = { chains: 4, warmup: 20, draws: 120, memory: 1, checks: false, seed: 1 };
  await fit(responses, { ...run, out: at('tall') });
  const page = readFileSync(at('tall', 'report.html'), 'utf8');
  expect(page).toMatch(/For the items\S+ and the global parameters these are the rank-normalised/);
  expect(page).toMatch(/come from all the draws, and the rest from the \d+ draws/);
  expect(page).not.toMatch(/smallest tail effective|largest classical/);
});

describe('shards', async () => {
  const shard = (index, name = `shard-${index}`, extra = {}, source = MEDICAL) =>
    fit(source, { ...OPTIONS, shard: `${index}/3`, out: at(name), ...extra });
  const parts = [await shard(1), await shard(2), await shard(3)];
  const [one, two, three] = [1, 2, 3].map((index) => at(`shard-${index}`));

  test('say that they are parts, and number chains as the whole run does', () => {
    expect(parts[1].shard).toEqual({ index: 2, count: 3 });
    expect(parts[1].warnings[0].message).toMatch(/shard 2 of 3: chains 5 to 8 of 12/);
    const rows = ({ convergence }) => convergence.chainTable.map((row) => ({ ...row, mode: 0 }));
    expect(parts.flatMap(rows)).toEqual(rows(whole));
  });

  test('count their superchains from 0 in Zarr, as ArviZ wants', () => {
    const superchainsOf = (run) =>
      new Int32Array(
        Uint8Array.from(readFileSync(`${run}/draws.zarr/posterior/superchain/0`)).buffer,
      ).join('');
    expect([at('whole'), two].map(superchainsOf)).toEqual(['000011112222', '0000']);
  });

  test('merge, in any order, into exactly the whole run, which cannot be extended', async () => {
    expect(timeless(await merge([three, one, two], { out: at('merged') }))).toEqual(
      timeless(whole),
    );
    expect(filesIn(at('merged', 'draws.zarr'))).toEqual(filesIn(at('whole', 'draws.zarr')));
    expect(timeless(await resume(at('merged')))).toEqual(timeless(whole));
    await expect(resume(at('merged'), { draws: 50 })).rejects.toThrow(/Resume each shard/);
  });

  test('are refused when missing, repeated, or of other data or options', async () => {
    await shard(2, 'seed', { seed: 2, checks: false });
    await shard(2, 'prior', { abilityPrior: [2, 2], checks: false });
    await shard(2, 'data', { truth: undefined }, [[0, 1]]);
    await resume(copyOf('extended', 'shard-2'), { draws: 31 });
    for (const [paths, message] of [
      [[two], /lacks 2 shards: 1\/3, 3\/3/],
      [[one, two, two], /both shard 2 of 3/],
      [[one, at('seed')], /differ in `seed`/],
      [[one, at('prior')], /differ in their priors/],
      [[one, at('data')], /different data/],
      [[one, at('extended')], /`draws` \(30 and 31\)/],
      [[at('whole')], /not a shard/],
    ])
      await expect(merge(paths, { out: at('never') })).rejects.toThrow(message);
    await expect(merge([one, two, three], { out: two, force: true })).rejects.toThrow(/as a shard/);
    expect(existsSync(at('never'))).toBe(false);
  });

  test.each([
    [{ seed: undefined }, /same `seed` and `draws`/],
    [{ draws: undefined }, /same `seed` and `draws`/],
    [{ out: undefined }, /Add `out`/],
    [{ timeLimit: 5 }, /different lengths/],
    [{ shard: '0/3' }, /I from 1 to N/],
    [{ shard: '1/4' }, /more than the run's 3 superchains/],
  ])('refuse %j', (extra, message) => expect(shard(1, 'never', extra)).rejects.toThrow(message));
});

test('compare ranks saved runs as it does new fits, and only of the same data', async () => {
  const options = { ...SMALL, truth: OPTIONS.truth };
  await fit(MEDICAL, { ...options, model: 'gcm1', out: at('gcm1') });
  expect(timeless(await compare([at('whole'), at('gcm1')]))).toEqual(
    timeless(await compare(MEDICAL, { ...options, models: ['gcm3', 'gcm1'] })),
  );
  const { models } = await compare([at('whole'), copyOf('twin')]);
  expect(models[1].model).toBe(`gcm3 (${at('twin')})`);
  await fit([[0, 1]], { ...SMALL, out: at('other') });
  await expect(compare([at('whole'), at('other')])).rejects.toThrow(/different data/);
  await expect(compare([at('whole'), at('gcm1')], { seed: 1 })).rejects.toThrow(/fitted already/);
});
