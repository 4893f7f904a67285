/** The checksums of what a run or a comparison has written, by which it knows its own unedited output. */
import { checksumOf, holdsAnything, joinPath, readText } from '../platform/disk.js';
import { appendLine, makeFolder } from '../platform/output.js';
import { STATE_FOLDER } from './manifest.js';

/** In the state folder: one for the results beside it, and one for files that went elsewhere. */
export const LEDGERS = { results: 'checksums.txt', exports: 'exports.txt' } as const;

/** `unrecorded`: nothing of this name was ever entered, as in a run from release 0.1.0. */
export type Standing = 'absent' | 'own' | 'changed' | 'unrecorded';

export class Ledger {
  readonly path: string;

  constructor(
    private readonly folder: string,
    which: keyof typeof LEDGERS,
  ) {
    this.path = joinPath(folder, STATE_FOLDER, LEDGERS[which]);
  }

  /** Enter a draft before it takes its place, so that a kill leaves no output unknown. */
  async enter(name: string, draft: string): Promise<void> {
    await makeFolder(joinPath(this.folder, STATE_FOLDER));
    await appendLine(this.path, `${await checksumOf(draft)}  ${name}`);
  }

  async standingOf(name: string, path: string): Promise<Standing> {
    if (!(await holdsAnything(path))) return 'absent';
    const lines = (await readText(this.path))?.split(/\r?\n/) ?? [];
    const entries = lines.filter((line) => line.endsWith(`  ${name}`));
    if (entries.length === 0) return 'unrecorded';
    const entry = `${await checksumOf(path)}  ${name}`;
    return entries.some((line) => line.endsWith(entry)) ? 'own' : 'changed';
  }
}
