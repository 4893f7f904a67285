import { type Command, Option } from 'commander';
import type { ConsensusOptions } from '../../commands/consensus.js';
import {
  addGroup,
  FILES,
  numberOption,
  outputOptions,
  truthOption,
  type OutputFlags,
} from '../flags/common.js';
import { addInputOptions } from '../flags/input.js';
import { choiceOptions } from '../flags/model.js';
import { present } from '../present.js';

const EXAMPLES = `
Examples:
  condorcet consensus examples/two-camps.csv
  condorcet consensus quiz.csv --multiple-choice --json > result.json`;

export function addConsensusCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('consensus')
    .summary('classical consensus analysis')
    .description(
      "Factor the respondents' agreement, for the eigenvalue ratio, each one's competence, and the weighted key.",
    )
    .argument('<file...>', FILES)
    .addHelpText('after', EXAMPLES)
    .action(async (files: string[], flags: ConsensusOptions & OutputFlags) => {
      await present(
        { ...flags, signal },
        async (options) => (await import('../../commands/consensus.js')).consensus(files, options),
        async (result) =>
          (await import('../../report/terminal/consensus.js')).summarizeConsensus(result),
      );
    });
  addInputOptions(command);
  addGroup(command, 'Input:', choiceOptions());
  addGroup(command, 'Analysis:', [
    new Option(
      '--method <method>',
      'covariance or matches (default: covariance, or matches for multiple choice)',
    ),
    numberOption('--base-rate <p>', 'the share of items whose answer is Yes (default: 0.5)'),
  ]);
  addGroup(command, 'Output:', [...outputOptions(), truthOption()]);
}
