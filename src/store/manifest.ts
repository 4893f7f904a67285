/** A run's folder, and `run.json`, which says what in it counts. docs/guide/saved-runs.md is the format. */
import { packageVersion } from '../platform/assets.js';
import { fileSize, joinPath, listFolder, readText } from '../platform/disk.js';
import { explainingFailure } from '../platform/disk-failure.js';
import { InputError, type Warning } from '../platform/errors.js';
import { isObject, wholeNumber } from '../platform/option-rules.js';
import type { StopReason } from '../sampling/next-step.js';

const FORMAT = 'condorcet-run';

/** It rises whenever an older release would misread a run. Every lower one must still be read. */
const FORMAT_VERSION = 3;

export const MANIFEST = 'run.json';
export const STATE_FOLDER = 'state';
/** The manifest of an extension or a replacement, until it has results. */
export const SUCCESSOR = `${STATE_FOLDER}/next.json`;
export const STATE_FILE = /^(setup|draws|checkpoint)-[0-9a-f]{8}\.(json|bin)$/;
/** Once a run has its results, this holds its only copy of the draws. */
export const DRAWS = 'draws.zarr';
export const RESULTS = [
  'summary.json',
  'items.csv',
  'respondents.csv',
  'mode-items.csv',
  'mode-respondents.csv',
  DRAWS,
] as const;
/** It is drawn from the results, once they are safe. */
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

export function manifestText({
  method,
  stoppedBy,
  hasResults,
  setup,
  checkpoint,
}: Contents): string {
  const contents = { method, stoppedBy, hasResults, setup, checkpoint };
  const manifest = { format: FORMAT, formatVersion: FORMAT_VERSION, writtenBy: packageVersion() };
  return `${JSON.stringify({ ...manifest, ...contents }, null, 2)}\n`;
}

/** Of any format version, and whether or not the rest is sound. */
export async function isRun(path: string): Promise<boolean> {
  const text = await readText(joinPath(path, MANIFEST), MOST_MANIFEST_BYTES).catch(() => null);
  return text?.includes(`"${FORMAT}"`) ?? false;
}

/** @throws InputError unless there is a run of MCMC at `path` that this release can read. */
export async function readManifest(path: string): Promise<Contents> {
  const contents = await readAnyManifest(path);
  if (contents.method !== 'mcmc') throw lacksChains(path, contents.method);
  return contents;
}

export function lacksChains(path: string, method: string): InputError {
  return new InputError(
    `The run in ${path} is by --method ${method}, which keeps no chains to resume or merge, and no draws to export. ` +
      'Its estimates are in its items.csv and respondents.csv. For draws, fit again with --method mcmc.',
  );
}

/** Of a run by any method. */
export function readAnyManifest(path: string, name = MANIFEST): Promise<Contents> {
  return reading(path, async () => {
    const text = await readText(joinPath(path, name), MOST_MANIFEST_BYTES);
    if (text === null) {
      const names = await listFolder(path);
      const reason =
        names === null
          ? 'there is no such folder'
          : names === 'file'
            ? 'it is a file'
            : `it has no ${name}`;
      throw new InputError(
        `${path} is not a saved run: ${reason}. Name a folder that "condorcet fit --out" wrote.`,
      );
    }
    return parseManifest(path, name, text);
  });
}

export function hasSuccessor(path: string): Promise<boolean> {
  return reading(path, async () => (await fileSize(joinPath(path, SUCCESSOR))) !== null);
}

/** For whoever reads runs that are about to be superseded. */
export async function successorWarnings(paths: readonly string[]): Promise<Warning[]> {
  const isSuperseded = await Promise.all(paths.map(hasSuccessor));
  return paths
    .filter((_, index) => isSuperseded[index])
    .map((path) => ({
      code: 'successor-unfinished',
      message: `An extension or replacement of ${path} has not finished, so this is the run from before it. "condorcet resume" finishes it, or with --abandon drops it.`,
    }));
}

export function damaged(path: string, what: string): InputError {
  return new InputError(
    `The run in ${path} is damaged: ${what}. Copy the whole folder again, or fit again.`,
  );
}

export function reading<Value>(path: string, read: () => Promise<Value>): Promise<Value> {
  return explainingFailure(`Cannot read the run in ${path}`, read, '');
}

export function isExtent(value: unknown): value is Extent {
  if (!isObject(value)) return false;
  const { file, offset, bytes } = value as Partial<Extent>;
  const isCount = (count = -1): boolean => Number.isSafeInteger(count) && count >= 0;
  return STATE_FILE.test(String(file)) && isCount(offset) && isCount(bytes);
}

function parseManifest(path: string, name: string, text: string): Contents {
  let manifest: Partial<Record<string, unknown>>;
  try {
    manifest = { ...(JSON.parse(text) as object) };
  } catch {
    throw damaged(path, `${name} is not whole`);
  }
  const { format, formatVersion, writtenBy, method, setup, checkpoint, stoppedBy, hasResults } =
    manifest;
  if (format !== FORMAT)
    throw new InputError(`${path} is not a saved run: its ${name} is another program's.`);
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `The run in ${path} has format ${formatVersion}, from condorcet ${String(writtenBy)}, and this release reads up to format ${FORMAT_VERSION}. Upgrade condorcet.`,
    );
  }
  if (
    !wholeNumber(1, FORMAT_VERSION)[0](formatVersion) ||
    typeof method !== 'string' ||
    !isExtent(setup) ||
    !isExtent(checkpoint) ||
    (stoppedBy !== null && typeof stoppedBy !== 'string') ||
    typeof hasResults !== 'boolean'
  )
    throw damaged(path, `${name} has been changed`);
  return { method, setup, checkpoint, stoppedBy: stoppedBy as StopReason | null, hasResults };
}
