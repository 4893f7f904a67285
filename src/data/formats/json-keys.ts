import { InputError } from '../../platform/errors.js';
import { quote } from '../phrases.js';

/** A string, with the colon that makes it a key; or a brace. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g;

/**
 * `JSON.parse` keeps only the last value of a key that an object has twice.
 * @param text Valid JSON.
 */
export function refuseRepeatedKeys(text: string, name: string): void {
  const objects: Set<string>[] = [];
  for (const [token, string, colon] of text.matchAll(TOKEN)) {
    if (token === '{') objects.push(new Set());
    else if (token === '}') objects.pop();
    else if (colon) {
      const key = string.includes('\\') ? String(JSON.parse(string)) : string.slice(1, -1);
      const keys = objects[objects.length - 1];
      if (keys.has(key))
        throw new InputError(`${name} has the key ${quote(key)} twice in one object. Keep one.`);
      keys.add(key);
    }
  }
}
