import { isObject } from '../platform/option-rules.js';
import { escapeUnsafe } from '../report/terminal/printable.js';

/**
 * One JSON document, in pieces, because the whole may be longer than a string can be. Objects are
 * indented, and each record of a list takes one line.
 */
export function* jsonPieces(document: object): Generator<string> {
  yield* piecesOf(document, '\n');
  yield '\n';
}

function* piecesOf(value: unknown, newline: string): Generator<string> {
  const inner = `${newline}  `;
  if (Array.isArray(value) && isObject(value[0])) {
    for (const [index, record] of value.entries())
      yield `${index === 0 ? '[' : ','}${inner}${oneLine(record)}`;
    yield `${newline}]`;
    return;
  }
  const entries = isObject(value) ? Object.entries(value).filter(([, v]) => v !== undefined) : [];
  for (const [index, [name, member]] of entries.entries()) {
    yield `${index === 0 ? '{' : ','}${inner}${oneLine(name)}: `;
    yield* piecesOf(member, inner);
  }
  yield entries.length === 0 ? oneLine(value) : `${newline}}`;
}

/** `JSON.stringify` leaves some characters that a terminal would obey. */
function oneLine(value: unknown): string {
  return escapeUnsafe(JSON.stringify(value));
}
