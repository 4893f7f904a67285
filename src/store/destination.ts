/** Whether a new run may be written to a folder. */
import {
  ancestry,
  explainingFailure,
  fileSize,
  joinPath,
  listFolder,
  readInto,
} from '../platform/disk.js';
import { InputError } from '../platform/errors.js';
import { isLockName } from '../platform/lock.js';
import {
  COMPARISON,
  draftOf,
  isRun,
  MANIFEST,
  RESULTS,
  STATE_FILE,
  STATE_FOLDER,
} from './manifest.js';

/** @throws InputError unless `path` is new, or an empty folder, or a run and `force` is given. */
export function checkDestination(path: string, force: boolean): Promise<void> {
  return claiming(path, async () => {
    const names = await listFolder(path);
    if (names === 'file')
      throw new InputError(`--out ${path} is a file, and a run is a folder. Choose another name.`);
    if (names === null || (await holdsOnlyLeftovers(path, names))) return;
    if (!(await isRun(path))) {
      throw new InputError(
        `--out ${path} holds files and is not a saved run, so not even --force writes there. Name a new or empty folder.`,
      );
    }
    if (!force) {
      throw new InputError(
        `${path} holds a run already. Go on with it by "condorcet resume", replace it with --force, or choose another --out.`,
      );
    }
  });
}

/**
 * An export or a report may replace an earlier one, and with `force` any other file, but never a part of a run
 * or a comparison.
 *
 * @param headers How an export begins.
 */
export async function checkExportDestination(
  file: string,
  headers: readonly string[],
  force: boolean,
  kind = 'export',
): Promise<void> {
  if (Array.isArray(await listFolder(file).catch(() => null)))
    throw new InputError(`--out ${file} is a folder. Name a file in it.`);
  const size = await fileSize(file);
  if (!size) return;

  const paths = await ancestry(file);
  if (paths.length > 1 && paths[0] === joinPath(paths[1], COMPARISON))
    throw new InputError(`--out ${file} may be a saved comparison. Choose another name.`);
  for (const [depth, folder] of paths.slice(1).entries()) {
    const isOwn = [MANIFEST, STATE_FOLDER, ...RESULTS].some(
      (name) => joinPath(folder, name) === paths[depth],
    );
    if (isOwn && (await isRun(folder)))
      throw new InputError(`--out ${file} is part of a saved run. Choose another name.`);
  }
  if (force) return;

  const start = new Uint8Array(Math.min(size, Math.max(...headers.map(({ length }) => length))));
  await readInto(start, file, 0).catch(() => start.fill(0));
  if (!headers.some((header) => new TextDecoder().decode(start).startsWith(header))) {
    throw new InputError(
      `--out ${file} exists, and is not an earlier ${kind}. Choose another name, or replace it with --force.`,
    );
  }
}

export function claiming<Value>(path: string, claim: () => Promise<Value>): Promise<Value> {
  return explainingFailure(`Cannot save a run in ${path}`, claim);
}

/** What a fit leaves when it is killed before its first manifest is in place. */
async function holdsOnlyLeftovers(path: string, names: readonly string[]): Promise<boolean> {
  const isOurs = (name: string): boolean =>
    name === STATE_FOLDER || name === draftOf(MANIFEST) || isLockName(name);
  if (!names.every(isOurs)) return false;
  const files = (await listFolder(joinPath(path, STATE_FOLDER))) ?? [];
  return files !== 'file' && files.every((name) => STATE_FILE.test(name));
}
