/** How the command ends: its status, and its one message if it failed. */
import { CommanderError } from 'commander';
import { DeviceError, InputError } from '../platform/errors.js';
import { ClosedPipeError } from '../platform/output.js';
import { printable } from '../report/terminal/printable.js';

export const EXIT = {
  failure: 1,
  badInput: 2,
  notConverged: 3,
  SIGINT: 130,
  SIGTERM: 143,
} as const;

/** Work that has not heeded a signal by then is stuck, as on a pipe that nobody reads. */
const GRACE_MILLISECONDS = 3000;

/** Ctrl-C reaches the whole process group, and a wrapper such as npx then passes it on again. */
const ECHO_MILLISECONDS = 500;

/** Whether exiting now would lose something. */
let hasWorkToSave = (): boolean => false;

/** While `hasWork` holds, one signal gives `work` all the time that it needs to stop and save. */
export function patiently<Value>(work: Promise<Value>, hasWork: () => boolean): Promise<Value> {
  hasWorkToSave = hasWork;
  return work.finally(() => (hasWorkToSave = () => false));
}

/** Runs a command and ends the process. A command that succeeds may set `process.exitCode`. */
export async function runToExit(command: (signal: AbortSignal) => Promise<void>): Promise<never> {
  const streams = [process.stdout, process.stderr];
  // A closed pipe must not end in a stack trace. Results are written with checks of their own.
  for (const stream of streams) stream.on('error', () => undefined);

  const interruption = new AbortController();
  let signalStatus: number | undefined;
  let mayBeEcho = true;
  let hasSaidSo = false;
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => {
      // A second signal means "now".
      if (!mayBeEcho) process.exit(signalStatus);
      if (signalStatus !== undefined) return;
      signalStatus = EXIT[name];
      // An echo that came while this thread was busy is heard between the timer and the immediate.
      setTimeout(() => setImmediate(() => (mayBeEcho = false)), ECHO_MILLISECONDS);
      interruption.abort();
      setInterval(() => {
        if (!hasWorkToSave()) process.exit(signalStatus);
        if (!hasSaidSo) process.stderr.write('Saving the run. A second signal stops at once.\n');
        hasSaidSo = true;
      }, GRACE_MILLISECONDS);
    });
  }

  try {
    await command(interruption.signal);
  } catch (error) {
    if (signalStatus === undefined) process.exitCode = report(error);
    // The user must hear of a checkpoint that could not be saved.
    else if (error instanceof InputError) complain(error.message);
  }
  // Exiting spares the wait for a GPU library to wind down, but would cut off what a pipe has not taken.
  await Promise.all(streams.map((stream) => new Promise((flushed) => stream.write('', flushed))));
  process.exit(signalStatus ?? process.exitCode);
}

/** @returns The exit status. */
function report(error: unknown): number {
  if (error instanceof ClosedPipeError) return 0;
  if (error instanceof CommanderError) {
    complain(usageMessage(error));
    return EXIT.badInput;
  }
  if (error instanceof InputError || error instanceof DeviceError) {
    complain(error.message);
    return error instanceof InputError ? EXIT.badInput : EXIT.failure;
  }
  complain('condorcet failed, through no fault of yours. Please report it, with these lines:');
  const details = error instanceof Error ? (error.stack ?? error.message) : String(error);
  process.stderr.write(`${details.split('\n').map(printable).join('\n')}\n`);
  return EXIT.failure;
}

function usageMessage({ code, message }: CommanderError): string {
  if (code === 'commander.help')
    return 'Name a command, as in "condorcet fit answers.csv". "condorcet --help" lists them all.';
  const [problem, suggestion = 'See --help.'] = message
    .replace(/^error: /, '')
    .split(/\n\((Did you mean .*)\)$/);
  return `${problem[0].toUpperCase()}${problem.slice(1).replace(/\.?$/, '.')} ${suggestion}`;
}

function complain(message: string): void {
  process.stderr.write(`error: ${printable(message)}\n`);
}
