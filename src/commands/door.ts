/** The commands, as the library gives them to a program that is not ours. */
import { readResponses as readCommand } from '../data/read.js';
import { heedingCallbacks } from '../platform/callbacks.js';
import { InputError } from '../platform/errors.js';
import { adapt as adaptCommand } from './adapt/adapt.js';
import { startTest as startTestCommand } from './adapt/test.js';
import { bench as benchCommand } from './bench/bench.js';
import { compare as compareCommand } from './compare/compare.js';
import { consensus as consensusCommand } from './consensus.js';
import { devices as devicesCommand } from './devices.js';
import { startFilter as startFilterCommand } from './filter/live-filter.js';
import { fit as fitCommand } from './fit.js';
import { inspect as inspectCommand } from './inspect.js';
import { models as modelsCommand } from './models.js';
import { report as reportCommand } from './report.js';
import { exportDraws as exportDrawsCommand } from './export.js';
import { merge as mergeCommand } from './merge.js';
import { next as nextCommand } from './next.js';
import { plan as planCommand } from './plan/plan.js';
import { predict as predictCommand } from './predict/predict.js';
import { resume as resumeCommand } from './resume.js';
import { simulate as simulateCommand } from './simulate/simulate.js';
import { web as webCommand } from './web.js';

/** Its errors name options, not flags, and a callback that fails stops only the call. */
function forLibrary<Command extends (...parameters: never[]) => Promise<unknown>>(
  command: Command,
): Command {
  const heeding = heedingCallbacks(command);
  const reword = (error: unknown): never => {
    if (error instanceof InputError) {
      const message = error.messageForLibrary();
      error.stack = error.stack?.replace(error.message, () => message);
      error.message = message;
    }
    throw error;
  };
  return ((...parameters) => heeding(...parameters).catch(reword)) as Command;
}

export const readResponses = forLibrary(readCommand);
export const inspect = forLibrary(inspectCommand);
export const models = forLibrary(modelsCommand);
export const startFilter = forLibrary(startFilterCommand);
export const fit = forLibrary(fitCommand);
export const predict = forLibrary(predictCommand);
export const next = forLibrary(nextCommand);
export const adapt = forLibrary(adaptCommand);
export const startTest = forLibrary(startTestCommand);
export const resume = forLibrary(resumeCommand);
export const merge = forLibrary(mergeCommand);
export const report = forLibrary(reportCommand);
export const exportDraws = forLibrary(exportDrawsCommand);
export const compare = forLibrary(compareCommand);
export const consensus = forLibrary(consensusCommand);
export const simulate = forLibrary(simulateCommand);
export const plan = forLibrary(planCommand);
export const web = forLibrary(webCommand);
export const bench = forLibrary(benchCommand);
export const devices = forLibrary(devicesCommand);
