/** What is on the disk of `memory-disk.ts`. */
import { sha256 as hasher } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { blobChunks } from '../chunks.js';
import type * as node from '../disk.js';
import { blobOf, entriesAt, fileAt, filesIn, joinPath } from './memory-disk.js';

export { joinPath };

const namesOf = (folder: string): string[] => [
  ...new Set(filesIn(folder).map(([path]) => path.split('/')[0])),
];

export const listFolder: typeof node.listFolder = (path) => {
  const names = namesOf(path);
  return Promise.resolve(fileAt(path) ? 'file' : names.length > 0 ? names : null);
};

export const namesIn: typeof node.namesIn = (path) => Promise.resolve(namesOf(path));

export const fileSize: typeof node.fileSize = (path) => Promise.resolve(fileAt(path)?.size ?? null);

export const holdsAnything: typeof node.holdsAnything = (path) =>
  Promise.resolve(entriesAt(path).some(([, file]) => file.size > 0));

export const ancestry: typeof node.ancestry = (path) => {
  const names = joinPath(path).split('/');
  return Promise.resolve([
    ...names.map((_, up) => names.slice(0, names.length - up).join('/')),
    '',
  ]);
};

export const isSamePath: typeof node.isSamePath = (first, second) =>
  Promise.resolve(joinPath(first) === joinPath(second));

export const isStandardInput: typeof node.isStandardInput = () => Promise.resolve(false);

export const readInto: typeof node.readInto = async (target, path, offset) => {
  const part = fileAt(path)?.slice(offset, offset + target.length) ?? new Blob();
  target.set(new Uint8Array(await part.arrayBuffer()));
};

export const readText: typeof node.readText = async (path, mostBytes) =>
  (await fileAt(path)
    ?.slice(0, Number.isFinite(mostBytes) ? mostBytes : undefined)
    .text()) ?? null;

export const isCutFrom: typeof node.isCutFrom = async (path, pieces) => {
  const [file, whole] = [fileAt(path), blobOf(pieces)];
  if (!file || file.size >= whole.size) return false;
  return (await hashOf(file)) === (await hashOf(whole.slice(0, file.size)));
};

export const sha256: typeof node.sha256 = (bytes) => bytesToHex(hasher(bytes));

export const checksumOf: typeof node.checksumOf = async (path) => {
  const file = fileAt(path);
  if (file) return hashOf(file);
  const lines = namesOf(path)
    .sort()
    .map(async (name) => `${await checksumOf(joinPath(path, name))}  ${name}\n`);
  return hashOf(new Blob(await Promise.all(lines)));
};

async function hashOf(file: Blob): Promise<string> {
  // The browser's own is several times as fast, but a page that came by plain HTTP has none.
  if (isSecureContext)
    return bytesToHex(
      new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer())),
    );
  const hash = hasher.create();
  for await (const chunk of blobChunks(file)) hash.update(chunk);
  return bytesToHex(hash.digest());
}
