/** `simd` beside another checkout: `node dist/bench/peers/beside-release.js --help`. Use a quiet machine. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import type { BenchResult } from '../../src/commands/bench/result.js';
import { Beside } from '../support/beside.js';
import { runCondorcet } from '../support/command.js';
import { someOf, wholeNumber } from '../support/flags.js';
import { runOurs } from './contestants.js';
import { fileOf, flagsOf, WORKLOADS, type WorkloadName } from './workloads.js';

const NAMES = Object.keys(WORKLOADS) as WorkloadName[];

/** The smallest ESS is noisy, so where a fit is short there are several, each with its own seed. */
const FITS: Partial<Record<WorkloadName, number>> = {
  '40x40': 8,
  bluebird: 6,
  rte: 3,
  '1000x100': 2,
};
const BENCH_TURNS = 3;

const options = program
  .description('Times this checkout and another by turns, on the workloads of the race.')
  .argument('<folder>', 'holds bluebird/label.csv and rte/label.csv')
  .requiredOption('--base <folder>', 'a built checkout; its extended fits take their own engine')
  .option('--workloads <names>', 'which to time', someOf(NAMES), NAMES)
  .option('--repeats <n>', 'multiplies the turns', wholeNumber, 1)
  .parse()
  .opts<{ base: string; workloads: WorkloadName[]; repeats: number }>();

const beside = new Beside(options.base);
const scratch = mkdtempSync(join(tmpdir(), 'condorcet-release-'));
try {
  for (const name of options.workloads) {
    const file = await fileOf(name, program.args[0], scratch, 1);
    const { options: asked, ourDraws: draws } = WORKLOADS[name];
    const isPlain = 'baseRate' in asked;
    const entry = { file, flags: flagsOf(asked), chains: 32, warmup: 300, draws };
    const fits = await beside.byTurns((FITS[name] ?? 1) * options.repeats, (checkout, seed) =>
      runOurs(isPlain || checkout !== options.base ? 'simd' : 'auto', entry, { seed, checkout }),
    );
    beside.note(`${name}: seconds`, fits, (fit) => fit.seconds);
    beside.note(`${name}: smallest ESS a second`, fits, (fit) => fit.ess / fit.seconds);
    if (!isPlain) continue;
    const speeds = await beside.byTurns(BENCH_TURNS * options.repeats, (checkout) =>
      sweepSpeed(file, checkout),
    );
    beside.note(`${name}: million response-sweeps a second`, speeds, (speed) => speed);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
beside.print();

async function sweepSpeed(file: string, checkout: string): Promise<number> {
  const flags = { engines: 'simd', chains: 32, threads: 1, time: 0.5, repeats: 5, seed: 1 };
  const printed = await runCondorcet(['bench', file, '--json'], flags, checkout);
  const [{ timings }] = (JSON.parse(printed) as BenchResult).engines;
  return (timings[0].responseSweepsPerSecond ?? NaN) / 1e6;
}
