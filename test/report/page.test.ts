import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { findChromium, launchChromium } from '../../scripts/chromium.js';
import { fit } from '../../src/index.js';
import { SMALL } from '../store/support.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();

const ODD_NAMES = ['<script>', '</script>', '<!--', '__proto__', '<img src=//x>', '&amp;'];
const LONG_NAME = `Is it true ${'that this question goes on and on, '.repeat(3)}or not?`;

describe.skipIf(findChromium() === undefined)('in Chromium', () => {
  const seen = { errors: [], requests: [] };
  let browser, page, result, url;

  beforeAll(async () => {
    const [header, ...rows] = readFileSync('examples/two-camps.csv', 'utf8').trim().split(/\r?\n/);
    const columns = header.split(',').slice(0, 25);
    columns.splice(1, 8, ...ODD_NAMES, `"${LONG_NAME}"`, 'odd\uffff');
    const table = rows.slice(10).map((row) => row.split(',').slice(0, 25));
    table[0][0] = '</td><b>';
    writeFileSync(at('<i>.csv'), [columns, ...table].join('\n'));
    result = await fit(at('<i>.csv'), { ...SMALL, out: at('run') });

    mkdirSync(at('saved'));
    browser = await launchChromium({
      downloadBehavior: { policy: 'allow', downloadPath: at('saved') },
    });
    page = await browser.newPage();
    page.on('console', (message) => seen.errors.push(message.text()));
    page.on('pageerror', (error) => seen.errors.push(error.message));
    page.on('request', (request) => seen.requests.push(request.url()));
    url = pathToFileURL(at('run', 'report.html')).href;
    await page.goto(url);
  });
  afterAll(() => browser?.close());

  const TABLE = '#answer-key figure.table';
  const textsOf = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
  const column = (index) => textsOf(`${TABLE} tr:not([hidden]) td:nth-child(${index})`);
  const press = (selector, label) =>
    page.$$eval(
      selector,
      (all, text) => all.find((one) => one.textContent === text).click(),
      label,
    );

  test('every figure is drawn, with no error and no request', async () => {
    const marks = await page.$$eval('figure.chart', (figures) =>
      figures.map((figure) => figure.querySelectorAll('svg :is(circle, path, rect)').length),
    );
    expect(marks.length).toBeGreaterThanOrEqual(11);
    expect(Math.min(...marks)).toBeGreaterThan(3);
    expect(seen.errors).toEqual([]);
    expect(seen.requests.filter((request) => !request.startsWith('data:'))).toEqual([url]);
  });

  test("users' names stay text", async () => {
    expect((await column(1)).slice(0, 8)).toEqual([...ODD_NAMES, LONG_NAME, 'odd\ufffd']);
    expect(await textsOf('#answer-key svg text title')).toEqual(expect.arrayContaining(ODD_NAMES));
    expect(await textsOf('#respondents td:first-child')).toContain('</td><b>');
    expect(await page.title()).toBe('Consensus analysis: <i>.csv');
    expect(await page.$$('img, script:not([type])')).toHaveLength(1);
  });

  test('a figure has a long question in full', async () => {
    const lines = await textsOf('#answer-key figure:first-of-type tspan');
    expect(lines.join(' ')).toBe(LONG_NAME);
  });

  test('a table unfolds, sorts both ways, and filters', async () => {
    expect(await column(1)).toHaveLength(10);
    await press(`${TABLE} button`, 'Show all 24');
    const hardestLast = result.items
      .toSorted((a, b) => a.difficulty.mean - b.difficulty.mean)
      .map(({ id }) => id.replace('\uffff', '\ufffd'));
    await press(`${TABLE} th button`, 'Difficulty');
    expect(await column(1)).toEqual(hardestLast);
    await press(`${TABLE} th button`, 'Difficulty');
    expect(await column(1)).toEqual(hardestLast.toReversed());
    await press(`${TABLE} th button`, 'Item');
    expect((await column(1)).filter((id) => id.startsWith('item')).slice(0, 2)).toEqual([
      'item9',
      'item10',
    ]);
    await page.type(`${TABLE} input`, 'SCRIPT');
    expect((await column(1)).sort()).toEqual(['</script>', '<script>']);
  });

  test('a figure saves as an SVG that stands alone', async () => {
    await press('#responses button', 'Save as SVG');
    const title = (await textsOf('#responses figcaption b'))[0];
    const file = at('saved', `figure-${/\d+/.exec(title)}-who-departs-from-the-key-and-where.svg`);
    await vi.waitFor(() => expect(existsSync(file)).toBe(true), { timeout: 60_000 });
    const [root, ...texts] = await page.evaluate(
      (svg) => {
        const parsed = new globalThis.DOMParser().parseFromString(svg, 'image/svg+xml');
        const found = [...parsed.querySelectorAll('text, parsererror')];
        for (const tooltip of parsed.querySelectorAll('title')) tooltip.remove();
        return [parsed.documentElement.namespaceURI, ...found.map((one) => one.textContent)];
      },
      readFileSync(file, 'utf8'),
    );
    expect(root).toBe('http://www.w3.org/2000/svg');
    expect(texts).toEqual(expect.arrayContaining(['With the key', '<script>', 'odd\ufffd']));
    expect(texts.join()).not.toMatch(/error/i);
  });

  test.each([1000, 360])('at %i pixels, no label is cut off or under another', async (width) => {
    await page.setViewport({ width, height: 800 });
    await page.waitForFunction(() => {
      const svg = globalThis.document.querySelector('#responses svg');
      return Number(svg.getAttribute('width')) === svg.parentElement.clientWidth;
    });
    const faults = await page.$$eval('svg', (figures) =>
      figures.flatMap((svg) => {
        const frame = svg.getBoundingClientRect();
        const boxes = [...svg.querySelectorAll('text')].map((text) => ({
          ...text.getBoundingClientRect().toJSON(),
          text: text.textContent,
        }));
        // A box is taller than its letters.
        const meet = (a, b) =>
          Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3 &&
          Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
        return boxes
          .filter(
            (box, index) =>
              box.left < frame.left - 2 ||
              box.right > frame.right + 2 ||
              boxes.slice(0, index).some((other) => meet(box, other)),
          )
          .map(({ text }) => text);
      }),
    );
    expect(faults).toEqual([]);
    expect(await page.$eval('html', (html) => html.scrollWidth)).toBeLessThanOrEqual(width);
    expect(seen.errors).toEqual([]);
  });

  test('its policy refuses any other script, and any request', async () => {
    const refused = await page.evaluate(
      (file) =>
        new Promise((done) => {
          const { document, Image } = globalThis;
          const directives = [];
          document.addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
            if (directives.push(effectiveDirective) === 2) done(directives.sort());
          });
          document.body.append(Object.assign(document.createElement('script'), { text: '1' }));
          new Image().src = file;
        }),
      pathToFileURL(at('run', 'items.csv')).href,
    );
    expect(refused).toEqual(['img-src', 'script-src-elem']);
  });
});
