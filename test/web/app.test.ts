import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { fit, report, simulate, web } from '../../src/index.js';
import { workbook } from '../data/helpers.js';
import { hasChromium } from '../report/browser.js';
import { COMMAND, expectRefusal, condorcet, scratchFolder, start } from '../support/command.js';
import { closeTo, siteVisitor } from './visitor.js';

const at = scratchFolder();
const BRIEF = { chains: 8, draws: 60, seed: 7 };
const NATURE = 'examples/nature.csv';

const tableAt = (path) => parse(readFileSync(path), { bom: true, cast: true, columns: true });
const summaryAt = (path) => JSON.parse(readFileSync(path, 'utf8'));

beforeAll(() => web({ out: at('site') }));

test('the app is one file, of under 1.5 MB compressed', () => {
  expect(gzipSync(readFileSync(at('site', 'index.html'))).length).toBeLessThan(1.5e6);
});

test('the command serves it on loopback, and replaces no other page', async () => {
  const { child, ended } = start(['web', '--port', '0']);
  const [url] = /http:\S+/.exec(await new Promise((heard) => child.stdout.once('data', heard)));
  const [page, other] = await Promise.all([fetch(url), fetch(`${url}package.json`)]);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect([
    (await page.text()) === readFileSync(at('site', 'index.html'), 'utf8'),
    other.status,
  ]).toEqual([true, 404]);
  child.kill('SIGINT');
  await ended;

  mkdirSync(at('mine'));
  writeFileSync(at('mine', 'index.html'), 'My own page');
  expectRefusal(await condorcet(['web', '--out', at('mine')]), /exists.*--force/);
});

