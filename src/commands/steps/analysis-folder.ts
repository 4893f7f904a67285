/** The folder of a command that keeps no chains: its result as JSON, and what is drawn from that. */
import type { RunOutput } from '../../options/save.js';
import { joinPath, readText } from '../../platform/disk.js';
import type { Warning } from '../../platform/errors.js';
import { checkFolder, claimFolder, type FolderKind } from '../../store/destination.js';
import { ResultFolder } from '../../store/result-folder.js';

/**
 * Refuses a bad `out` at once. The folder is touched only by the function that this returns.
 *
 * @param noun It also names the JSON file, which unlike what `--json` prints has a `savedBy`.
 */
export async function claimAnalysis<Result extends { warnings: Warning[] }>(
  noun: string,
  { out, force, inputs }: RunOutput,
  others: Readonly<Record<string, (result: Result) => Iterable<string>>>,
): Promise<(result: Result) => Promise<void>> {
  const asJson = (result: Result): string[] => [
    `${JSON.stringify({ savedBy: `condorcet ${noun}`, ...result }, null, 2)}\n`,
  ];
  const writers = Object.entries({ [`${noun}.json`]: asJson, ...others });
  const kind: FolderKind = {
    noun,
    names: writers.map(([name]) => name),
    isHeldBy: async (path) =>
      (await readText(joinPath(path, `${noun}.json`)))?.includes(
        `"savedBy": "condorcet ${noun}"`,
      ) ?? false,
    remedy: 'Replace it with --force, or choose another --out.',
  };
  await checkFolder(out, kind, { force, inputs });
  return async (result) => {
    const folder = new ResultFolder(out, force);
    const results = writers.map(
      ([name, write]) => [name, () => ({ pieces: write(result) })] as const,
    );
    await claimFolder(out, kind, { force, inputs }, async (lock) => {
      await folder.forgetExports();
      await folder.save(Object.fromEntries(results));
      await lock.release();
    });
    result.warnings.push(...folder.warnings);
  };
}
