import { type Command } from 'commander';
import type { ReadOptions } from '../../data/options.js';
import { addGroup, FILES, outputOptions, type OutputFlags } from '../flags/common.js';
import { addInputOptions } from '../flags/input.js';
import { meaningOptions } from '../flags/model.js';
import { present } from '../present.js';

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
    .action(async (files: string[], flags: ReadOptions & OutputFlags) => {
      await present(
        { ...flags, signal },
        async () =>
          (await import('../../commands/inspect.js')).inspect(files, { ...flags, signal }),
        async (result) => (await import('../summary/inspection.js')).summarizeInspection(result),
      );
    });
  addInputOptions(command);
  addGroup(command, 'Input:', meaningOptions());
  addGroup(command, 'Output:', outputOptions());
}
