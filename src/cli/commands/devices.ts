import type { Command } from 'commander';
import { addOptions, outputOptions, type OutputFlags } from '../flags/common.js';
import { present } from '../present.js';

export function addDevicesCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('devices')
    .summary('list the engines that can run here')
    .description('List the engines and GPUs that can run here, and say why the rest cannot.')
    .addHelpText('after', '\nExample:\n  condorcet devices --json')
    .action(async (flags: OutputFlags) => {
      await present(
        { ...flags, signal },
        // No progress bar: drivers write to standard error as they load.
        async () => (await import('../../commands/devices.js')).devices({ signal }),
        async (result) => (await import('../summary/devices.js')).summarizeDevices(result),
      );
    });
  addOptions(command, outputOptions());
}
