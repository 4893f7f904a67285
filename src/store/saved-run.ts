/** Reads a saved run. */
import { responseNames, type Responses } from '../data/responses.js';
import { restoreRun, type SavedEstimate, type SavedRun } from './conversion.js';
import { Documents, type Filed } from './documents.js';
import { readDraws } from './draw-chunks.js';
import { readAnyManifest, reading, readManifest, type Contents } from './manifest.js';
import type { StoredCheckpoint, StoredSetup } from './schema.js';

/** @throws InputError if there is no run of MCMC at `path`, or it is damaged, or of a later format. */
export async function readRun(path: string, signal?: AbortSignal): Promise<SavedRun> {
  const { run } = await readDocuments(path, await readManifest(path), new Documents(path), signal);
  return run as SavedRun;
}

/** `null` for a run of MCMC. */
export async function readEstimate(
  path: string,
  signal?: AbortSignal,
): Promise<SavedEstimate | null> {
  const contents = await readAnyManifest(path);
  if (contents.method === 'mcmc') return null;
  const { run } = await readDocuments(path, contents, new Documents(path), signal);
  return run as SavedEstimate;
}

export function readDocuments(
  path: string,
  contents: Contents,
  documents: Documents,
  signal?: AbortSignal,
): Promise<{ run: SavedRun | SavedEstimate; setup: Filed; checkpoint: Filed; isInZarr: boolean }> {
  return reading(path, async () => {
    const { document: fixed, ...setup } = await documents.read(contents.setup, signal);
    const { document: reached, ...checkpoint } = await documents.read(contents.checkpoint, signal);
    const stored = reached as StoredCheckpoint;
    const isInZarr = 'zarr' in stored;
    if (isInZarr) await readDraws(path, stored.state, stored.zarr ?? [], signal);
    return { run: restoreRun(fixed as StoredSetup, stored), setup, checkpoint, isInZarr };
  });
}

/** The same ids, labels and responses, from whatever file. */
export function isSameData(first: Responses, second: Responses): boolean {
  const lists = (data: Responses): ArrayLike<unknown>[] => [
    data.respondents,
    data.items,
    data.labels,
    responseNames(data),
    data.byItem.starts,
    data.byItem.others,
    data.byItem.numbers ?? [],
  ];
  const others = lists(second);
  return lists(first).every((list, index) => isSameList(list, others[index]));
}

function isSameList(first: ArrayLike<unknown>, second: ArrayLike<unknown>): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++)
    if (first[index] !== second[index]) return false;
  return true;
}
