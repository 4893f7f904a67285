/** The commands that take up a saved run. */
import { type Command, Option } from 'commander';
import type { ExportOptions } from '../../commands/export.js';
import type { MergeOptions } from '../../commands/merge.js';
import type { ResumeOptions } from '../../commands/resume.js';
import { STANDARD_OUTPUT } from '../../platform/output.js';
import {
  addOptions,
  addToList,
  deviceOption,
  forceOption,
  numberOption,
  outputOptions,
  strictOption,
  threadsOption,
  timeLimitOption,
  type OutputFlags,
} from '../flags/common.js';
import { presentFit, type FitFlags } from '../present-fit.js';
import { present } from '../present.js';

const RUN = 'a folder that "condorcet fit --out" wrote';

export function addResumeCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('resume')
    .summary('finish or extend a saved run')
    .description(
      'Go on with a saved run, exactly as if it had never stopped. One that has finished is reported, and gets back any result that is missing or cut short.',
    )
    .argument('<run>', RUN)
    .addHelpText(
      'after',
      '\nExamples:\n  condorcet resume run\n  condorcet resume run --draws 2000',
    )
    .action((path: string, flags: ResumeOptions & FitFlags) =>
      presentFit(
        { ...flags, signal },
        async (options, onCheckpoint) =>
          (await import('../../commands/resume.js')).resumeFit(path, { ...options, onCheckpoint }),
        { out: path, isSaved: true },
      ),
    );
  addOptions(command, [
    numberOption('--draws <total>', 'the draws that each chain is to have in all'),
    timeLimitOption(),
    numberOption('--memory <mb>', 'the memory to stay within (default: what the run had)'),
    new Option('--force', 'write all the results again, even over edited ones'),
    new Option('--abandon', 'drop an unfinished extension or replacement; keep the run before it'),
    deviceOption(),
    threadsOption(),
    ...outputOptions(),
    strictOption(),
  ]);
}

export function addMergeCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('merge')
    .summary('join the shards of a run')
    .description('Join all the shards of "fit --shard" into the run that one machine would make.')
    .argument('<run...>', 'the folder of each shard, in any order')
    .addHelpText('after', '\nExample:\n  condorcet merge shard-* --out run')
    .action((paths: string[], flags: MergeOptions & FitFlags) =>
      presentFit(
        { ...flags, signal },
        async (options) => (await import('../../commands/merge.js')).mergeFit(paths, options),
        flags,
      ),
    );
  addOptions(command, [
    new Option('--out <run>', 'a folder for the whole run').makeOptionMandatory(),
    forceOption(),
    threadsOption(),
    ...outputOptions(),
    strictOption(),
  ]);
}

export function addExportCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('export')
    .summary("write a saved run's draws, or its responses' fit, as CSV")
    .description("Write a saved run's draws as the CSV that R's posterior::as_draws_df takes.")
    .argument('<run>', RUN)
    .addHelpText(
      'after',
      '\nExamples:\n  condorcet export run --out draws.csv\n  condorcet export run --out ability.csv --variables ability --ids --thin 10',
    )
    .action(async (path: string, flags: ExportOptions & OutputFlags) => {
      await present(
        { ...flags, signal },
        async (options) => (await import('../../commands/export.js')).exportDraws(path, options),
        async (result) => (await import('../summary/saved.js')).summarizeExport(result),
        flags.out === STANDARD_OUTPUT,
      );
    });
  addOptions(command, [
    new Option('--out <file>', 'the CSV file; - is standard output').makeOptionMandatory(),
    numberOption('--thin <n>', 'write one draw in this many (default: 1)'),
    new Option('--variables <list>', 'such as ability,key (default: all)').argParser(addToList),
    new Option('--ids', 'name columns by id, as ability[professor], and not by number'),
    new Option('--cells', 'a row for each response, with its fitted probability and p-value'),
    new Option('--force', "replace a file that is not this run's own unedited export"),
    threadsOption(),
    ...outputOptions(),
  ]);
}
