/** `webgpu` beside another checkout: `node dist/bench/peers/webgpu-beside-release.js --help`. Use a quiet machine. */
import { program } from 'commander';
import type { BenchResult, EngineBench } from '../../src/commands/bench/result.js';
import { Beside } from '../support/beside.js';
import { runCondorcet } from '../support/command.js';
import { positiveNumber, wholeNumber } from '../support/flags.js';

const { base, turns, ...flags } = program
  .description('Runs `condorcet bench` in this checkout and another by turns.')
  .requiredOption('--base <folder>', 'a built checkout')
  .option('--turns <n>', 'of each', wholeNumber, 2)
  .option('--sizes <NxM,...>', 'as for bench', '40x40,1000x100')
  .option('--chains <N,...>', 'as for bench; give a GPU 1024', '32')
  .option('--model <name>', 'as for bench', 'gcm3')
  .option('--time <seconds>', 'as for bench', positiveNumber, 2)
  .parse()
  .opts<{ base: string; turns: number } & Record<'sizes' | 'chains' | 'model' | 'time', string>>();

const beside = new Beside(base);
const benches = await beside.byTurns(turns, async (checkout, seed): Promise<EngineBench> => {
  const all = { ...flags, engines: 'webgpu', repeats: 5, seed };
  const printed = await runCondorcet(['bench', '--json'], all, checkout);
  return (JSON.parse(printed) as BenchResult).engines[0];
});
const [[{ device, timings }]] = benches;
timings.forEach(({ respondents, items, chains }, at) => {
  const size = `${respondents} × ${items}, ${chains} chains`;
  beside.note(
    `${size}: million response-sweeps a second`,
    benches,
    (own) => (own.timings[at].responseSweepsPerSecond ?? NaN) / 1e6,
  );
  beside.note(
    `${size}: smallest ESS a second`,
    benches,
    (own) => own.timings[at].fit?.essPerSecond ?? NaN,
  );
});
beside.print(device);
