import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };
const SUBPATH = '/some/where/';
const PATIENCE = { timeout: 60_000, interval: 50 };

/** Versions of V8 differ in the last bit of `Math.exp` and `Math.log`. */
export const closeTo = (value) =>
  JSON.parse(JSON.stringify(value), (_, each) =>
    typeof each === 'number' ? expect.closeTo(each, 9) : each,
  );

/** Serves `at('site')` under a sub-path, with no header but the type, to a browser. Any error in a page fails the test. */
export function siteVisitor(at) {
  const [errors, served] = [[], []];
  const server = createServer(({ url }, response) => {
    served.push(url);
    const path = join(at('site'), url.replace(SUBPATH, '').replace(/(^|\/)$/, '$1index.html'));
    if (!existsSync(path)) return response.writeHead(404).end();
    const isolation = url.includes('isolated') && {
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    };
    response
      .writeHead(200, { 'content-type': TYPES[extname(path)], ...isolation })
      .end(readFileSync(path));
  });
  let browser;
  beforeAll(async () => {
    mkdirSync(at('saved'));
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    browser = await launchChromium({
      args: ['--no-sandbox', '--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'],
      downloadBehavior: { policy: 'allow', downloadPath: at('saved') },
    });
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    server.close();
  });

  return async (path = '', { width = 1000, scheme = 'light' } = {}) => {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    await page.setViewport({ width, height: 900 });
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
    await page.goto(`http://127.0.0.1:${server.address().port}${SUBPATH}${path}`);
    return { page, errors, served, ...actionsOn(page, at('saved')) };
  };
}

function actionsOn(page, downloads) {
  const textOf = (selector) => page.$eval(selector, (one) => one.innerText).catch(() => '');
  const until = (selector, pattern) =>
    vi.waitFor(async () => expect(await textOf(selector)).toMatch(pattern), PATIENCE);
  const press = async (label) =>
    (await page.waitForSelector(`button::-p-text(${label})`, { visible: true })).click();
  const settled = () => page.waitForSelector('#reading:not([aria-busy]) h3');
  const give = async (name, ...paths) =>
    (await page.waitForSelector(`[name=${name}]`)).uploadFile(...paths);
  const set = async (values) => {
    for (const [name, value] of Object.entries(values)) {
      await page.$eval(
        `[name=${name}]`,
        (control, text) => {
          control.value = text;
          control.dispatchEvent(new Event('change'));
        },
        String(value),
      );
      await settled();
    }
  };
  /** Presses a button, and waits for one more outcome, or says what the page said. */
  const produce = async (label, meanwhile) => {
    const before = await page.$$eval('#list li', (all) => all.length);
    await press(label);
    await meanwhile?.();
    await page.waitForSelector(`#list li:nth-child(${before + 1}), #monitor .notice`);
    expect(await textOf('#monitor')).toBe('');
  };
  return {
    ...{ textOf, until, press, give, set, produce },
    async read(...paths) {
      await give('responses', ...paths);
      await until('#reading h3', paths[0].split('/').at(-1));
      await settled();
    },
    async report() {
      const frame = await (await page.waitForSelector('iframe')).contentFrame();
      await frame.waitForSelector('figure svg');
      return frame;
    },
    async download(label, name = label) {
      const path = join(downloads, name);
      rmSync(path, { force: true });
      await press(label);
      await vi.waitFor(() => expect(existsSync(path)).toBe(true), PATIENCE);
      return path;
    },
  };
}
