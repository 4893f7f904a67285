/**
 * Writes a run so that, whenever the process or the disk fails, the folder holds a whole
 * checkpoint: new files first, then the manifest by a rename, and only then do old files go.
 *
 * A run that is extended or replaced stands, untouched, until its successor has results. The
 * successor's checkpoints have a manifest of their own meanwhile.
 *
 * Once the draws are safe in `draws.zarr`, the last checkpoint gives up its own. So that store is
 * replaced only under a checkpoint that has them again.
 */
import { explainingFailure } from '../platform/disk-failure.js';
import { joinPath, namesIn } from '../platform/disk.js';
import type { Warning } from '../platform/errors.js';
import type { Lock } from '../platform/lock.js';
import { draftTarget, remove, writeOutputs, type Output } from '../platform/output.js';
import type { RunState } from '../sampling/run-state.js';
import type { Checkpointer } from '../sampling/run.js';
import {
  storedCheckpoint,
  storedSetup,
  withoutDraws,
  type SavedCheckpoint,
  type SavedEstimate,
  type SavedRun,
} from './conversion.js';
import { claimFolder, holding, RUN_FOLDER, type Claim } from './destination.js';
import { Documents, type Filed } from './documents.js';
import {
  DRAWS,
  hasSuccessor,
  isRun,
  MANIFEST,
  manifestText,
  readAnyManifest,
  REPORT,
  RESULTS,
  STATE_FILE,
  STATE_FOLDER,
  SUCCESSOR,
  type Contents,
} from './manifest.js';
import { ResultFolder, type Results } from './result-folder.js';
import { readDocuments } from './saved-run.js';
import type { StoredVariable } from './schema.js';

export interface WriterOptions extends Claim {
  readonly signal?: AbortSignal | undefined;
  readonly onCheckpoint?: ((checkpoint: { sweeps: number }) => void) | undefined;
}

/** The wait for a checkpoint is the time run so far, within these milliseconds. */
const WAIT = { least: 250, most: 60_000 };
/** But it is at least this many times as long as the last one took. */
const WAIT_PER_COST = 50;

const NO_RESULTS: Results = Object.fromEntries([...RESULTS, REPORT].map((name) => [name, null]));

/** A manifest, with every file that it needs. */
interface Committed extends Omit<Contents, 'setup' | 'checkpoint'> {
  readonly setup: Filed;
  readonly checkpoint: Filed;
}

export class RunWriter implements Checkpointer {
  private readonly began = performance.now();
  private dueAt = this.began + WAIT.least;
  /** When `isDue` was last asked, which is before the engine hands over its state. */
  private askedAt = this.began;
  /** The state files of the run that stands meanwhile; `null` if there is none. */
  private standing: readonly string[] | null = null;
  /** Those of a manifest whose rename may or may not have happened. */
  private doubtful: Iterable<string> = [];
  /** The checkpoint that was read, while its draws are only in `draws.zarr`. */
  private inZarr: SavedCheckpoint | null = null;

  private constructor(
    readonly path: string,
    private readonly lock: Lock,
    private readonly documents: Documents,
    private committed: Committed,
    private readonly options: WriterOptions,
  ) {}

  /** Makes `path` a run, or begins the successor of the one that is there. */
  static create(
    path: string,
    run: SavedRun | SavedEstimate,
    options: WriterOptions,
  ): Promise<RunWriter> {
    return claimFolder(path, RUN_FOLDER, options, async (lock) => {
      const standing = (await isRun(path)) ? await stateFiles(path) : null;
      const documents = new Documents(path);
      const setup = await documents.write('setup', storedSetup(run));
      if ('state' in run) await documents.keep(drawArrays(run.state));
      const committed = await writeCheckpoint(documents, setup, run);
      const writer = new RunWriter(path, lock, documents, committed, options);
      writer.standing = standing;
      await writer.commit(committed);
      if ('state' in run) options.onCheckpoint?.({ sweeps: run.state.sampler.sweeps });
      return writer;
    });
  }

  /** Takes up the successor if there is one, unless that is to be abandoned. */
  static open(
    path: string,
    options: WriterOptions & { readonly abandon?: boolean | undefined },
  ): Promise<{ writer: RunWriter; run: SavedRun | SavedEstimate }> {
    return holding(path, RUN_FOLDER, options.signal, async (lock) => {
      const isSuccessor = !options.abandon && (await hasSuccessor(path));
      const contents = await readAnyManifest(path, isSuccessor ? SUCCESSOR : MANIFEST);
      const documents = new Documents(path);
      const { run, isInZarr, ...filed } = await readDocuments(
        path,
        contents,
        documents,
        options.signal,
      );
      const writer = new RunWriter(path, lock, documents, { ...contents, ...filed }, options);
      if (isInZarr) writer.inZarr = run as SavedRun;
      if (isSuccessor) writer.standing = await stateFiles(path);
      await writer.changing(() => writer.tidy());
      if (contents.stoppedBy !== null) writer.standing = await stateFiles(path);
      return { writer, run };
    });
  }

