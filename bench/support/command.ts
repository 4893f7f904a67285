import { join } from 'node:path';
import { repositoryPath, runProgram } from './processes.js';

/** Runs the built `condorcet` command in a process of its own, and gives its standard output. */
export function runCondorcet(
  words: readonly string[],
  flags: Readonly<Record<string, string | number>>,
  checkout = repositoryPath(''),
): Promise<string> {
  return runProgram(process.execPath, [
    join(checkout, 'dist/src/cli/main.js'),
    ...words,
    ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]),
  ]);
}
