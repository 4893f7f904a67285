import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { findChromium, launchChromium } from '../../scripts/chromium.js';

export const hasChromium = findChromium() !== undefined;

/** In pixels: A4 less the report's margins. */
const PAPER_WIDTH = 680;

/** Gives what opens a run's report, with a reader's actions on it. Any error in a page fails the test. */
export function reportOpener(at) {
  const errors = [];
  let browser;
  beforeAll(async () => {
    mkdirSync(at('saved'));
    browser = await launchChromium({
      downloadBehavior: { policy: 'allow', downloadPath: at('saved') },
    });
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  let page;
  return async (run, { width = 1000, scheme = 'light', hasScript = true } = {}) => {
    await page?.close();
    page = await browser.newPage();
    const requests = [];
    page.on('console', (message) => errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('request', (request) => requests.push(request.url()));
    await page.setViewport({ width, height: 800 });
    await page.setJavaScriptEnabled(hasScript);
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    await page.goto(pathToFileURL(at(run, 'report.html')).href);
    return { page, errors, requests, ...actionsOn(page, at('saved')) };
  };
}

function actionsOn(page, downloads) {
  const textsOf = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
  const press = (within, label) =>
    page.$$eval(
      `${within} button`,
      (all, text) => all.find((one) => one.textContent === text).click(),
      label,
    );
  return {
    textsOf,
    press,
    column: (table, index) => textsOf(`${table} td:nth-child(${index})`),
    async filter(table, query) {
      await page.$eval(`${table} input`, (input) => (input.focus(), input.select()));
      await page.keyboard.sendCharacter(query);
    },
    /** The text of the file. */
    async save(within, name) {
      const file = `${downloads}/${name}`;
      rmSync(file, { force: true });
      await press(within, `Save as ${name.slice(-3).toUpperCase()}`);
      await vi.waitFor(() => expect(existsSync(file)).toBe(true), { timeout: 60_000 });
      return readFileSync(file, 'utf8');
    },
    /** Takes the steps that printing does, and stops while the page is laid out for paper. */
    async layOutForPaper() {
      await page.evaluate(() => globalThis.dispatchEvent(new Event('beforeprint')));
      await page.emulateMediaType('print');
      await page.setViewport({ width: PAPER_WIDTH, height: 1000 });
    },
  };
}
