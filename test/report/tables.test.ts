import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { fit, simulate } from '../../src/index.js';
import { SMALL } from '../store/support.js';
import { scratchFolder } from '../support/command.js';
import { hasChromium, reportOpener } from './browser.js';
import { ACCENTED, ENDLESS, GRID, JAPANESE, writeSurvey } from './questions.js';

const at = scratchFolder();
const ITEMS = '#answer-key figure.table';
const RESPONDENTS = '#respondents figure.table';
const FORMULAS = ['=1+1', '@SUM(A1)', '-2+3'];
const QUESTIONS = [
  ...GRID,
  ENDLESS,
  JAPANESE,
  ...ACCENTED,
  ...FORMULAS,
  'a, "b"\nc',
  'かき',
  'がき',
];

const weakestOf = ({ respondents }) =>
  respondents.reduce((a, b) => (a.ability.mean < b.ability.mean ? a : b));

describe.skipIf(!hasChromium)('a table, in Chromium', () => {
  const open = reportOpener(at);
  const results = {};

  beforeAll(async () => {
    const quick = { seed: 1, method: 'em', model: 'gcm1', starts: 1, threads: 1 };
    for (const [name, respondents, items] of [
      ['long', 1200, 800],
      ['vast', 30_000, 3],
    ]) {
      const file = at(`${name}.csv`);
      await simulate({ respondents, items, seed: 1, out: file });
      results[name] = await fit(file, { ...quick, out: at(name) });
    }
    writeSurvey(at('survey.csv'), QUESTIONS);
    const cultures = { chains: 2, superchainSize: 1, cultures: 2, engine: 'gpujs:cpu' };
    results.survey = await fit(at('survey.csv'), { ...SMALL, ...cultures, out: at('survey') });
  });

  test('unfolds, and sorts both ways', async () => {
    const { column, press } = await open('survey');
    expect(await column(RESPONDENTS, 1)).toHaveLength(10);
    await press(RESPONDENTS, 'Show all 20');
    const ids = results.survey.respondents
      .toSorted((a, b) => a.bias.mean - b.bias.mean)
      .map(({ id }) => id);
    await press(RESPONDENTS, 'Bias');
    expect(await column(RESPONDENTS, 1)).toEqual(ids);
    await press(RESPONDENTS, 'Bias');
    expect(await column(RESPONDENTS, 1)).toEqual(ids.toReversed());
    await press(RESPONDENTS, 'Respondent');
    expect((await column(RESPONDENTS, 1)).slice(8, 10)).toEqual(['9', '10']);
  });

  test('is filtered by a whole number, in ids and not in figures', async () => {
    const { column, filter, textsOf } = await open('long');
    await filter(ITEMS, '10');
    expect(await column(ITEMS, 1)).toEqual([results.long.items[9].id]);
    expect(await textsOf(`${ITEMS} [role=status]`)).toEqual(['1 of 1 matching row']);
    // Every item has this many responses.
    await filter(ITEMS, '200');
    expect(await column(ITEMS, 1)).toEqual([results.long.items[199].id]);
    const { id } = weakestOf(results.long);
    await filter(RESPONDENTS, id);
    expect(await column(RESPONDENTS, 1)).toEqual([id]);
  });

  test('is filtered by phrases, each within a cell', async () => {
    const { column, filter } = await open('survey');
    for (const culture of [1, 2]) {
      const members = results.survey.respondents.filter((one) => one.culture === culture);
      await filter(RESPONDENTS, `Culture ${culture}`);
      expect((await column(RESPONDENTS, 1)).sort()).toEqual(members.map(({ id }) => id).sort());
    }
    await filter(ITEMS, 'papaya is, culture 2');
    expect(await column(ITEMS, 1)).toEqual([GRID[1]]);
  });

  test('is filtered whatever the case and accents', async () => {
    const { column, filter } = await open('survey');
    for (const [query, found] of [
      ['CAFE EST-IL TRES', ACCENTED[0]],
      ['cafe\u0301', ACCENTED[0]],
      ['lodz', 'Łódź'],
      ['strasse', 'Straße'],
      ['שלום', ACCENTED[3]],
      ['食べ物', JAPANESE],
      ['かき', 'かき'],
      ['sum(', '@SUM(A1)'],
    ]) {
      await filter(ITEMS, query);
      expect(await column(ITEMS, 1)).toEqual([found, found]);
    }
  });

  test('keeps its head in view, and goes back to the top when sorted', async () => {
    const { page, press } = await open('long');
    await press(ITEMS, 'Show all 800');
    const seen = await page.$eval(ITEMS, (figure) => {
      figure.querySelector('tr:nth-child(400)').scrollIntoView({ block: 'center' });
      const { x, y } = figure.querySelector('th button').getBoundingClientRect();
      return globalThis.document.elementFromPoint(x + 2, y + 2)?.textContent;
    });
    expect(seen).toBe('Item');
    await press(ITEMS, 'Probability');
    expect(await page.$eval(`${ITEMS} .scroll`, (box) => box.scrollTop)).toBe(0);
  });

  test('saves every row at full precision, however it is folded or filtered', async () => {
    const { filter, save } = await open('long');
    await filter(RESPONDENTS, '7');
    const rows = parse(await save(RESPONDENTS, 'table-2-the-respondents.csv'), { columns: true });
    const saved = rows.map((row) => [
      row.Respondent,
      ...['Ability', 'Ability lower', 'Ability upper', 'Responses'].map((name) =>
        Number(row[name]),
      ),
    ]);
    const fitted = results.long.respondents.map(({ id, ability, responses }) => [
      id,
      ability.mean,
      ability.lower,
      ability.upper,
      responses,
    ]);
    expect(saved.sort()).toEqual(fitted.sort());
  });

  test('saves whole texts for Excel, and no formula', async () => {
    const { page, save } = await open('survey');
    const text = await save(ITEMS, 'table-4-the-items.csv');
    expect(text[0]).toBe('\ufeff');
    expect([...new Set(parse(text, { columns: true, bom: true }).map(({ Item }) => Item))]).toEqual(
      QUESTIONS.map((question) => (FORMULAS.includes(question) ? `'${question}` : question)),
    );
    const tools = await page.$$eval('figure.table', (all) =>
      all.map((figure) => figure.lastElementChild.firstChild.textContent),
    );
    expect(new Set(tools)).toEqual(new Set(['Save as CSV']));
  });

  test('is copied for Word, and as LaTeX', async () => {
    const { page } = await open('survey');
    await page.evaluate(() =>
      globalThis.addEventListener('copy', ({ clipboardData }) => {
        globalThis.copied = clipboardData.getData(clipboardData.types[0]);
      }),
    );
    const copied = async (place) => {
      await page.click(`${ITEMS} > .tools:last-child > button:nth-child(${place})`);
      return page.evaluate(() => globalThis.copied);
    };
    expect(await copied(2)).toMatch(/^<table><tr><td align="left"><b>Item/);
    expect(await copied(3)).toMatch(/\\caption\{The items\.[^]*\\midrule/);
  });

  test('prints all its rows, or says where the rest are, and then folds again', async () => {
    const { page, column } = await open('long');
    await page.evaluate(() =>
      globalThis.addEventListener('beforeprint', () => {
        globalThis.printed = [...globalThis.document.querySelectorAll('figure.table')].map(
          (figure) => [
            figure.querySelectorAll('tbody tr').length,
            figure.querySelector('p').textContent,
          ],
        );
      }),
    );
    await page.pdf({ pageRanges: '1' });
    expect((await page.evaluate(() => globalThis.printed)).slice(0, 2)).toEqual([
      [800, ''],
      [10, expect.stringMatching(/^This shows 10 of 1,200 rows\..*respondents\.csv/)],
    ]);
    expect(await column(ITEMS, 1)).toHaveLength(10);
  });

  test.each([1400, 360])('fits the paper from %i pixels, and names its filter', async (width) => {
    const { page, filter, layOutForPaper } = await open('survey', { width });
    await filter(ITEMS, 'village');
    await layOutForPaper();
    expect(await page.$eval(`${ITEMS} p`, (note) => note.innerText)).toMatch(
      /^Filtered by “village”\. This shows 12 of 36 rows\./,
    );
    for (const paper of [680, 450]) {
      await page.setViewport({ width: paper, height: 1000 });
      const rights = await page.$$eval('table', (all) =>
        all.map((table) => table.getBoundingClientRect().right),
      );
      expect(Math.max(...rights)).toBeLessThanOrEqual(paper);
    }
  });

  test('says so if the page cannot hold it, and offers no part as the whole', async () => {
    const { page, column, filter, textsOf } = await open('vast');
    const text = await page.$eval(RESPONDENTS, (figure) => figure.innerText);
    expect(text).toContain('The page holds 666 of 30,000 rows, from among the ablest');
    expect(text).toContain('All are in the run’s respondents.csv.');
    expect(await textsOf(`${RESPONDENTS} button`)).not.toContain('Save as CSV');
    const { id } = weakestOf(results.vast);
    await filter(RESPONDENTS, id);
    expect(await column(RESPONDENTS, 1)).toEqual([id]);
  });

  test('has its first rows without the script', async () => {
    const { column, textsOf } = await open('long', { hasScript: false });
    expect(await column(ITEMS, 1)).toHaveLength(120);
    expect((await textsOf(`${ITEMS} p`))[0]).toMatch(/120 of 800 rows.*items\.csv/);
  });
});