  /** @throws InputError before any time is spent, if new results would displace edited ones. */
  refuseChangedResults(): Promise<void> {
    const folder = new ResultFolder(this.path, this.options.force);
    return this.changing(() => folder.refuseChanged(NO_RESULTS));
  }

  isDue(): boolean {
    this.askedAt = performance.now();
    return this.askedAt >= this.dueAt;
  }

  save(checkpoint: SavedCheckpoint): Promise<void> {
    return this.changing(async () => {
      const drawsBegan = performance.now();
      await this.documents.keep(drawArrays(checkpoint.state));
      // Each draw is written once however seldom that is, so its time is no reason to wait longer.
      const onDraws = performance.now() - drawsBegan;
      await this.commit(await writeCheckpoint(this.documents, this.committed.setup, checkpoint));
      this.inZarr = null;

      const now = performance.now();
      const wait = Math.min(WAIT.most, Math.max(WAIT.least, now - this.began));
      this.dueAt = now + Math.max(wait, WAIT_PER_COST * (now - this.askedAt - onDraws));
      this.options.onCheckpoint?.({ sweeps: checkpoint.state.sampler.sweeps });
    });
  }

  /**
   * Those of the last checkpoint. If it has had them before, only what is lacking is written.
   *
   * @param variables Of `draws.zarr`, if it is among the results.
   * @returns Also whether anything was.
   */
  async saveResults(
    results: Results,
    variables: readonly StoredVariable[],
    signal?: AbortSignal,
  ): Promise<{ warnings: Warning[]; hasWritten: boolean }> {
    const { path, inZarr, options } = this;
    const folder = new ResultFolder(path, options.force);
    const isMending = this.committed.hasResults && !options.force;
    if (inZarr && !isMending) await this.save(inZarr);
    const { committed } = this;
    let due = { ...NO_RESULTS, ...results };
    await this.changing(async () => {
      if (isMending) return folder.save((due = await folder.lacking(results)), signal);
      const before = await readAnyManifest(path).catch(() => null);
      if (before?.setup.file !== committed.setup.extent.file) await folder.forgetExports();
      await folder.save(due, signal, this.manifest(MANIFEST, { ...committed, hasResults: false }));
      this.standing = null;
      const checkpoint = due[DRAWS]
        ? await this.documents.revise(committed.checkpoint, (own) => withoutDraws(own, variables))
        : committed.checkpoint;
      await this.commit({ ...committed, checkpoint, hasResults: true });
    });
    return { warnings: folder.warnings, hasWritten: Object.keys(due).length > 0 };
  }

  close(): Promise<void> {
    return this.lock.release();
  }

  private async commit(committed: Committed): Promise<void> {
    await writeOutputs([this.manifest(this.standing ? SUCCESSOR : MANIFEST, committed)]);
    this.committed = committed;
    this.doubtful = [];
    await this.tidy();
  }

  private manifest(name: string, committed: Committed): Output {
    const { setup, checkpoint } = committed;
    const contents = { ...committed, setup: setup.extent, checkpoint: checkpoint.extent };
    const beforePlacing = (): Promise<void> => {
      this.doubtful = checkpoint.files;
      return this.lock.verify();
    };
    return { path: joinPath(this.path, name), pieces: [manifestText(contents)], beforePlacing };
  }

  /** Removes what we wrote and no manifest needs. Other people's files stay. */
  private async tidy(): Promise<void> {
    const { path, standing, doubtful, committed } = this;
    const { setup, checkpoint } = committed;
    const needed = new Set([...(standing ?? []), ...doubtful, ...setup.files, ...checkpoint.files]);
    const unused = (await stateFiles(path)).filter(
      (name) => (STATE_FILE.test(name) && !needed.has(name)) || draftTarget(name) !== null,
    );
    await this.lock.verify();
    if (!standing) await remove(joinPath(path, SUCCESSOR));
    await Promise.all(unused.map((name) => remove(joinPath(path, STATE_FOLDER, name))));
  }

  private async changing(change: () => Promise<void>): Promise<void> {
    await this.lock.verify();
    try {
      await explainingFailure(
        `Cannot save the run in ${this.path}`,
        change,
        'Its last checkpoint is good, so mend that, and go on by "condorcet resume".',
      );
    } catch (error) {
      // Files that no manifest names would keep a full disk full.
      await this.tidy().catch(() => undefined);
      throw error;
    }
  }
}

function stateFiles(run: string): Promise<string[]> {
  return namesIn(joinPath(run, STATE_FOLDER));
}

async function writeCheckpoint(
  documents: Documents,
  setup: Filed,
  saved: SavedCheckpoint | SavedEstimate,
): Promise<Committed> {
  const checkpoint = await documents.write('checkpoint', storedCheckpoint(saved));
  const [method, stoppedBy] =
    'result' in saved ? [saved.settings.method, null] : ['mcmc', saved.state.stoppedBy];
  return { method, stoppedBy, hasResults: false, setup, checkpoint };
}

function drawArrays({ warmupDraws, sample }: RunState): ArrayBufferView[] {
  const blocks = [...(warmupDraws?.blocks ?? []), ...sample.blocks];
  return blocks.flatMap(({ reals, categories }) => [reals, categories]);
}
