/**
 * How near its `--time-limit` a whole saved fit ends: `node dist/bench/time-limit.js FILE:SECONDS...`.
 * It fails if one passes its limit without saying so.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { FitResult } from '../src/index.js';
import { runCondorcet } from './support/command.js';
import { timed } from './support/processes.js';

const rows = [];
for (const given of process.argv.slice(2)) {
  const [, file, limit] = /^(.+):([\d.]+)$/.exec(given) ?? ['', given, '10'];
  const out = mkdtempSync(join(tmpdir(), 'condorcet-limit-'));
  try {
    const { value, seconds } = await timed(() =>
      runCondorcet(['fit', file, '--json'], { 'time-limit': limit, seed: 1, out }),
    );
    const summary = JSON.parse(value) as FitResult;
    const isSaid = summary.warnings.some(({ code }) => code === 'time-limit-passed');
    if (seconds > Number(limit) && !isSaid) process.exitCode = 1;
    rows.push({
      ...{ file, limit: Number(limit), seconds: Number(seconds.toFixed(1)), isSaid },
      sweeping: Number(summary.seconds.sampling.toFixed(1)),
      stoppedBy: summary.convergence?.stoppedBy,
      checked: summary.checks?.draws ?? 0,
    });
  } finally {
    rmSync(out, { recursive: true });
  }
}
console.table(rows);
