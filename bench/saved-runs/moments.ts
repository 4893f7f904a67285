/**
 * Copies a run's folder before every rename and removal of a fit, an extension and a rewrite, which is what a kill
 * would leave there. Each copy must resume to the same tables and draws as the run left alone.
 */
import { cpSync, existsSync, mkdtempSync, promises, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fit, resume } from '../../src/index.js';
import { checksumOf } from '../../src/platform/disk.js';
import { repositoryPath } from '../support/processes.js';

const folder = mkdtempSync(join(tmpdir(), 'condorcet-moments-'));
const out = join(folder, 'run');
const SMALL = { seed: 1, chains: 6, warmup: 20, draws: 12, checks: false, saveWarmup: true };
const STEPS = {
  fit: () => fit(repositoryPath('examples/medical.csv'), { ...SMALL, out }),
  extension: () => resume(out, { draws: 20 }),
  rewrite: () => resume(out, { force: true }),
};

let copies: string[] | null = null;
for (const name of ['rename', 'rm'] as const) {
  const change = promises[name] as (...given: unknown[]) => Promise<void>;
  promises[name] = (...given: unknown[]) => {
    if (copies && existsSync(join(out, 'run.json'))) {
      copies.push(mkdtempSync(join(folder, 'copy-')));
      const filter = (path: string): boolean => !path.includes('.lock');
      cpSync(out, copies[copies.length - 1], { recursive: true, filter });
    }
    return change(...given);
  };
}
syncBuiltinESMExports();

async function contentOf(run: string): Promise<string> {
  const names = ['draws.zarr', 'items.csv', 'respondents.csv'];
  return (await Promise.all(names.map((name) => checksumOf(join(run, name))))).join();
}

try {
  for (const [name, step] of Object.entries(STEPS)) {
    const before = await contentOf(out);
    const made: string[] = (copies = []);
    await step();
    copies = null;
    // Before its first checkpoint, an extension has not begun.
    const allowed = [before, await contentOf(out)];
    let whole = 0;
    for (const copy of made) {
      await resume(copy);
      whole += Number(allowed.includes(await contentOf(copy)));
    }
    console.log(`${name}: ${whole} of ${made.length} moments lose nothing`);
    if (whole < made.length) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
