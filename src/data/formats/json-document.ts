/** A JSON file of settings, rather than of responses. */
import { InputError, messageOf } from '../../platform/errors.js';
import { displayName, readChunks } from '../../platform/files.js';
import { refuseRepeatedKeys } from './json-keys.js';
import { TextStream } from './text.js';

/** Well inside the longest string that there can be. */
const LONGEST_DOCUMENT = 500_000_000;

/** @param example What the file should look like, for the message if it is not JSON. */
export async function readJsonDocument(
  path: string,
  example: string,
  signal?: AbortSignal,
): Promise<unknown> {
  const name = displayName(path);
  let text = '';
  for await (const piece of new TextStream(readChunks(path, signal), name).pieces) {
    text += piece;
    if (text.length > LONGEST_DOCUMENT)
      throw new InputError(`${name} is over 500 MB. Keep only what is needed, like ${example}.`);
  }
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    const reason = messageOf(error).replace(/\s+/g, ' ');
    throw new InputError(`${name} is not JSON (${reason}). Write it like ${example}.`);
  }
  refuseRepeatedKeys(text, name);
  return document;
}
