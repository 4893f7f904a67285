import { type Command } from 'commander';
import type { ReadOptions } from '../../data/options.js';
import { addGroup, FILES, outputOptions, type OutputFlags } from '../flags/common.js';
import { addInputOptions } from '../flags/input.js';
import { meaningOptions } from '../flags/model.js';

const EXAMPLES = `
Examples:
  condorcet inspect examples/nature.csv
  condorcet inspect export.xlsx --multiple-choice --json`;

export function addInspectCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('inspect')
    .summary('say how a file is read')
    .description(
      "Say how files are read: the layout, each column's role and why, the labels, and the rows left out.",
    )
    .argument('<file...>', FILES)
    .addHelpText('after', EXAMPLES)
    .action(async (files: string[], { json, quiet, ...options }: ReadOptions & OutputFlags) => {
      const [{ inspect }, { present }, { summarizeInspection }] = await Promise.all([
        import('../../commands/inspect.js'),
        import('../present.js'),
        import('../summary/inspection.js'),
      ]);
      await present(() => inspect(files, { ...options, signal }), summarizeInspection, {
        json,
        quiet,
        signal,
      });
    });
  addInputOptions(command);
  addGroup(command, 'Input:', meaningOptions());
  addGroup(command, 'Output:', outputOptions());
}
