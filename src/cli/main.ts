#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { packageVersion } from '../platform/assets.js';
import { STANDARD_OUTPUT, writeOutputs } from '../platform/output.js';
import { lendCallingThread } from '../platform/threads.js';
import { addAdaptCommand } from './commands/adapt.js';
import { addBenchCommand } from './commands/bench.js';
import { addCallCommand } from './commands/call.js';
import { addCompareCommand } from './commands/compare.js';
import { addConsensusCommand } from './commands/consensus.js';
import { addDevicesCommand } from './commands/devices.js';
import { addFitCommand } from './commands/fit.js';
import { addInspectCommand } from './commands/inspect.js';
import { addModelsCommand } from './commands/models.js';
import { addPlanCommand } from './commands/plan.js';
import { addNextCommand, addPredictCommand } from './commands/predict.js';
import { addReportCommand } from './commands/report.js';
import { addExportCommand, addMergeCommand, addResumeCommand } from './commands/saved-runs.js';
import { addSimulateCommand } from './commands/simulate.js';
import { addWebCommand } from './commands/web.js';
import { runToExit } from './exit.js';
import { HELP_LAYOUT } from './help.js';
import { restartIfNeeded } from './restart.js';

await restartIfNeeded();
lendCallingThread();

await runToExit(async (signal) => {
  const help: string[] = [];
  const program = new Command('condorcet')
    .description('Find the answer key when nobody has one, with the General Condorcet Model.')
    .version(packageVersion())
    .configureHelp(HELP_LAYOUT)
    .exitOverride()
    // Every failure gets its one message from `runToExit`.
    .configureOutput({ writeOut: (text) => help.push(text), writeErr: () => undefined })
    .addHelpText('after', '\nExample:\n  condorcet fit examples/medical.csv');
  for (const addCommand of [
    addFitCommand,
    addInspectCommand,
    addModelsCommand,
    addPredictCommand,
    addNextCommand,
    addAdaptCommand,
    addCompareCommand,
    addConsensusCommand,
    addResumeCommand,
    addMergeCommand,
    addReportCommand,
    addExportCommand,
    addSimulateCommand,
    addPlanCommand,
    addWebCommand,
    addCallCommand,
    addBenchCommand,
    addDevicesCommand,
  ])
    addCommand(program, signal);
  await program.parseAsync().catch((error: unknown) => {
    if (!(error instanceof CommanderError) || error.exitCode !== 0) throw error;
    return writeOutputs([{ path: STANDARD_OUTPUT, pieces: help }]);
  });
});
