import type { Command } from 'commander';
import { addOptions, outputOptions, type OutputFlags } from '../flags/common.js';

export function addDevicesCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command('devices')
    .summary('list the engines that can run here')
    .description('List the engines and GPUs that can run here, and say why the rest cannot.')
    .addHelpText('after', '\nExample:\n  condorcet devices --json')
    .action((flags: OutputFlags) => run(flags, signal));
  addOptions(command, outputOptions());
}

async function run({ json, quiet }: OutputFlags, signal: AbortSignal): Promise<void> {
  const [{ devices }, { present }, { summarizeDevices }] = await Promise.all([
    import('../../commands/devices.js'),
    import('../present.js'),
    import('../summary/devices.js'),
  ]);
  // No progress bar: drivers write to standard error as they load.
  await present(() => devices({ signal }), summarizeDevices, { json, quiet, signal });
}
