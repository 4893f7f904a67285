import { arch, availableParallelism, cpus, totalmem } from 'node:os';
import { processLimits } from './limits.js';

export function processorName(): string {
  return cpus().at(0)?.model.trim() ?? arch();
}

/** The cores that this process may run on, or as many as its quota keeps busy. */
export function availableCores(): number {
  return Math.min(availableParallelism(), Math.ceil(processLimits().cores));
}

/** In bytes: the machine's, or what this process is limited to. */
export function machineMemory(): number {
  const { memoryBytes, addressBytes } = processLimits();
  return Math.min(totalmem(), memoryBytes, addressBytes);
}

/** The bytes that this process holds now, over all its threads. */
export function residentMemory(): number {
  return process.memoryUsage.rss();
}

/** The most that it has ever held. */
export function peakMemory(): number {
  return process.resourceUsage().maxRSS * 1024;
}
