import { type Command, Option } from 'commander';
import type { CompareOptions } from '../../commands/compare/options.js';
import { EXIT } from '../exit.js';
import { addGroup, listOption, numberListOption, type OutputFlags } from '../flags/common.js';
import { addFitOptions } from '../flags/fit.js';
import { present } from '../present.js';

interface CompareFlags extends CompareOptions, OutputFlags {
  readonly strict?: boolean;
}

const EXAMPLES = `
Examples:
  condorcet compare examples/medical.csv
  condorcet compare examples/two-camps.csv --cultures 1,2,3
  condorcet compare survey.csv --classes 1-4 --method em
  condorcet compare run-gcm3 run-gcm1
  condorcet compare labels.csv --models gcm3,gcm2d --difficulty-prior 2,2 --json`;

export function addCompareCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('compare')
    .summary('fit several models, and say which to use')
    .description(
      'Fit several models and rank them by how well they predict each response from the others, with --method em by BIC, or with --method smc by Bayes factors. ' +
        'A prior goes to the models that have its parameter, and the fits share --time-limit. ' +
        'Folders of saved runs, in place of files, are ranked without fitting again.',
    )
    .addHelpText('after', EXAMPLES)
    .action((files: string[], flags: CompareFlags) => run(files, flags, signal));
  addFitOptions(command, {
    model: [
      listOption(
        '--models <a,b>',
        'any that "condorcet models" lists, or files of your own (default: the four GCMs, or gcm3 with several --cultures)',
      ),
    ],
    cultures: [
      numberListOption(
        '--cultures <k,k>',
        'fit each model with each of these numbers of cultures (default: 1)',
      ),
    ],
    classes: [numberListOption('--classes <k,k>', 'numbers of classes, such as 1-4 or 2,3')],
    factors: [numberListOption('--factors <k,k>', 'numbers of factors, likewise')],
    method: [
      new Option(
        '--method <method>',
        'mcmc, for LOO; em, for a test model by BIC; or smc, for Bayes factors (default: mcmc)',
      ),
    ],
    scores: [],
  });
  addGroup(command, 'Saving:', [
    new Option('--out <folder>', 'a folder for comparison.json and report.html'),
    new Option('--force', 'replace a comparison that is in the folder already'),
  ]);
}

async function run(
  files: string[],
  { strict, ...flags }: CompareFlags,
  signal: AbortSignal,
): Promise<void> {
  const compared = await present(
    { ...flags, signal },
    async (options) => (await import('../../commands/compare/compare.js')).compare(files, options),
    async (result) =>
      (await import('../../report/terminal/comparison.js')).summarizeComparison(result),
  );
  const { needsLongerRun } = await import('../../findings/compare/choice.js');
  const isUnfinished =
    compared.method === 'mcmc'
      ? compared.models.some((model) => needsLongerRun(model, compared.choice))
      : compared.warnings.some(({ code }) =>
          ['evidence-unreliable', 'not-converged'].includes(code),
        );
  if (strict && isUnfinished) process.exitCode = EXIT.notConverged;
}
