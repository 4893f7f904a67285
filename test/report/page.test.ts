import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { SMALL } from '../store/support.js';
import { scratchFolder } from '../support/command.js';
import { hasChromium, reportOpener } from './browser.js';
import { ARABIC, ENDLESS, FOODS, GRID, HEBREW, JAPANESE, THAI, writeSurvey } from './questions.js';

const at = scratchFolder();
const KEY = '#answer-key figure.chart:first-of-type';
const ITEMS = '#answer-key figure.table';
const ODD_NAMES = ['<script>', '</script>', '<!--', '__proto__', '<img src=//x>', '&amp;'];
const QUESTIONS = [...ODD_NAMES, 'odd\uffff', ...GRID, ENDLESS, JAPANESE, THAI, ARABIC, HEBREW];
const [NO, YES] = ['לא!', 'כן!'];
/** Each differs from several others, and from each in another place. */
const CROSSED = Array.from({ length: 54 }, (_, index) =>
  [...index.toString(3).padStart(4, '0')]
    .map((digit) => `incomprehensibly_${FOODS[digit]} as the others are`)
    .join(' '),
);

/** The names on the axes, each whole and as it is drawn. */
const labelsIn = (page, selector) =>
  page.$$eval(`${selector} [aria-label$="tick label"] text:has(title)`, (all) =>
    all.map((text) => {
      const plain = (node) => node.textContent.replace(/[\u2066-\u2069]/g, '');
      const lines = [...text.childNodes].filter(({ nodeName }) => nodeName !== 'title');
      return { name: plain(text.querySelector('title')), lines: lines.map(plain) };
    }),
  );

/** Where two parts of one text are drawn, if the selector has a text with both. */
const leftsOf = (page, selector, parts) =>
  page.$$eval(
    selector,
    (all, parts) => {
      const node = all
        .flatMap((one) => [...one.childNodes])
        .find(({ data }) => parts.every((part) => data?.includes(part)));
      return parts.map((part) => {
        const range = new globalThis.Range();
        range.setStart(node, node.data.indexOf(part));
        range.setEnd(node, node.data.indexOf(part) + part.length);
        return range.getBoundingClientRect().left;
      });
    },
    parts,
  );

