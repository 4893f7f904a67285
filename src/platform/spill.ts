/**
 * Large arrays pass from a process to its parent through a file. A message would take the parent's
 * own thread several times as long, whereas it reads several files at once, beside that thread.
 */
import { writeSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { sharedArray } from './shared-memory.js';

const TYPES = { Uint8Array, Uint32Array, Float32Array };
const FEWEST_BYTES = 2 ** 12;

interface Spilled {
  readonly spilled: keyof typeof TYPES;
  readonly length: number;
  readonly position: number;
}

/** It overwrites the last value's arrays. One that the file will not take stays in the value. */
export function spill(value: unknown, file: number): unknown {
  let end = 0;
  return replace(value, (array) => {
    const spilled = array.constructor.name;
    if (!(spilled in TYPES)) return undefined;
    const { byteLength, length } = array as Uint8Array;
    const position = end;
    end += byteLength;
    try {
      const isWritten =
        byteLength >= FEWEST_BYTES &&
        writeSync(file, array as Uint8Array, 0, byteLength, position) === byteLength;
      return isWritten ? { spilled, length, position } : array;
    } catch {
      return array;
    }
  });
}

/** Reads them into shared memory. */
export async function unspill(value: unknown, file: FileHandle): Promise<unknown> {
  const reads: Promise<void>[] = [];
  const read = async (array: NodeJS.TypedArray, position: number): Promise<void> => {
    const { bytesRead } = await file.read(array, 0, array.byteLength, position);
    if (bytesRead < array.byteLength) throw new Error('a temporary file was cut short');
  };
  const whole = replace(value, (part) => {
    if (!('spilled' in part)) return undefined;
    const { spilled, length, position } = part as Spilled;
    const array = sharedArray<NodeJS.TypedArray>(TYPES[spilled], length);
    reads.push(read(array, position));
    return array;
  });
  await Promise.all(reads);
  return whole;
}

/** A copy of lists and plain objects, with whatever `change` gives in place of an object. */
function replace(value: unknown, change: (part: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => replace(each, change));
  const changed = change(value);
  if (changed !== undefined || value.constructor !== Object) return changed ?? value;
  return Object.fromEntries(
    Object.entries(value).map(([name, own]) => [name, replace(own, change)]),
  );
}
