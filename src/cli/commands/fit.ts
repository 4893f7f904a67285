import { type Command, Option } from 'commander';
import type { FitOptions } from '../../options/fit.js';
import { startSpareWorker } from '../../platform/worker.js';
import { addGroup, forceOption } from '../flags/common.js';
import { addFitOptions } from '../flags/fit.js';
import { presentFit, type FitFlags } from '../present-fit.js';

const EXAMPLES = `
Examples:
  condorcet fit examples/medical.csv
  condorcet fit survey.xlsx --items Q1:Q20 --yes Agree --missing 9
  condorcet fit examples/two-camps.csv --cultures 2
  condorcet fit labels.csv --seed 1 --strict --json > result.json`;

/** What most fits give their threads to run. */
const USUAL_SERVICES = ['engines/simd/slice.js', 'diagnostics/summary/summarizer.js'];

export function addFitCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('fit')
    .summary('find the answer key, and who knows it')
    .description(
      "Find the answer key, each respondent's ability and bias, and each item's difficulty.",
    )
    .addHelpText('after', EXAMPLES)
    .action(async (files: string[], flags: FitOptions & FitFlags) => {
      if (flags.threads !== 1) startSpareWorker(USUAL_SERVICES);
      await presentFit(
        { ...flags, signal },
        async (options, onCheckpoint) =>
          (await import('../../commands/fit.js')).runFit(files, { ...options, onCheckpoint }),
        flags,
      );
    });
  addFitOptions(command);
  addGroup(command, 'Saving:', [
    new Option('--out <run>', 'a folder for the results, the draws and checkpoints'),
    forceOption(),
    new Option('--save-warmup', 'keep the draws of warm-up too'),
    new Option('--shard <i/n>', 'run one share of the chains, for "condorcet merge" to join'),
  ]);
}
