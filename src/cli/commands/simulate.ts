import { type Command, Option } from 'commander';
import type { SimulateOptions } from '../../commands/simulate/options.js';
import { STANDARD_OUTPUT } from '../../platform/output.js';
import {
  addGroup,
  numberOption,
  outputOptions,
  seedOption,
  type OutputFlags,
} from '../flags/common.js';
import { boundsOption, itemResponseOptions, modelOptions } from '../flags/model.js';
import { present } from '../present.js';

const EXAMPLES = `
Examples:
  condorcet simulate --respondents 40 --items 60 --out data.csv --truth key.csv
  condorcet simulate --respondents 500 --items 9000 --density 0.01 --out log.csv
  condorcet simulate --respondents 60 --items 40 --cultures 2 --labels 4 --out quiz.csv
  condorcet simulate --parameters fit.json --out replicate.csv`;

export function addSimulateCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('simulate')
    .summary('draw data from a model')
    .description('Draw true parameters from the priors, and responses from the model.')
    .addHelpText('after', EXAMPLES)
    .action(async (flags: SimulateOptions & OutputFlags) => {
      await present(
        { ...flags, signal },
        async (options) => (await import('../../commands/simulate/simulate.js')).simulate(options),
        async (result) => (await import('../summary/simulation.js')).summarizeSimulation(result),
        [flags.out, flags.truth].includes(STANDARD_OUTPUT),
      );
    });

  addGroup(command, 'Data:', [
    numberOption(
      '--respondents <n>',
      'how many respondents (required, unless --parameters lists them)',
    ),
    numberOption('--items <m>', 'how many items (likewise)'),
    new Option(
      '--parameters <file>',
      'JSON of true values, or the --json of fit or simulate; the rest is drawn',
    ),
    numberOption('--density <d>', 'the chance that a respondent answers an item (default: 1)'),
    seedOption(),
  ]);
  addGroup(
    command,
    'Model:',
    modelOptions('the chance that an answer is Yes; learn draws it from its prior (default: 0.5)'),
  );
  addGroup(command, "Beyond the paper's model:", [
    numberOption(
      '--cultures <k>',
      'this many cultures of equal share, each with its own key (default: 1)',
    ),
    new Option(
      '--group <column>',
      "write each respondent's culture in a column of this name (default: 2 cultures)",
    ),
    boundsOption('none'),
    new Option('--multiple-choice', 'four labels, unless --labels says otherwise'),
    numberOption('--labels <l>', 'multiple choice with this many labels, from 2 to 32'),
    new Option('--hierarchical', 'draw the priors of ability, bias and difficulty too'),
    new Option('--dont-know <label>', 'the response of one who does not know, and does not guess'),
  ]);
  addGroup(command, 'Tests, ratings and measurements:', itemResponseOptions());
  addGroup(command, 'Output:', [
    new Option(
      '--out <file>',
      'CSV for the responses: wide, or long if the density is under 1; - is standard output (required)',
    ).makeOptionMandatory(),
    new Option('--truth <file>', 'CSV for the true answers'),
    new Option('--force', 'replace files that are there already'),
    ...outputOptions(),
  ]);
}
