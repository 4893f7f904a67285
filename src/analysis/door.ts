/** The commands, as the library gives them to a program that is not ours. */
import { heedingCallbacks } from '../platform/callbacks.js';
import { bench as benchCommand } from './bench/bench.js';
import { compare as compareCommand } from './compare/compare.js';
import { consensus as consensusCommand } from './consensus/consensus.js';
import { devices as devicesCommand } from './devices.js';
import { fit as fitCommand } from './fit.js';
import { report as reportCommand } from './report/report.js';
import { exportDraws as exportDrawsCommand } from './saved/export.js';
import { merge as mergeCommand } from './saved/merge.js';
import { resume as resumeCommand } from './saved/resume.js';
import { simulate as simulateCommand } from './simulate/simulate.js';

export const fit = heedingCallbacks(fitCommand);
export const resume = heedingCallbacks(resumeCommand);
export const merge = heedingCallbacks(mergeCommand);
export const report = heedingCallbacks(reportCommand);
export const exportDraws = heedingCallbacks(exportDrawsCommand);
export const compare = heedingCallbacks(compareCommand);
export const consensus = heedingCallbacks(consensusCommand);
export const simulate = heedingCallbacks(simulateCommand);
export const bench = heedingCallbacks(benchCommand);
export const devices = heedingCallbacks(devicesCommand);
