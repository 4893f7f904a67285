/** Asks a test's items on standard error, and reads the responses from standard input. */
import { createInterface } from 'node:readline';
import type { Respond } from '../commands/adapt/contract.js';
import { printable } from '../report/terminal/printable.js';
import { abilityInWords } from './summary/adapt.js';

const GUIDE = 'Type each response. An empty line passes over the item, and Ctrl-D ends the test.\n';

export async function withExaminer<Result>(
  signal: AbortSignal,
  use: (respond: Respond) => Promise<Result>,
): Promise<Result> {
  const { stdin, stderr } = process;
  // Not as a terminal, so that Ctrl-C stays a signal.
  const reader = createInterface({ input: stdin, terminal: false, signal });
  const lines = reader[Symbol.asyncIterator]();
  let lead = GUIDE;
  const respond: Respond = async ({ id, text, labels }, { ability, responses }, mistake) => {
    const news = mistake?.message ?? (responses.length > 0 && `Ability ${abilityInWords(ability)}`);
    const question = `${responses.length + 1}. ${text ?? id} [${labels.join(', ')}]:`;
    stderr.write(`${lead}${news ? `   ${printable(news)}\n` : ''}${printable(question)} `);
    lead = stdin.isTTY ? '' : '\n';
    const line = await lines.next();
    signal.throwIfAborted();
    return line.done ? undefined : line.value.trim() || null;
  };
  try {
    return await use(respond);
  } finally {
    reader.close();
    if (lead !== GUIDE) stderr.write('\n');
  }
}
