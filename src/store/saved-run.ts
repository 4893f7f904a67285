/** What a saved run holds, and reading it. */
import {
  createResponses,
  listResponses,
  responseNames,
  type Responses,
} from '../data/responses.js';
import type { RunState } from '../sampling/run-state.js';
import { Documents, type Filed } from './documents.js';
import { readAnyManifest, readManifest, reading, type Contents } from './manifest.js';

/** What is fixed when a run begins. `settings` is plain data, which the store does not look into. */
export interface Setup<Settings> {
  readonly data: Responses;
  readonly settings: Settings;
}

export interface SavedCheckpoint {
  readonly state: RunState;
  /** The engine's own state; `null` before the first sweep, and in a merged run. */
  readonly chains: Uint8Array | null;
}

export type SavedRun<Settings> = Setup<Settings> & SavedCheckpoint;

/** A run by a method other than MCMC. `result` is plain data too. */
export type SavedEstimate<Settings, Result> = Setup<Settings & { readonly method: string }> & {
  readonly result: Result;
};

/** The responses as the format has them, whatever shape they come to have in memory. */
type StoredResponses = Omit<Responses, 'count' | 'byItem' | 'byRespondent'> & {
  /** Where each item's responses with each label begin in `responders`, and then their count. */
  readonly starts: Uint32Array;
  readonly responders: Uint32Array;
};

interface StoredSetup<Settings> {
  readonly settings: Settings;
  readonly data: StoredResponses;
}

/** @throws InputError if there is no run at `path`, or it is damaged, or of a later format. */
export async function readRun<Settings>(
  path: string,
  signal?: AbortSignal,
): Promise<SavedRun<Settings>> {
  const { run } = await readDocuments(path, await readManifest(path), new Documents(path), signal);
  return run as SavedRun<Settings>;
}

/** `null` for a run of MCMC. */
export async function readEstimate<Settings, Result>(
  path: string,
  signal?: AbortSignal,
): Promise<SavedEstimate<Settings, Result> | null> {
  const contents = await readAnyManifest(path);
  if (contents.method === 'mcmc') return null;
  const { run } = await readDocuments(path, contents, new Documents(path), signal);
  return run as SavedEstimate<Settings, Result>;
}

/** `run` is a `SavedRun` or a `SavedEstimate`, as its method has it. */
export function readDocuments(
  path: string,
  contents: Contents,
  documents: Documents,
  signal?: AbortSignal,
): Promise<{ run: Setup<unknown>; setup: Filed; checkpoint: Filed }> {
  return reading(path, async () => {
    const { document: stored, ...setup } = await documents.read(contents.setup, signal);
    const { document: saved, ...checkpoint } = await documents.read(contents.checkpoint, signal);
    const { settings, data } = stored as StoredSetup<unknown>;
    const run = { settings, data: restoreResponses(data), ...(saved as object) };
    return { run, setup, checkpoint };
  });
}

export function storedSetup<Settings>({ data, settings }: Setup<Settings>): StoredSetup<Settings> {
  const { respondents, items, labels, itemTexts, source, warnings, byItem } = data;
  const { multipleChoice, dontKnow, choices, groups } = data;
  const { starts, others: responders } = byItem;
  return {
    settings,
    data: {
      source,
      warnings,
      labels,
      respondents,
      items,
      itemTexts,
      multipleChoice,
      dontKnow,
      choices,
      groups,
      starts,
      responders,
    },
  };
}

function restoreResponses({ starts, responders, ...described }: StoredResponses): Responses {
  const labels = responseNames(described).length;
  const list = listResponses({ labels, starts, others: responders });
  return { ...createResponses(described, list), ...described };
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
