import { arch, cpus, totalmem } from 'node:os';

export function processorName(): string {
  return cpus().at(0)?.model.trim() ?? arch();
}

/** In bytes: the machine's, or its container's if that is less. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** The bytes that this process holds now, over all its threads. */
export function residentMemory(): number {
  return process.memoryUsage.rss();
}
