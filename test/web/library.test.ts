import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build as esbuild } from 'esbuild';
import { build as vite } from 'vite';
import { beforeAll, describe, expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { hasChromium } from '../report/browser.js';
import { scratchFolder } from '../support/command.js';
import { closeTo, siteVisitor } from './visitor.js';

const at = scratchFolder();
const TEXT = readFileSync('examples/two-camps.csv', 'utf8');
const OPTIONS = { chains: 16, draws: 100, cultures: 2, seed: 3, threads: 2 };
const MATRIX = [
  [1, 0, 1, 1],
  [1, 0, 1, 0],
  [1, 1, 1, 0],
];
const RECORDS = MATRIX.flatMap((row, worker) =>
  row.map((label, task) => ({ worker, task, label })),
);

const numbersOf = ({ items, respondents, fit, checks, convergence }) => ({
  items,
  respondents,
  fit,
  checks,
  convergence,
});

describe.skipIf(!hasChromium)('the library, in a project of the user’s', () => {
  const visit = siteVisitor(at);
  let expected;
  beforeAll(async () => {
    mkdirSync(at('project', 'node_modules'), { recursive: true });
    symlinkSync(resolve('.'), at('project', 'node_modules', 'condorcet-mcmc'));
    writeFileSync(
      at('project', 'main.js'),
      "import { fit } from 'condorcet-mcmc'; window.fit = fit;",
    );
    const page = '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>';
    writeFileSync(at('project', 'index.html'), page);
    await vite({
      root: at('project'),
      base: './',
      logLevel: 'error',
      build: { outDir: at('site', 'vite'), minify: false },
    });
    await esbuild({
      entryPoints: [at('project', 'main.js')],
      bundle: true,
      format: 'esm',
      outdir: at('site', 'isolated'),
    });
    cpSync(at('project', 'index.html'), at('site', 'isolated', 'index.html'));
  });

  test.each([
    ['Vite, with no shared memory', 'vite/', false],
    ['esbuild, with it', 'isolated/', true],
  ])('gives the numbers of Node.js under %s', async (_, path, isShared) => {
    const { page } = await visit(path);
    const inPage = await page.evaluate(
      async (bytes, options, ...sources) => [
        crossOriginIsolated,
        await window.fit(new File([Uint8Array.from(bytes)], 'camps.csv.gz'), options),
        ...(await Promise.all(
          sources.map((source) => window.fit(source, { method: 'em', seed: 1, threads: 2 })),
        )),
      ],
      [...gzipSync(TEXT)],
      OPTIONS,
      MATRIX,
      RECORDS,
    );
    const inNode = await (expected ??= Promise.all([
      fit(new File([TEXT], 'camps.csv'), OPTIONS),
      ...[MATRIX, RECORDS].map((source) => fit(source, { method: 'em', seed: 1 })),
    ]));
    expect([inPage[0], ...inPage.slice(1).map(numbersOf)]).toEqual([
      isShared,
      ...inNode.map(numbersOf).map(closeTo),
    ]);
  });
});
