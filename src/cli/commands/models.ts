import type { Command } from 'commander';
import { addOptions, outputOptions, type OutputFlags } from '../flags/common.js';
import { present } from '../present.js';

export function addModelsCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('models')
    .summary('list the models, by the question that each answers')
    .description('List each model with the question that it answers, its data and its methods.')
    .addHelpText('after', '\nExample:\n  condorcet models --json')
    .action(async (flags: OutputFlags) => {
      await present(
        { ...flags, signal },
        async (options) => (await import('../../commands/models.js')).models(options),
        async (result) => (await import('../summary/models.js')).summarizeModels(result),
      );
    });
  addOptions(command, outputOptions());
}
