/** A run's folder, and `run.json`, which says what in it counts. docs/saved-runs.md is the format. */
import { packageVersion } from '../platform/assets.js';
import { explainingFailure, fileSize, joinPath, listFolder, readInto } from '../platform/disk.js';
import { InputError } from '../platform/errors.js';
import { isObject } from '../platform/option-rules.js';
import type { StopReason } from '../sampling/next-step.js';

const FORMAT = 'condorcet-run';

/** It rises whenever an older release would misread a run. Every lower one must still be read. */
const FORMAT_VERSION = 1;

export const MANIFEST = 'run.json';
export const STATE_FOLDER = 'state';
export const STATE_FILE = /^(setup|draws|checkpoint)-[0-9a-f]{8}\.(json|bin)$/;
export const RESULTS = ['summary.json', 'items.csv', 'respondents.csv', 'draws.zarr'] as const;
/** It is drawn from the results, once they are safe. A run is whole without it. */
export const REPORT = 'report.html';

/** What the folder of a comparison holds, beside its report. */
export const COMPARISON = 'comparison.json';

/** No manifest is nearly so long, so a longer file of its name is something else. */
const MOST_MANIFEST_BYTES = 1 << 16;

/** Some bytes of a file in the state folder. */
export interface Extent {
  readonly file: string;
  readonly offset: number;
  readonly bytes: number;
  readonly sha256: string;
}

export interface Contents {
  /** Other methods than `mcmc` keep no chains or draws. Their checkpoint is the result. */
  readonly method: string;
  readonly setup: Extent;
  readonly checkpoint: Extent;
  /** `null` until sampling has ended. */
  readonly stoppedBy: StopReason | null;
  /** Whether the results in the folder are those of this checkpoint. */
  readonly hasResults: boolean;
}

export function manifestText(contents: Contents): string {
  const manifest = { format: FORMAT, formatVersion: FORMAT_VERSION, writtenBy: packageVersion() };
  return `${JSON.stringify({ ...manifest, ...contents }, null, 2)}\n`;
}

/** The name under which a file or folder is written, until it is whole. */
export function draftOf(name: string): string {
  return `${name}.part`;
}

/** Of any format version, and whether or not the rest is sound. */
export async function isRun(path: string): Promise<boolean> {
  const text = await readManifestText(path).catch(() => null);
  return text?.includes(`"${FORMAT}"`) ?? false;
}

/** @throws InputError unless there is a run of MCMC at `path` that this release can read. */
export async function readManifest(path: string): Promise<Contents> {
  const contents = await readAnyManifest(path);
  if (contents.method === 'mcmc') return contents;
  throw new InputError(
    `The run in ${path} is by --method ${contents.method}, which keeps no chains to resume or merge, and no draws to export. ` +
      'Its estimates are in its items.csv and respondents.csv. For draws, fit again with --method mcmc.',
  );
}

/** Of a run by any method. */
export function readAnyManifest(path: string): Promise<Contents> {
  return reading(path, async () => {
    const text = await readManifestText(path);
    const names = await listFolder(path);
    if (text === null || !Array.isArray(names)) {
      const reason =
        names === null
          ? 'there is no such folder'
          : names === 'file'
            ? 'it is a file'
            : `it has no ${MANIFEST}`;
      throw new InputError(
        `${path} is not a saved run: ${reason}. Name a folder that "condorcet fit --out" wrote.`,
      );
    }
    const contents = parseManifest(path, text);
    const results = RESULTS.filter((name) => name !== 'draws.zarr' || contents.method === 'mcmc');
    return {
      ...contents,
      hasResults: contents.hasResults && results.every((name) => names.includes(name)),
    };
  });
}

export function damaged(path: string, what: string): InputError {
  return new InputError(
    `The run in ${path} is damaged: ${what}. Copy the whole folder again, or fit again.`,
  );
}

export function reading<Value>(path: string, read: () => Promise<Value>): Promise<Value> {
  return explainingFailure(`Cannot read the run in ${path}`, read);
}

export function isExtent(value: unknown): value is Extent {
  if (!isObject(value)) return false;
  const { file, offset, bytes } = value as Partial<Extent>;
  const isCount = (count = -1): boolean => Number.isSafeInteger(count) && count >= 0;
  return STATE_FILE.test(String(file)) && isCount(offset) && isCount(bytes);
}

async function readManifestText(folder: string): Promise<string | null> {
  const path = joinPath(folder, MANIFEST);
  const size = await fileSize(path);
  if (size === null) return null;
  const bytes = new Uint8Array(Math.min(size, MOST_MANIFEST_BYTES));
  await readInto(bytes, path, 0);
  return new TextDecoder().decode(bytes);
}

function parseManifest(path: string, text: string): Contents {
  let manifest: Partial<Record<string, unknown>>;
  try {
    manifest = { ...(JSON.parse(text) as object) };
  } catch {
    throw damaged(path, `${MANIFEST} is not whole`);
  }
  const { format, formatVersion, writtenBy, method, setup, checkpoint, stoppedBy, hasResults } =
    manifest;
  if (format !== FORMAT)
    throw new InputError(`${path} is not a saved run: its ${MANIFEST} is another program's.`);
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `The run in ${path} has format ${formatVersion}, from condorcet ${String(writtenBy)}, and this release reads up to format ${FORMAT_VERSION}. Upgrade condorcet.`,
    );
  }
  if (
    formatVersion !== FORMAT_VERSION ||
    typeof method !== 'string' ||
    !isExtent(setup) ||
    !isExtent(checkpoint) ||
    (stoppedBy !== null && typeof stoppedBy !== 'string') ||
    typeof hasResults !== 'boolean'
  )
    throw damaged(path, `${MANIFEST} has been changed`);
  return { method, setup, checkpoint, stoppedBy: stoppedBy as StopReason | null, hasResults };
}
