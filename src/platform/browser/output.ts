/** Writes to the disk of `memory-disk.ts`. */
import { InputError } from '../errors.js';
import type * as node from '../output.js';
import { blobOf, disk, entriesAt, fileAt, joinPath, place } from './memory-disk.js';

export const STANDARD_OUTPUT: typeof node.STANDARD_OUTPUT = '-';

/** No draft outlasts its writer here. */
export const draftTarget: typeof node.draftTarget = () => null;

export const writeOutputs: typeof node.writeOutputs = async (outputs, signal) => {
  if (outputs.some(({ path }) => path === STANDARD_OUTPUT))
    throw new InputError('A browser has no standard output. Name a file.');
  const drafts = outputs.map(({ path }) => `${path}.part`);
  try {
    outputs.forEach((output, at) => {
      const files = 'files' in output ? output.files : [['', output.pieces] as const];
      for (const [name, pieces] of files) place(drafts[at], [[name, blobOf(pieces)]]);
    });
    signal?.throwIfAborted();
    for (const [at, output] of outputs.entries()) await output.beforePlacing?.(drafts[at]);
    for (const [at, { path }] of outputs.entries()) await move(drafts[at], path);
  } finally {
    await Promise.all(drafts.map(remove));
  }
};

export const appendLine: typeof node.appendLine = (path, line) => {
  place(path, [['', new Blob([fileAt(path) ?? '', line, '\n'])]]);
  return Promise.resolve();
};

export const makeFolder: typeof node.makeFolder = () => Promise.resolve();

export const remove: typeof node.remove = (path) => {
  for (const [name] of entriesAt(path)) disk.delete(joinPath(path, name));
  return Promise.resolve();
};

export const move: typeof node.move = async (from, to) => {
  const entries = entriesAt(from);
  await Promise.all([remove(from), remove(to)]);
  place(to, entries);
};
