import { type Command, Option } from 'commander';
import type { BenchOptions } from '../../commands/bench/options.js';
import type { BenchProgress, BenchStep } from '../../commands/bench/result.js';
import { EXIT } from '../exit.js';
import {
  addGroup,
  deviceOption,
  listOption,
  numberListOption,
  numberOption,
  outputOptions,
  seedOption,
  type OutputFlags,
} from '../flags/common.js';
import { addInputOptions } from '../flags/input.js';
import { extensionOptions, itemResponseOptions } from '../flags/model.js';
import { present } from '../present.js';

const EXAMPLES = `
Examples:
  condorcet bench
  condorcet bench --full --json > figures.json
  condorcet bench --engines webgpu,simd --sizes 1000x100,100000x100 --chains 256 --time 2
  condorcet bench labels.csv --json`;

const SHAPES = ['cultures', 'hierarchical', 'classes', 'factors', 'q-matrix'];

export function addBenchCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('bench')
    .summary('check and time the engines')
    .description('Check each engine against float64 and an exact posterior, and then time it.')
    .argument('[file]', 'responses to time them on (default: simulated ones)')
    .addHelpText('after', EXAMPLES)
    .action((file: string | undefined, flags: BenchOptions & OutputFlags) =>
      run(file, flags, signal),
    );

  addGroup(command, 'Benchmark:', [
    listOption('--sizes <NxM,...>', 'respondents × items to simulate (default: 40x40,1000x100)'),
    numberListOption('--chains <n,...>', 'chain counts (default: 1,32,256,1024,4096)'),
    listOption(
      '--engines <engine,...>',
      'those that "condorcet devices" lists (default: all that run)',
    ),
    new Option(
      '--model <model>',
      'one that "condorcet models" lists, or a file of your own (default: gcm3)',
    ),
    deviceOption(),
    numberOption('--threads <n>', 'worker threads (default: all cores)'),
    numberOption('--repeats <n>', 'times that each speed is measured (default: 3)'),
    numberOption(
      '--time <seconds>',
      'for those repeats; a timed fit gets 4 times that (default: 0.5)',
    ),
    numberOption('--memory <mb>', 'for the draws of a timed fit (default: 2048)'),
    seedOption(),
    new Option('--full', "measure all the manual's figures for engines, whole fits included"),
    numberOption('--time-limit <seconds>', 'for all the steps of --full (default: 600)'),
  ]);
  addGroup(
    command,
    'Model:',
    [...extensionOptions(), ...itemResponseOptions()].filter((option) =>
      SHAPES.includes(option.name()),
    ),
  );
  addInputOptions(command);
  addGroup(command, 'Output:', outputOptions());
}

async function run(
  file: string | undefined,
  flags: BenchOptions & OutputFlags,
  signal: AbortSignal,
): Promise<void> {
  const [{ bench }, { summarizeBench }, { stepLines }] = await Promise.all([
    import('../../commands/bench/bench.js'),
    import('../summary/bench.js'),
    import('../summary/bench-steps.js'),
  ]);
  // At once, so that whatever happens later, these figures are not lost.
  const printStep = ({ step }: BenchProgress): void => {
    if (step) (flags.json ? process.stderr : process.stdout).write(stepLines(step));
  };
  const { engines, steps } = await present(
    { ...flags, signal },
    (options) => bench(file, flags.full ? { ...options, onProgress: printStep } : options),
    summarizeBench,
  );
  if (engines.some(({ check }) => !check.passed) || steps?.some(hasFailed))
    process.exitCode = EXIT.failure;
}

/** A slow machine may run out of time for a speed or a fit, through no fault. */
function hasFailed({ kind, outcome }: BenchStep): boolean {
  return outcome === 'failed' || (outcome === 'timed-out' && kind === 'check');
}
