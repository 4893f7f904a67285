/** The results in the folder of a run or a comparison. Only `force` loses one that was edited. */
import { isCutFrom, joinPath, listFolder } from '../platform/disk.js';
import { InputError, messageOf, type Warning } from '../platform/errors.js';
import { makeFolder, move, remove, writeOutputs } from '../platform/output.js';
import type { Content, Output } from '../platform/output.js';
import { Ledger, type Standing } from './ledger.js';
import { DRAWS, REPORT } from './manifest.js';

type Result = { readonly pieces: Iterable<string> } | Extract<Content, { files: unknown }>;

/** By its name, what makes each result; `null` for one that is not to be there. */
export type Results = Readonly<Record<string, (() => Result) | null>>;

/** Where a file goes that is in the way, and may hold someone's work. */
const ASIDE = 'earlier';

export class ResultFolder {
  /** Of what has been done so far. */
  readonly warnings: Warning[] = [];
  private readonly ledger: Ledger;

  constructor(
    private readonly path: string,
    private readonly force = false,
  ) {
    this.ledger = new Ledger(path, 'results');
  }

  /** What went elsewhere from the run that is being replaced is not the new one's to replace. */
  forgetExports(): Promise<void> {
    return remove(new Ledger(this.path, 'exports').path);
  }

  /** @throws InputError if saving these would displace one that is known to be edited. */
  async refuseChanged(results: Results): Promise<void> {
    if (this.force) return;
    for (const name of Object.keys(results)) {
      if ((await this.standingOf(name, results)) !== 'changed') continue;
      const remedy =
        name === DRAWS
          ? 'The run needs it where it is, so copy what you added, and then replace it with --force.'
          : 'Move it, or replace it with --force.';
      throw new InputError(
        `${joinPath(this.path, name)} has been changed since it was written. ${remedy}`,
      );
    }
  }

  /** Those that are missing or cut short. It warns of any other that has been changed. */
  async lacking(results: Results): Promise<Results> {
    const lacking: Record<string, Results[string]> = {};
    for (const [name, result] of Object.entries(results)) {
      const standing = result && (await this.standingOf(name, results));
      if (standing === 'absent') lacking[name] = result;
      if (standing !== 'changed') continue;
      this.warnings.push({
        code: 'result-changed',
        message: `${joinPath(this.path, name)} has been changed since it was written, and is left so. --force writes it again.`,
      });
    }
    return lacking;
  }

  /**
   * The report comes once the rest is safe, so its failure is a warning, and costs nothing else.
   *
   * @param first Takes its place just before the results do.
   */
  async save(results: Results, signal?: AbortSignal, first?: Output): Promise<void> {
    const { [REPORT]: report, ...rest } = results;
    await this.replace(rest, signal, first);
    if (!(REPORT in results)) return;
    try {
      await this.replace({ [REPORT]: report });
    } catch (error) {
      this.warnings.push({
        code: 'no-report',
        message: `The results are saved, but ${REPORT} is not, and "condorcet report" tries again. ${messageOf(error)}`,
      });
      await this.replace({ [REPORT]: null }).catch(() => undefined);
    }
  }

  async replace(results: Results, signal?: AbortSignal, first?: Output): Promise<void> {
    const moved: string[] = [];
    const clearWay = async (name: string): Promise<void> => {
      if (this.force || ['absent', 'own'].includes(await this.standingOf(name, results))) return;
      moved.push(await this.setAside(name));
    };

    const outputs = first ? [first] : [];
    for (const [name, result] of Object.entries(results)) {
      const beforePlacing = async (draft: string): Promise<void> => {
        await this.ledger.enter(name, draft);
        await clearWay(name);
      };
      if (result) outputs.push({ path: joinPath(this.path, name), beforePlacing, ...result() });
    }
    await writeOutputs(outputs, signal);
    for (const name of Object.keys(results).filter((each) => results[each] === null)) {
      await clearWay(name);
      await remove(joinPath(this.path, name));
    }

    if (moved.length === 0) return;
    this.warnings.push({
      code: 'results-set-aside',
      message: `What was in the way may have been edited, so it is kept as ${moved.join(', ')}. Remove it if you have no use for it.`,
    });
  }

  /** One that was cut short holds nothing that the whole does not, and so counts as absent. */
  private async standingOf(name: string, results: Results): Promise<Standing> {
    const path = joinPath(this.path, name);
    const standing = await this.ledger.standingOf(name, path);
    if (standing === 'absent' || standing === 'own') return standing;
    const whole = results[name]?.();
    return whole && 'pieces' in whole && (await isCutFrom(path, whole.pieces))
      ? 'absent'
      : standing;
  }

  /** @returns Where it went. */
  private async setAside(name: string): Promise<string> {
    for (let count = 1; ; count++) {
      const folder = joinPath(this.path, count === 1 ? ASIDE : `${ASIDE}-${count}`);
      const names = (await listFolder(folder)) ?? [];
      if (names === 'file' || names.includes(name)) continue;
      await makeFolder(folder);
      await move(joinPath(this.path, name), joinPath(folder, name));
      return joinPath(folder, name);
    }
  }
}
