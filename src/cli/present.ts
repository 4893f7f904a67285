/** What goes to which stream: results to standard output, progress and warnings to standard error. */
import { InputError, type Warning } from '../platform/errors.js';
import { ClosedPipeError, STANDARD_OUTPUT, writeOutputs } from '../platform/output.js';
import { EXIT } from './exit.js';
import type { OutputFlags } from './flags/common.js';
import { jsonPieces } from './json.js';
import type { Block } from '../report/terminal/page.js';
import { printable } from '../report/terminal/printable.js';
import { ProgressBar, type Advance } from './progress.js';

type Hook = Partial<Record<'onProgress', (advance: Advance) => void>>;

/**
 * Does a command's work under a progress bar, and prints its result.
 *
 * @param work Gets the flags as its options.
 * @param outputIsTaken Standard output carries data, so the summary goes to standard error.
 */
export async function present<
  Flags extends OutputFlags,
  Result extends { formatVersion: number; warnings?: Warning[] },
>(
  flags: Flags & { readonly signal: AbortSignal },
  work: (options: Flags & Hook) => Promise<Result>,
  summarize: (result: Result) => Block[] | Promise<Block[]>,
  outputIsTaken = false,
): Promise<Result> {
  const { json, quiet = false, signal } = flags;
  if (json && outputIsTaken)
    throw new InputError('--json needs standard output to itself. Name a file in place of "-".');
  const { stdout, stderr } = process;
  const dataIsOnScreen = outputIsTaken && stdout.isTTY;
  const canAnimate = stderr.isTTY && process.env.TERM !== 'dumb' && !dataIsOnScreen;
  const bar = canAnimate && !quiet ? new ProgressBar(stderr) : undefined;
  const result = await work({ ...flags, onProgress: bar?.update.bind(bar) }).finally(() =>
    bar?.clear(),
  );

  const print = (pieces: Iterable<string>): Promise<void> =>
    writeOutputs([{ path: STANDARD_OUTPUT, pieces }], signal).catch((error: unknown) => {
      // The warnings and the exit status still hold for a result that was only partly read.
      if (!(error instanceof ClosedPipeError)) throw error;
    });
  if (json) await print(jsonPieces(result));
  else {
    const [{ renderPage, styleFor }, blocks] = await Promise.all([
      import('../report/terminal/page.js'),
      summarize(result),
    ]);
    const shown = blocks.filter(({ kind }) => !quiet || kind !== 'note');
    if (outputIsTaken) stderr.write(renderPage(shown, styleFor(stderr)));
    else await print([renderPage(shown, styleFor(stdout))]);
  }

  // Last, so that a long result does not scroll them away.
  const warnings = (result.warnings ?? []).map(({ message }) => `warning: ${printable(message)}\n`);
  if (warnings.length > 0) stderr.write((stderr.isTTY ? '\n' : '') + warnings.join(''));
  if (result.warnings?.some(({ code }) => code === 'no-report')) process.exitCode = EXIT.badInput;
  return result;
}
