/** The flags that `fit` and `compare` share. */
import { type Command, Option } from 'commander';
import {
  addGroup,
  deviceOption,
  FILES,
  numberOption,
  outputOptions,
  seedOption,
  strictOption,
  threadsOption,
  timeLimitOption,
  truthOption,
} from './common.js';
import { addInputOptions } from './input.js';
import { constraintOptions, extensionOptions, itemResponseOptions, modelOptions } from './model.js';

/** @param instead By a flag's name, those that take its place. */
export function addFitOptions(
  command: Command,
  instead: Partial<Record<string, Option[]>> = {},
): void {
  const add = (heading: string, options: readonly Option[]): void => {
    addGroup(
      command,
      heading,
      options.flatMap((option) => instead[option.name()] ?? option),
    );
  };
  command.argument('<file...>', FILES);
  addInputOptions(command);

  add('Model:', modelOptions('the share of items whose answer is Yes (default: learn)'));

  add("Beyond the paper's model:", extensionOptions());
  add('Tests, ratings and measurements:', itemResponseOptions());
  add('Single respondents and items:', constraintOptions());
  add('Run:', [
    new Option(
      '--method <method>',
      'mcmc; em, variational, jml, mcem or anneal, which climb; cml, for rasch; cluster, for the diagnosis models; or smc, a particle filter that gives the evidence (default: mcmc)',
    ),
    numberOption('--starts <n>', 'starting points, for a method that climbs'),
    new Option(
      '--scores <how>',
      "for em: eap, or laplace, whose errors take in the items' uncertainty (default: eap)",
    ),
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
    timeLimitOption(),
    numberOption('--memory <mb>', 'for the draws; more are accumulated (default: 2048)'),
  ]);
  add('Engine:', [
    new Option('--engine <engine>', 'gpujs, or one that "condorcet devices" lists (default: auto)'),
    deviceOption(),
    threadsOption(),
  ]);
  add('Output:', [
    ...outputOptions(),
    strictOption(),
    truthOption(),
    new Option(
      '--calibrate <auto|off>',
      "adjust the key's probabilities as far as the model misfits (default: auto)",
    ),
    new Option('--no-checks', 'skip the posterior predictive checks'),
  ]);
}
