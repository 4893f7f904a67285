// A default fit in the page, beside the command's: `node bench/page.js FILE`. Use a quiet machine.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { gzipSync } from 'node:zlib';
import { web } from '../dist/src/index.js';
import { launchChromium } from '../scripts/chromium.js';

const TURNS = 3;
const file = process.argv[2];
const scratch = mkdtempSync(join(tmpdir(), 'condorcet-'));

async function secondsOf(work) {
  const began = performance.now();
  await work();
  return Math.round((performance.now() - began) / 10) / 100;
}

const command = (...flags) =>
  execFileSync(process.execPath, ['dist/src/cli/main.js', 'fit', file, ...flags], {
    stdio: 'ignore',
  });

const browser = await launchChromium();
const page = await browser.newPage();
await page.goto((await web({ port: 0 })).url);
await (await page.waitForSelector('[name=responses]')).uploadFile(file);
await page.waitForSelector('#fit:enabled', { visible: true });

const rows = [];
for (let turn = 1; turn <= TURNS; turn++) {
  rows.push({
    command: await secondsOf(() => command()),
    'command, saving the run': await secondsOf(() => command('--out', join(scratch, String(turn)))),
    'page, click to kept run': await secondsOf(async () => {
      await page.click('#fit');
      await page.waitForSelector(`#list li:nth-child(${turn})`, { timeout: 0 });
    }),
  });
  await (await (await page.$('iframe')).contentFrame()).waitForSelector('figure svg');
}
console.table(rows);
console.log(
  `The page is ${gzipSync(readFileSync('dist/web/index.html')).length} bytes, compressed.`,
);
await browser.close();
rmSync(scratch, { recursive: true });
process.exit();
