/** What goes to which stream: results to standard output, progress and warnings to standard error. */
import { InputError, type Warning } from '../platform/errors.js';
import { ClosedPipeError, STANDARD_OUTPUT, writeOutputs } from '../platform/output.js';
import { EXIT } from './exit.js';
import type { OutputFlags } from './flags/common.js';
import { jsonPieces } from './json.js';
import type { Block } from '../report/terminal/page.js';
import { printable } from '../report/terminal/printable.js';
import { ProgressBar, type Advance } from './progress.js';

interface Presentation extends OutputFlags {
  readonly signal?: AbortSignal;
  /** Standard output carries data, so the summary goes to standard error. */
  readonly outputIsTaken?: boolean;
}

/** Does a command's work under a progress bar, and prints its result. */
export async function present<Result extends { formatVersion: number; warnings?: Warning[] }>(
  work: (onProgress?: (advance: Advance) => void) => Promise<Result>,
  summarize: (result: Result) => Block[] | Promise<Block[]>,
  { json, quiet = false, signal, outputIsTaken = false }: Presentation,
): Promise<Result> {
  if (json && outputIsTaken)
    throw new InputError('--json needs standard output to itself. Name a file in place of "-".');
  const { stdout, stderr } = process;
  const dataIsOnScreen = outputIsTaken && stdout.isTTY;
  const canAnimate = stderr.isTTY && process.env.TERM !== 'dumb' && !dataIsOnScreen;
  const bar = canAnimate && !quiet ? new ProgressBar(stderr) : undefined;
  const result = await work(bar?.update.bind(bar)).finally(() => bar?.clear());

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