describe.skipIf(!hasChromium)('in a browser, from a static host', () => {
  const visit = siteVisitor(at);
  let visitor;
  beforeAll(async () => {
    visitor = await visit();
  });

  test('a yes/no file becomes a report, with the numbers of the command that it offers', async () => {
    const { read, textOf, set, produce, download, report: shown } = visitor;
    await read(NATURE);
    expect(await textOf('#reading [role=status]')).toContain(
      '12 respondents gave 288 responses to 24 items',
    );
    await set(BRIEF);
    await produce('Fit the model');
    expect(await (await shown()).$eval('#findings', (one) => one.innerText)).toContain('estimates');
    expect(await textOf('.account')).toContain('the processor');
    const follow = (link) => (link.click(), scrollY);
    expect(await (await shown()).$eval('nav a:last-of-type', follow)).toBeGreaterThan(0);

    const command = (await textOf('#shown pre')).replace(
      'condorcet',
      `"${process.execPath}" "${COMMAND}"`,
    );
    execFileSync('sh', ['-c', `${command} --out "${at('repeated')}"`], {
      cwd: 'examples',
      stdio: 'pipe',
    });
    for (const name of ['items.csv', 'respondents.csv'])
      expect(tableAt(await download(name))).toEqual(closeTo(tableAt(at('repeated', name))));
  });

  test('its saved run opens in the command, and the command’s in the page', async () => {
    const { download, give, until, page } = visitor;
    for (const [name, bytes] of Object.entries(
      unzipSync(readFileSync(await download('the saved run', 'run.zip'))),
    )) {
      mkdirSync(dirname(at(name)), { recursive: true });
      writeFileSync(at(name), bytes);
    }
    expect((await report(at('run'))).warnings).toEqual([]);

    await fit(NATURE, { ...BRIEF, model: 'gcm1', out: at('elsewhere') });
    await give('run-folder', at('elsewhere'));
    await until('#shown h3', /^gcm1/);
    for (const index of [1, 2]) await page.click(`#list li:nth-child(${index}) input`);
    await visitor.produce('Compare the ticked fits');
    await until('#shown h3', /^comparison of 2 models/);
  });

  test('a reading is corrected by choosing roles, and hostile ids stay text', async () => {
    const { page, read, set, textOf, produce, report: shown } = visitor;
    const hostile = '<img src=x onerror=console.error(1)></script><b>';
    const rows = readFileSync(NATURE, 'utf8').trim().split('\n');
    const text = rows
      .join('\n')
      .replace('respondent1,', `${hostile}é,`)
      .replace(/,[^,]*/, `,${hostile}?`);
    writeFileSync(at('<b>odd.csv'), Buffer.from(text, 'latin1'));
    await read(at('<b>odd.csv'));
    await set({ 'role-25': 'other' });
    expect(await textOf('#reading [role=status]')).toContain('23 items');
    expect(await textOf('#reading table')).toContain(`${hostile}é`);

    await set({ ...BRIEF, method: '' });
    await produce('Fit the model');
    const frame = await shown();
    expect(await frame.$eval('main', (one) => one.innerText)).toContain(`${hostile}é`);
    expect([(await page.$$('img, main b')).length, (await frame.$$('img')).length]).toEqual([0, 0]);
  });

  test('ratings are fitted, once the user has said that the numbers are levels', async () => {
    const { read, press, until, set, produce, report: shown } = visitor;
    await simulate({ model: 'ltrm', respondents: 10, items: 12, seed: 1, out: at('ratings.csv') });
    await read(at('ratings.csv'));
    await press('They are ratings');
    await until('.model:has(:checked)', /ltrm/);
    await set(BRIEF);
    await produce('Fit the model');
    await until('#shown h3', /^ltrm/);
    await shown();
  });

  test('a test is fitted by the 2PL, at one click on the verdict’s suggestion', async () => {
    const { read, set, produce, until, download, report: shown } = visitor;
    const spread = (length) => Array.from({ length }, (_, at) => (4 * at) / length - 2);
    const parameters = { ability: spread(120), difficulty: spread(16) };
    await simulate({
      model: 'rasch',
      respondents: 120,
      items: 16,
      parameters,
      seed: 1,
      out: at('scores.csv'),
    });
    await read(at('scores.csv'));
    await set({ layout: 'wide', method: 'em' });
    await produce('Fit the model');
    await until('.verdict', /^Do not use/);
    await produce('Do that');
    await until('#shown h3', /^2pl/);
    await shown();
    expect(tableAt(await download('items.csv'))[0].discrimination_mean).toBeGreaterThan(0);
  });

  test('a workbook of choices is marked by a key of the same name', async () => {
    const { page, read, press, until, give, set, produce, textOf } = visitor;
    const rows = Array.from({ length: 24 }, (_, row) => [
      `p${row}`,
      ...[0, 1, 2].map((item) => 'ABC'[row % (item + 2) === 0 ? (row + 1) % 3 : item]),
    ]);
    writeFileSync(at('exam.xlsx'), workbook({ Sheet1: [['id', 'q1', 'q2', 'q3'], ...rows] }));
    mkdirSync(at('keys'));
    const key = [...'ABC'].map((answer, item) => [`q${item + 1}`, answer]);
    writeFileSync(at('keys', 'exam.xlsx'), workbook({ Sheet1: [['item', 'answer'], ...key] }));
    await read(at('exam.xlsx'));
    await press('Each value is a choice');
    await until('#reading [role=status]', /24 respondents/);
    await page.click('[name=model][value=rasch]');
    await give('key', at('keys', 'exam.xlsx'));
    await set({ method: 'em' });
    await produce('Fit the model');
    expect(await textOf('#shown pre')).toContain('--key key-exam.xlsx');
  });

  test('a run that is stopped keeps its draws', async () => {
    const { page, read, set, produce, press, download, textOf } = visitor;
    await read(NATURE);
    await set({ chains: 16, draws: 20_000, seed: 1 });
    await produce('Fit the model', async () => {
      await page.waitForSelector('#monitor polyline');
      await press('Stop, and keep');
    });
    expect(await textOf('.account')).toContain('Stopped');
    const { draws } = summaryAt(await download('summary.json')).convergence;
    expect(draws > 0 && draws < 20_000).toBe(true);
  });

  test('WebGPU runs on a software adapter', async () => {
    const { read, set, produce, textOf, download } = visitor;
    await read('examples/medical.csv');
    await visitor.page.click('[name=model][value=gcm1]');
    await set({ chains: 16, draws: 100, seed: 1, engine: 'webgpu' });
    await produce('Fit the model');
    expect(await textOf('.account')).toMatch(/the GPU.*software/);
    const inNode = await fit('examples/medical.csv', { model: 'gcm1', seed: 1 });
    tableAt(await download('respondents.csv')).forEach((own, row) => {
      const { mean, mcse } = inNode.respondents[row].ability;
      expect(Math.abs(own.ability_mean - mean)).toBeLessThan(
        4.5 * Math.hypot(own.ability_mcse, mcse),
      );
    });
  });

  test('data too large for a tab is refused, with the command', async () => {
    const rows = Array.from({ length: 20_001 }, (_, row) => `r${row},${row % 2},${row % 2},1`);
    writeFileSync(at('tall.csv'), ['id,q1,q2,q3', ...rows].join('\n'));
    await visitor.read(at('tall.csv'));
    expect(await visitor.textOf('#reading pre')).toBe('condorcet fit tall.csv --out run');
    expect(await visitor.page.$eval('#fit', (one) => one.matches(':disabled'))).toBe(true);
  });

  test('nothing was asked of the host but the page, and its policy lets nothing be', async () => {
    const { page, served, errors } = visitor;
    const attempt = () =>
      fetch('index.html').then(
        () => 'sent',
        () => 'refused',
      );
    expect(await page.evaluate(attempt)).toBe('refused');
    expect(errors.splice(0).join()).toContain('Content Security Policy');
    expect(served).toEqual(['/some/where/']);
  });

  test('a reload loses no fit, and one click forgets them all', async () => {
    const { page, textOf, until, press, report: shown } = visitor;
    const list = await textOf('#list');
    await page.reload();
    await shown();
    expect(await textOf('#list')).toBe(list);
    await press('Forget them all');
    await page.waitForSelector('#results[hidden]');
    await page.reload();
    await until('#sources', /Drop a file/);
    expect(await page.$$('#list li')).toEqual([]);
  });
});
