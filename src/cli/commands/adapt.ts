import { type Command, Option } from 'commander';
import type { AdaptOptions } from '../../commands/adapt/contract.js';
import * as flags from '../flags/common.js';
import { present } from '../present.js';

export function addAdaptCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('adapt')
    .summary('give an adaptive test on the items of a saved run')
    .description(
      'Ask the most telling item of a saved item response fit, read the response, and go on until the ability is known well enough.',
    )
    .argument('<run>', flags.RUN)
    .addHelpText(
      'after',
      '\nExamples:\n  condorcet adapt run\n  condorcet adapt run --simulate 200',
    )
    .action(async (path: string, given: AdaptOptions & flags.OutputFlags) => {
      await present(
        { ...given, signal },
        async (options) => {
          const { adapt } = await import('../../commands/adapt/adapt.js');
          if (options.simulate !== undefined) return adapt(path, options);
          const { withExaminer } = await import('../examiner.js');
          return withExaminer(signal, (respond) =>
            adapt(path, { ...options, onProgress: undefined, respond }),
          );
        },
        async (result) => (await import('../summary/adapt.js')).summarizeAdapt(result),
      );
    });
  flags.addOptions(command, [
    flags.numberOption(
      '--standard-error <sd>',
      'stop when the ability is known this well (default: 0.3)',
    ),
    flags.numberOption('--most-items <n>', 'or after this many responses (default: all)'),
    new Option('--group <name>', "the respondent's, if the run has groups"),
    flags.numberOption(
      '--simulate <n>',
      'test so many simulated respondents, also in a random order',
    ),
    flags.seedOption(),
    flags.threadsOption(),
    ...flags.outputOptions(),
  ]);
}
