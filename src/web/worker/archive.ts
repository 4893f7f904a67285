/** A saved run as one file. */
import { unzipSync, zipSync } from 'fflate';
import { refuseBomb } from '../../data/formats/bomb.js';
import { InputError, messageOf } from '../../platform/errors.js';
import { MANIFEST } from '../../store/manifest.js';
import type { Folder } from '../contract.js';

export async function pack(name: string, folder: Folder): Promise<Blob> {
  const entries = folder.map(
    async ([path, file]) => [`${name}/${path}`, await bytesOf(file)] as const,
  );
  // Draws hardly compress.
  const archive = zipSync(Object.fromEntries(await Promise.all(entries)), { level: 0 });
  return new Blob([archive], { type: 'application/zip' });
}

/** @param files A zip archive, or the files of a folder. */
export async function unpackRun(files: readonly File[]): Promise<Folder> {
  const all: Folder =
    files.length === 1
      ? await unpack(files[0])
      : files.map((file) => [file.webkitRelativePath, file]);
  const manifests = all.map(([path]) => path).filter((path) => `/${path}`.endsWith(`/${MANIFEST}`));
  if (manifests.length !== 1) {
    const held = manifests.length === 0 ? 'no saved run' : 'several saved runs';
    throw new InputError(
      `That holds ${held}. Choose one folder that "condorcet fit --out" wrote, or a zip archive of it.`,
    );
  }
  const root = manifests[0].slice(0, -MANIFEST.length);
  return all
    .filter(([path]) => path.startsWith(root))
    .map(([path, file]) => [path.slice(root.length), file]);
}

async function unpack(archive: File): Promise<Folder> {
  let size = 0;
  try {
    const parts = unzipSync(await bytesOf(archive), {
      filter: ({ name, originalSize }) => {
        refuseBomb(archive.name, archive.size, (size += originalSize));
        return !name.endsWith('/');
      },
    });
    return Object.entries(parts).map(([path, bytes]) => [
      path.replaceAll('\\', '/'),
      new Blob([bytes]),
    ]);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${archive.name} is not a whole zip archive (${messageOf(error)}).`);
  }
}

async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}
