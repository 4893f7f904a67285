import { type Command, Option } from 'commander';
import type { CompareOptions } from '../../analysis/compare.js';
import { EXIT } from '../exit.js';
import type { OutputFlags } from '../flags.js';
import { addFitOptions } from './fit.js';

interface CompareFlags extends CompareOptions, OutputFlags {
  readonly strict?: boolean;
}

const EXAMPLES = `
Examples:
  condorcet compare examples/medical.csv
  condorcet compare run-gcm3 run-gcm1
  condorcet compare labels.csv --models gcm3,gcm2d --difficulty-prior 2,2 --json`;

export function addCompareCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('compare')
    .summary('fit several models, and say which to use')
    .description(
      'Fit several models and rank them by how well they predict each response from the others, or with --method smc by Bayes factors. ' +
        'A prior goes to the models that have its parameter, and the fits share --time-limit. ' +
        'Folders of saved runs, in place of files, are ranked without fitting again.',
    )
    .addHelpText('after', EXAMPLES)
    .action((files: string[], flags: CompareFlags) => run(files, { ...flags, signal }));
  addFitOptions(
    command,
    new Option(
      '--models <a,b>',
      'two or more of gcm3, gcm2g, gcm2d and gcm1 (default: all)',
    ).argParser((text) => text.split(',').map((model) => model.trim())),
  );
}

async function run(
  files: string[],
  { json, quiet, strict, ...options }: CompareFlags,
): Promise<void> {
  const [{ compare }, { present }] = await Promise.all([
    import('../../analysis/compare.js'),
    import('../present.js'),
  ]);
  const compared = await present(
    (onProgress) => compare(files, { ...options, onProgress }),
    async (result) =>
      result.method === 'smc'
        ? (await import('../summary/evidence.js')).summarizeEvidence(result)
        : (await import('../summary/comparison.js')).summarizeComparison(result),
    { json, quiet, signal: options.signal },
  );
  const isUnfinished =
    compared.method === 'smc'
      ? compared.warnings.some(({ code }) => code === 'evidence-unreliable')
      : compared.models.some(({ convergence }) => convergence?.converged === false);
  if (strict && isUnfinished) process.exitCode = EXIT.notConverged;
}
