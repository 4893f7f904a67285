/** Whether a command may write where it is told to. docs/guide/saved-runs.md has the rules. */
import {
  ancestry,
  checksumOf,
  holdsAnything,
  isStandardInput,
  joinPath,
  listFolder,
  namesIn,
} from '../platform/disk.js';
import { explainingFailure } from '../platform/disk-failure.js';
import { InputError } from '../platform/errors.js';
import { STANDARD_INPUT } from '../platform/files.js';
import { isLockName, lockFolder, type Lock } from '../platform/lock.js';
import {
  draftTarget,
  makeFolder,
  remove,
  STANDARD_OUTPUT,
  type Place,
} from '../platform/output.js';
import { Ledger, LEDGERS } from './ledger.js';
import {
  COMPARISON,
  isRun,
  MANIFEST,
  REPORT,
  RESULTS,
  STATE_FILE,
  STATE_FOLDER,
} from './manifest.js';

export interface Claim {
  readonly force?: boolean | undefined;
  /** The paths that the command may read. Not even `force` replaces one. */
  readonly inputs?: readonly string[];
}

interface FileClaim extends Claim {
  /** The file may be what this very command wrote before, which shows once it is made again. */
  readonly mayRepeat?: boolean;
}

/** What a folder is to hold. */
export interface FolderKind {
  readonly noun: string;
  /** All that one of this kind writes there. */
  readonly names: readonly string[];
  readonly isHeldBy: (path: string) => Promise<boolean>;
  /** For a folder that holds one already. */
  readonly remedy: string;
}

const RUN_PARTS = [MANIFEST, STATE_FOLDER, ...RESULTS];

export const RUN_FOLDER: FolderKind = {
  noun: 'run',
  names: [...RUN_PARTS, REPORT],
  isHeldBy: isRun,
  remedy: 'Go on with it by "condorcet resume", replace it with --force, or choose another --out.',
};

/** @throws InputError unless `path` is new, or an empty folder, or of this kind and forced. */
export function checkFolder(path: string, kind: FolderKind, claim: Claim): Promise<void> {
  const { noun, names: own } = kind;
  return savingIn(path, kind, async () => {
    const names = await listFolder(path);
    if (names === 'file')
      throw new InputError(
        `--out ${path} is a file, and a ${noun} is a folder. Choose another name.`,
      );
    if (names === null || (await holdsOnlyLeftovers(path, names, kind))) return;
    if (!(await kind.isHeldBy(path))) {
      throw new InputError(
        `--out ${path} holds files and is not a saved ${noun}, so not even --force writes there. Name a new or empty folder.`,
      );
    }
    for (const name of own) await refuseInputs('--out', joinPath(path, name), claim);
    if (!claim.force) throw new InputError(`${path} holds a ${noun} already. ${kind.remedy}`);
  });
}

/** Makes the folder, and locks it for `use`, which keeps the lock unless it fails. */
export async function claimFolder<Value>(
  path: string,
  kind: FolderKind,
  claim: Claim & { readonly signal?: AbortSignal | undefined },
  use: (lock: Lock) => Promise<Value>,
): Promise<Value> {
  await checkFolder(path, kind, claim);
  await savingIn(path, kind, () => makeFolder(joinPath(path, STATE_FOLDER)));
  return holding(path, kind, claim.signal, async (lock) => {
    // Another process may have saved one here in the meantime.
    await checkFolder(path, kind, claim);
    return use(lock);
  });
}

/** The same, for a folder that is there. It clears away the drafts of a writer that was killed. */
export function holding<Value>(
  path: string,
  kind: FolderKind,
  signal: AbortSignal | undefined,
  use: (lock: Lock) => Promise<Value>,
): Promise<Value> {
  return savingIn(path, kind, async () => {
    const lock = await lockFolder(path, signal);
    try {
      for (const name of await namesIn(path))
        if (isDraftOf(kind, name)) await remove(joinPath(path, name));
      return await use(lock);
    } catch (error) {
      await lock.release();
      throw error;
    }
  });
}

/**
 * Refuses a bad file at once, and again when the output is about to take its place.
 *
 * @param origin The run or comparison that it is made from, which may replace its own of that kind.
 */
export async function claimFile(
  flag: string,
  path: string,
  claim: FileClaim,
  origin?: { readonly folder: string; readonly kind: string },
): Promise<Place> {
  if (path === STANDARD_OUTPUT) return { path };
  const ledger = origin && new Ledger(origin.folder, 'exports');
  const check = async (draft?: string): Promise<void> => {
    if (Array.isArray(await listFolder(path)))
      throw new InputError(`${flag} ${path} is a folder. Name a file in it.`);
    await refuseSavedPart(flag, path);
    if (!(await holdsAnything(path))) return;
    await refuseInputs(flag, path, claim);
    if (claim.force || (origin && (await ledger?.standingOf(origin.kind, path)) === 'own')) return;
    if (claim.mayRepeat && (!draft || (await checksumOf(draft)) === (await checksumOf(path))))
      return;
    const why = origin ? `, and is not an unedited ${origin.kind} of ${origin.folder}` : '';
    throw new InputError(
      `${flag} ${path} exists${why}. Choose another name, or replace it with --force.`,
    );
  };
  await explainingFailure(`Cannot write ${path}`, check);

  const beforePlacing = async (draft: string): Promise<void> => {
    await check(draft);
    // A run that may only be read can still be exported, though it won't know the file again.
    if (origin) await ledger?.enter(origin.kind, draft).catch(() => undefined);
  };
  return { path, isNamed: true, beforePlacing };
}

function savingIn<Value>(
  path: string,
  { noun }: FolderKind,
  work: () => Promise<Value>,
): Promise<Value> {
  return explainingFailure(`Cannot save a ${noun} in ${path}`, work);
}

async function refuseInputs(flag: string, path: string, { inputs = [] }: Claim): Promise<void> {
  if (!(await holdsAnything(path))) return;
  const [replaced] = await ancestry(path);
  for (const input of inputs) {
    const isLost =
      input === STANDARD_INPUT
        ? await isStandardInput(path)
        : (await ancestry(input)).includes(replaced);
    if (!isLost) continue;
    throw new InputError(
      `${path} holds this command's own input, so not even --force replaces it. Choose another ${flag}.`,
    );
  }
}

async function refuseSavedPart(flag: string, path: string): Promise<void> {
  const paths = await ancestry(path);
  if (paths[0] === joinPath(paths[1], COMPARISON) && (await holdsAnything(path)))
    throw new InputError(`${flag} ${path} may be a saved comparison. Choose another name.`);
  for (const [depth, folder] of paths.slice(1).entries()) {
    const isPart = RUN_PARTS.some((name) => joinPath(folder, name) === paths[depth]);
    if (isPart && (await isRun(folder)))
      throw new InputError(`${flag} ${path} is part of a saved run. Choose another name.`);
  }
}

function isDraftOf(kind: FolderKind, name: string): boolean {
  return kind.names.includes(draftTarget(name) ?? '');
}

/** What a command leaves when it is killed before its first file is in place. */
async function holdsOnlyLeftovers(
  path: string,
  names: readonly string[],
  kind: FolderKind,
): Promise<boolean> {
  const isLeft = (name: string): boolean =>
    name === STATE_FOLDER || isLockName(name) || isDraftOf(kind, name);
  const isState = (name: string): boolean =>
    name === LEDGERS.results || STATE_FILE.test(draftTarget(name) ?? name);
  if (!names.every(isLeft)) return false;
  const files = (await listFolder(joinPath(path, STATE_FOLDER))) ?? [];
  return files !== 'file' && files.every(isState);
}
