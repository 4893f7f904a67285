import { type Command, Option } from 'commander';
import type { NextOptions } from '../../commands/next.js';
import type { PredictOptions } from '../../commands/predict/predict.js';
import * as flags from '../flags/common.js';
import { addInputOptions } from '../flags/input.js';
import { meaningOptions } from '../flags/model.js';
import { present } from '../present.js';

export function addPredictCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('predict')
    .summary('label new items, or score new respondents, with a saved run')
    .description(
      "Label new items with a saved run's respondents, and score new respondents against its items. Nothing is fitted again.",
    )
    .argument('<run>', flags.RUN)
    .argument('<file...>', flags.FILES)
    .addHelpText('after', '\nExample:\n  condorcet predict run tuesday.csv')
    .action(async (path: string, files: string[], given: PredictOptions & flags.OutputFlags) => {
      await present(
        { ...given, signal },
        async (options) =>
          (await import('../../commands/predict/predict.js')).predict(path, files, options),
        async (result) => (await import('../summary/prediction.js')).summarizePrediction(result),
      );
    });
  addInputOptions(command);
  flags.addGroup(command, 'Input:', [
    new Option(
      '--new <side>',
      'items or respondents: all are new, even where their ids are in the run',
    ),
    ...meaningOptions().filter((option) =>
      ['group', 'key', 'choices', 'keep'].includes(option.name()),
    ),
  ]);
  flags.addGroup(command, 'Output:', [
    flags.truthOption(),
    flags.threadsOption(),
    ...flags.outputOptions(),
  ]);
}

export function addNextCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('next')
    .summary('list the items most worth another response, and whom to ask')
    .description(
      "Rank a saved run's items by what another response is expected to gain, and say whom to ask.",
    )
    .argument('<run>', flags.RUN)
    .addHelpText('after', '\nExample:\n  condorcet next run --count 50')
    .action(async (path: string, given: NextOptions & flags.OutputFlags) => {
      await present(
        { ...given, signal },
        async (options) => (await import('../../commands/next.js')).next(path, options),
        async (result) => (await import('../summary/prediction.js')).summarizeNext(result),
      );
    });
  flags.addOptions(command, [
    flags.numberOption('--count <n>', 'the most items to list (default: 10)'),
    flags.threadsOption(),
    ...flags.outputOptions(),
  ]);
}
