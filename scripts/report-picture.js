// Remakes docs/guide/report.png from examples/medical.csv. Run it after `npm run build`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fit } from '../dist/src/index.js';
import { launchChromium } from './chromium.js';

const WIDTH = 880;

const out = mkdtempSync(join(tmpdir(), 'condorcet-'));
const browser = await launchChromium();
try {
  await fit('examples/medical.csv', { seed: 1, engine: 'simd', out });
  const page = await browser.newPage();
  await page.setViewport({ width: WIDTH, height: 600 });
  await page.goto(pathToFileURL(join(out, 'report.html')).href);
  await page.addStyleTag({
    content: 'nav, h2, section > p, .tools { display: none } body { padding-top: 1.5rem }',
  });
  const { y, height } = await (await page.$('figure svg')).boundingBox();
  const clip = { x: 0, y: 0, width: WIDTH, height: Math.ceil(y + height) + 20 };
  await page.screenshot({ path: 'docs/guide/report.png', clip });
} finally {
  await browser.close();
  rmSync(out, { recursive: true });
}