describe.skipIf(!hasChromium)('the page, in Chromium', () => {
  const open = reportOpener(at);

  beforeAll(async () => {
    writeSurvey(at('<i>.csv'), QUESTIONS, { names: ['</td><b>'], labels: [NO, YES] });
    await fit(at('<i>.csv'), { ...SMALL, yes: [YES], include: ['</td><b>'], out: at('run') });
    writeSurvey(at('crossed.csv'), CROSSED);
    await fit(at('crossed.csv'), { seed: 1, method: 'em', threads: 1, out: at('crossed') });
  });

  test('every figure is drawn, with no request', async () => {
    const { page, requests } = await open('run');
    const marks = await page.$$eval('figure.chart', (figures) =>
      figures.map((figure) => figure.querySelectorAll('svg :is(circle, path, rect)').length),
    );
    expect(marks.length).toBeGreaterThanOrEqual(11);
    expect(Math.min(...marks)).toBeGreaterThan(3);
    expect(requests.filter((request) => !request.startsWith('data:'))).toEqual([page.url()]);
  });

  test("users' names stay text, and a table has them whole", async () => {
    const { page, column, press, textsOf } = await open('run');
    await press(ITEMS, `Show all ${QUESTIONS.length}`);
    await press('#respondents', 'Show all 20');
    const names = QUESTIONS.with(ODD_NAMES.length, 'odd\ufffd');
    expect(await column(ITEMS, 1)).toEqual(names);
    expect((await labelsIn(page, KEY)).map(({ name }) => name).sort()).toEqual(names.sort());
    expect(await textsOf('#respondents td:first-child')).toContain('</td><b>');
    expect(await page.title()).toBe('Consensus analysis: <i>.csv');
    expect(await page.$$('img, script:not([type])')).toHaveLength(1);
  });

  test('a figure wraps a long question, with or without spaces', async () => {
    for (const [width, question, space] of [
      [1000, GRID[0], ' '],
      [480, JAPANESE, ''],
      [480, THAI, ''],
    ]) {
      const { page } = await open('run', { width });
      const { lines } = (await labelsIn(page, KEY)).find(({ name }) => name === question);
      expect(lines.length).toBeGreaterThan(1);
      expect(lines.join(space)).toBe(question);
      // No line starts with a vowel sign, or with punctuation.
      expect(lines.filter((line) => /^[\p{M}\p{Po}]/u.test(line))).toEqual([]);
    }
  });

  test('a question that is abridged keeps what tells it apart', async () => {
    const { page } = await open('run', { width: 360 });
    for (const figure of [KEY, '#responses']) {
      const labels = await labelsIn(page, figure);
      for (const [index, question] of GRID.entries())
        expect(labels.find(({ name }) => name === question).lines.join()).toContain(FOODS[index]);
    }
  });

  test.each([1000, 360])('at %i pixels, no two questions have one label', async (width) => {
    const { page } = await open('crossed', { width });
    const labels = await labelsIn(page, KEY);
    expect(new Set(labels.map(({ lines }) => lines.join())).size).toBe(CROSSED.length);
  });

  test('right-to-left text reads from the right, in figures, tables and sentences', async () => {
    const { page, press } = await open('run');
    await press(ITEMS, `Show all ${QUESTIONS.length}`);
    for (const [selector, ...parts] of [
      [`${KEY} tspan`, 'COVID', 'לדעתך'],
      [`${KEY} tspan`, 'שלך', '?'],
      [`${ITEMS} td`, 'COVID', 'לדעתך'],
      [`${ITEMS} td`, 'כן', '!'],
      ['#answer-key > p', 'לא', '!'],
      [`${KEY} text`, 'כן', '!'],
    ]) {
      const [first, second] = await leftsOf(page, selector, parts);
      expect(first, `${parts} in ${selector}`).toBeGreaterThan(second);
    }
  });

  test('the key is one column, in which each item has one mark', async () => {
    const { page, layOutForPaper } = await open('crossed');
    const check = async () => {
      const [names, marks] = await page.$eval(KEY, (figure) =>
        ['[aria-label="y-axis tick label"] text', '[aria-label="dot"] > :has(title)'].map((part) =>
          [...figure.querySelectorAll(part)].map((one) => {
            const { right, top, height } = one.getBoundingClientRect();
            return {
              right,
              middle: top + height / 2,
              text: one.querySelector('title').textContent,
            };
          }),
        ),
      );
      expect(marks).toHaveLength(CROSSED.length);
      for (const { right, middle, text } of names) {
        expect(Math.abs(right - names[0].right)).toBeLessThan(2);
        const level = marks.filter((mark) => Math.abs(mark.middle - middle) < 6);
        expect(level.map((mark) => mark.text.split(':')[0])).toEqual([text]);
      }
    };
    await check();
    await layOutForPaper();
    await check();
    const heights = await page.$$eval(`${KEY} svg`, (all) =>
      all.map((svg) => Number(svg.getAttribute('height'))),
    );
    expect(heights.length).toBeGreaterThan(1);
    expect(Math.max(...heights)).toBeLessThan(1000);
  });

  test('a figure saves as an SVG that stands alone, and is light', async () => {
    const { page, save, textsOf } = await open('run', { scheme: 'dark' });
    const [number] = /\d+/.exec((await textsOf('#responses figcaption b'))[0]);
    const svg = await save('#responses', `figure-${number}-who-departs-from-the-key-and-where.svg`);
    const [root, ...texts] = await page.evaluate((source) => {
      const parsed = new globalThis.DOMParser().parseFromString(source, 'image/svg+xml');
      const found = [...parsed.querySelectorAll('text, parsererror')];
      for (const tooltip of parsed.querySelectorAll('title')) tooltip.remove();
      return [parsed.documentElement.namespaceURI, ...found.map((one) => one.textContent)];
    }, svg);
    expect(root).toBe('http://www.w3.org/2000/svg');
    expect(texts).toEqual(expect.arrayContaining(['With the key', '<script>', 'odd\ufffd']));
    expect(texts.join()).not.toMatch(/error/i);
    expect(svg).not.toContain('light-dark');
  });

  test('is dark as the system or the reader says, but not on paper', async () => {
    const { page, press, layOutForPaper } = await open('run', { scheme: 'dark' });
    const theme = async () => {
      const [paper, ...inks] = await page.evaluate(() =>
        [
          ['body', 'backgroundColor'],
          ...['body', 'figcaption', 'nav a', 'td', '.tools button'].map((part) => [part, 'color']),
          ['svg text', 'fill'],
          ['circle', 'fill'],
        ].map(
          ([part, paint]) =>
            globalThis.getComputedStyle(globalThis.document.querySelector(part))[paint],
        ),
      );
      for (const ink of inks) expect(contrast(paper, ink), ink).toBeGreaterThan(4.5);
      return luminance(paper) < 0.5 ? 'dark' : 'light';
    };
    expect(await theme()).toBe('dark');
    await press('nav', 'Light or dark');
    expect(await theme()).toBe('light');
    await press('nav', 'Light or dark');
    expect(await theme()).toBe('dark');
    await page.pdf({ pageRanges: '1' });
    expect(await theme()).toBe('dark');
    await layOutForPaper();
    expect(await theme()).toBe('light');
  });

  test.each([1000, 360])('at %i pixels, no label is cut off or under another', async (width) => {
    const { page } = await open('run', { width: 700 });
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
  });

  test('its policy refuses any other script, and any request', async () => {
    const { page, errors } = await open('run');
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
    await expect.poll(() => errors.length).toBe(2);
    errors.length = 0;
  });
});

/** As WCAG 2 defines them, of colours such as `rgb(20, 24, 29)`. */
function luminance(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map((byte) => {
    const value = byte / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(...colours) {
  const levels = colours.map((colour) => luminance(colour) + 0.05);
  return Math.max(...levels) / Math.min(...levels);
}
