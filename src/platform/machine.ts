import { arch, cpus } from 'node:os';

export function processorName(): string {
  return cpus().at(0)?.model.trim() ?? arch();
}
