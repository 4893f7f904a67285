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
import { choiceOptions, keepOption, scaleOptions } from '../flags/model.js';
import { present } from '../present.js';

const EXAMPLES = `
Examples:
  condorcet consensus examples/two-camps.csv
  condorcet consensus ratings.csv --ordinal --out classical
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
          (await import('../../report/terminal/consensus.js')).summarizeConsensus(
            result,
            flags.out,
          ),
      );
    });
  addInputOptions(command);
  addGroup(command, 'Input:', [...choiceOptions(), ...scaleOptions(), keepOption()]);
  addGroup(command, 'Analysis:', [
    new Option(
      '--method <method>',
      'covariance, matches or correlation (default: the first for yes/no, the second for multiple choice, and else the third)',
    ),
    numberOption('--base-rate <p>', 'the share of items whose answer is Yes (default: 0.5)'),
  ]);
  addGroup(command, 'Output:', [
    new Option('--out <folder>', 'a folder for consensus.json, two tables and report.html'),
    new Option('--force', 'replace an analysis that is in the folder already'),
    ...outputOptions(),
    truthOption(),
  ]);
}
