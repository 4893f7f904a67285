/** The library over standard input and output, for the packages in `clients`. docs/reference/commands.md has the protocol. */
import { createInterface } from 'node:readline';
import * as library from '../commands/door.js';
import { InputError, messageOf } from '../platform/errors.js';
import { isRecord } from '../platform/option-rules.js';
import { STANDARD_OUTPUT, writeOutputs } from '../platform/output.js';
import { ERASE_LINE, ProgressBar, type Advance } from './progress.js';

/** The rest give live objects. */
const UNCALLABLE = /^(start|read|web)/;

type Callable = (...values: unknown[]) => Promise<unknown>;

export async function answerCall(interruption: AbortSignal): Promise<void> {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const stopping = new AbortController();
  const stop = (): void => {
    stopping.abort();
  };
  interruption.addEventListener('abort', stop);

  const lineOf = (message: object): string => `${JSON.stringify(message)}\n`;
  const bar = new ProgressBar({
    columns: 80,
    write: (text) => process.stdout.write(lineOf({ progress: text.replace(ERASE_LINE, '') })),
  });
  const onProgress = (advance: Advance): void => {
    bar.update(advance);
  };
  const answer = await (async () => {
    const [work, values, options] = parseCall(String((await lines.next()).value));
    // So no fit outlives a caller that was killed.
    void lines.next().then(stop);
    return { result: await work(...values, { ...options, signal: stopping.signal, onProgress }) };
  })().catch((error: unknown) => ({
    error: messageOf(error),
    isInputError: error instanceof InputError,
  }));
  await writeOutputs([{ path: STANDARD_OUTPUT, pieces: [lineOf(answer)] }]);
}

function parseCall(line: string): [Callable, unknown[], object] {
  const call: unknown = JSON.parse(line);
  const { name, arguments: values } = isRecord(call) ? call : {};
  const names = Object.keys(library).filter((each) => !UNCALLABLE.test(each));
  if (!names.includes(name as string) || !Array.isArray(values) || !isRecord(values.at(-1)))
    throw new InputError(
      `A call has a "name", one of ${names.join(', ')}; and "arguments" that end in the options.`,
    );
  return [
    library[name as keyof typeof library] as Callable,
    values.slice(0, -1),
    values.at(-1) as object,
  ];
}
