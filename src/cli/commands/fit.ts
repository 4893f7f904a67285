import { type Command, Option } from 'commander';
import type { FitOptions } from '../../analysis/options/fit.js';
import { startSpareWorker } from '../../platform/worker.js';
import { constraintOptions } from '../constraint-flags.js';
import { extensionOptions } from '../extension-flags.js';
import { addGroup, jsonOption, modelOptions, numberOption, seedOption } from '../flags.js';
import { addInputOptions } from '../input-options.js';
import type { FitFlags } from '../present-fit.js';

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
    .action((files: string[], flags: FitOptions & FitFlags) => run(files, flags, signal));
  addFitOptions(command);
  addGroup(command, 'Saving:', [
    new Option('--out <run>', 'a folder for the results, the draws and checkpoints'),
    forceOption(),
    new Option('--save-warmup', 'keep the draws of warm-up too'),
    new Option('--shard <i/n>', 'run one share of the chains, for "condorcet merge" to join'),
  ]);
}

/** @param several Take the places of `--model` and `--cultures`, in a command that makes several fits. */
export function addFitOptions(
  command: Command,
  several?: Record<'models' | 'cultures', Option>,
): void {
  command.argument('<file...>', 'responses in CSV, .xlsx or JSON; - is standard input');
  addInputOptions(command);
  const [model, ...priors] = modelOptions(
    'the share of items whose answer is Yes (default: learn)',
  );
  addGroup(command, 'Model:', [several?.models ?? model, ...priors]);
  const [cultures, ...extensions] = extensionOptions();
  addGroup(command, "Beyond the paper's model:", [several?.cultures ?? cultures, ...extensions]);
  addGroup(command, 'Single respondents and items:', constraintOptions());
  addGroup(command, 'Run:', [
    new Option(
      '--method <method>',
      'mcmc; em, variational, jml, mcem or anneal, which climb; or smc, a particle filter that gives the evidence (default: mcmc)',
    ),
    numberOption('--starts <n>', 'starting points, for a method that climbs'),
    numberOption('--particles <n>', 'for smc'),
    new Option(
      '--sampler <sampler>',
      "adaptive; uniform, the 2003 paper's; or published, with its key step as printed (default: adaptive)",
    ),
    numberOption('--chains <n>', '1 to 4096 (default: 256, or fewer for big data on a CPU)'),
    numberOption('--superchain-size <n>', 'chains to a starting point; 1 makes all independent'),
    numberOption('--warmup <n>', 'sweeps before the first draw (default: 300, more if needed)'),
    numberOption('--draws <n>', 'draws kept for each chain (default: until converged)'),
    numberOption('--thin <n>', 'sweeps to a kept draw'),
    seedOption(),
    numberOption('--time-limit <seconds>', 'stop sampling by then, and report what there is'),
    numberOption('--memory <mb>', 'for the draws; more are accumulated (default: 2048)'),
  ]);
  addGroup(command, 'Engine:', [
    new Option('--engine <engine>', 'gpujs, or one that "condorcet devices" lists (default: auto)'),
    deviceOption(),
    threadsOption(),
  ]);
  addGroup(command, 'Output:', [
    ...reportOptions(),
    truthOption(),
    new Option('--no-checks', 'skip the posterior predictive checks'),
  ]);
}

export function truthOption(): Option {
  return new Option('--truth <file>', 'true answers (item, answer) to score the key against');
}

export function deviceOption(): Option {
  return new Option('--device <name>', 'part of the name of the GPU to use');
}

export function threadsOption(): Option {
  return numberOption('--threads <n>', 'never changes the result (default: all cores)');
}

export function forceOption(): Option {
  return new Option('--force', 'replace a run that is in the folder already');
}

export function reportOptions(): Option[] {
  return [
    jsonOption(),
    new Option('--quiet', 'no progress bar or explanations; results and warnings remain'),
    new Option('--strict', 'exit with status 3 if the fit has not converged'),
  ];
}

async function run(
  files: string[],
  { json, quiet, strict, ...options }: FitOptions & FitFlags,
  signal: AbortSignal,
): Promise<void> {
  if (options.threads !== 1) startSpareWorker(USUAL_SERVICES);
  const [{ fitByMethod }, { presentFit }] = await Promise.all([
    import('../../analysis/fit.js'),
    import('../present-fit.js'),
  ]);
  await presentFit((hooks) => fitByMethod(files, { ...options, ...hooks, signal }), {
    json,
    quiet,
    strict,
    signal,
    out: options.out,
  });
}
