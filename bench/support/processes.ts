import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/** A path from the repository's root. This module runs from `dist/bench/support`. */
export function repositoryPath(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** Runs a program to its end, and gives its standard output. */
export async function runProgram(
  program: string,
  parameters: readonly string[],
  folder?: string,
): Promise<string> {
  const child = spawn(program, parameters, { cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
  const [output, errors] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (child.exitCode !== 0) {
    const ending = child.signalCode ?? `status ${String(child.exitCode)}`;
    throw new Error(`${program} ended with ${ending}:\n${errors || output}`);
  }
  return output;
}

export async function timed<Value>(
  action: () => Promise<Value>,
): Promise<{ value: Value; seconds: number }> {
  const began = performance.now();
  const value = await action();
  return { value, seconds: (performance.now() - began) / 1000 };
}
