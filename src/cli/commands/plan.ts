import { type Command, Option } from 'commander';
import type { PlanOptions } from '../../findings/plan.js';
import * as common from '../flags/common.js';
import { modelOptions } from '../flags/model.js';
import { present } from '../present.js';

const { addGroup, numberListOption, numberOption } = common;

const EXAMPLES = `
Examples:
  condorcet plan --ability 0.5 --items 30
  condorcet plan pilot-run --share 0.9 --confidence 0.99 --out plan`;

export function addPlanCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('plan')
    .summary('how many respondents and items a study needs')
    .description(
      'Simulate studies of several sizes and fit each, from stated abilities or from a pilot run.',
    )
    .argument('[pilot]', common.RUN)
    .addHelpText('after', EXAMPLES)
    .action(async (pilot: string | undefined, flags: PlanOptions & common.OutputFlags) => {
      await present(
        { ...flags, pilot, signal },
        async (options) => (await import('../../commands/plan/plan.js')).plan(options),
        async (result) => (await import('../summary/plan.js')).summarizePlan(result, flags.out),
      );
    });
  addGroup(command, 'Goal:', [
    numberOption('--share <p>', 'the share of the answers to settle (default: 0.95)'),
    numberOption('--confidence <p>', 'the probability that settles one (default: 0.95)'),
    numberOption(
      '--margin <x>',
      'without a key: how near an estimate must be (default: half a level or standard unit)',
    ),
  ]);
  addGroup(command, 'Sizes:', [
    numberListOption(
      '--respondents <n,n>',
      'those to try (default: more and more, until the goal is met)',
    ),
    numberListOption('--items <m,m>', "those to try (default: 20,40, or the pilot's)"),
    numberOption('--density <p>', 'the chance that a respondent answers an item (default: 1)'),
    numberOption('--replicates <n>', 'simulated studies of each size (default: 12)'),
  ]);
  addGroup(command, 'Without a pilot:', [
    numberListOption('--ability <low,high>', 'one value, or a range (default for a GCM: 0.4,0.8)'),
    numberListOption('--difficulty <low,high>', 'likewise (default for a GCM: 0.25,0.75)'),
    numberOption('--labels <n>', 'the choices or levels of each item'),
    ...modelOptions(
      'the share of Yes answers, if it is known (default: 0.5, and the fits learn it)',
    ),
  ]);
  addGroup(command, 'Output:', [
    new Option('--out <folder>', 'a folder for plan.json, plan.csv and report.html'),
    new Option('--force', 'replace a plan that is in the folder already'),
    common.seedOption(),
    common.threadsOption(),
    ...common.outputOptions(),
  ]);
}
