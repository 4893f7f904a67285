/**
 * Writes a run so that, whenever the process or the disk fails, the folder holds a whole
 * checkpoint: new files first, then the manifest by a rename, and only then do old files go.
 */
import {
  diskFailure,
  joinPath,
  listFolder,
  makeFolder,
  moveInto,
  remove,
  syncFolder,
  writeDurably,
} from '../platform/disk.js';
import { InputError } from '../platform/errors.js';
import { lockFolder, type Lock } from '../platform/lock.js';
import type { Checkpointer } from '../sampling/run.js';
import type { RunState } from '../sampling/run-state.js';
import { checkDestination, claiming } from './destination.js';
import { Documents, type Filed } from './documents.js';
import {
  draftOf,
  MANIFEST,
  manifestText,
  REPORT,
  RESULTS,
  STATE_FILE,
  STATE_FOLDER,
  type Contents,
} from './manifest.js';
import {
  readDocuments,
  storedSetup,
  type SavedCheckpoint,
  type SavedEstimate,
  type SavedRun,
} from './saved-run.js';

export interface WriterOptions {
  readonly signal?: AbortSignal | undefined;
  readonly onCheckpoint?: ((checkpoint: { sweeps: number }) => void) | undefined;
}

/** For each result, what writes it to the path that it is given. */
export type Results = Partial<Record<(typeof RESULTS)[number], (path: string) => Promise<void>>>;

/** The wait for a checkpoint is the time run so far, within these milliseconds. */
const WAIT = { least: 250, most: 60_000 };
/** But it is at least this many times as long as the last one took. */
const WAIT_PER_COST = 50;

interface Committed {
  readonly method: string;
  readonly setup: Filed;
  readonly checkpoint: Filed;
  readonly stoppedBy: Contents['stoppedBy'];
}

export class RunWriter implements Checkpointer {
  private readonly began = performance.now();
  private dueAt = this.began + WAIT.least;
  /** When `isDue` was last asked, which is before the engine hands over its state. */
  private askedAt = this.began;

  private constructor(
    readonly path: string,
    private readonly lock: Lock,
    private readonly documents: Documents,
    private committed: Committed,
    private readonly options: WriterOptions,
  ) {}

  /** Makes `path` a run. One that it replaces stands until then. */
  static async create(
    path: string,
    run: SavedRun<unknown> | SavedEstimate<object, unknown>,
    options: WriterOptions & { readonly force?: boolean | undefined },
  ): Promise<RunWriter> {
    const { force = false, signal } = options;
    await checkDestination(path, force);
    await claiming(path, () => makeFolder(joinPath(path, STATE_FOLDER)));
    return holding(path, signal, (lock) =>
      claiming(path, async () => {
        // Another process may have made a run here in the meantime.
        await checkDestination(path, force);
        const documents = new Documents(path);
        const setup = await documents.write('setup', storedSetup(run));
        if ('state' in run) await documents.keep(drawArrays(run.state));
        const committed = await ('state' in run
          ? writeCheckpoint(documents, setup, run)
          : writeEstimate(documents, setup, run));
        for (const name of [REPORT, ...RESULTS]) await remove(joinPath(path, name));
        const writer = new RunWriter(path, lock, documents, committed, options);
        await writer.commit(committed, false);
        if ('state' in run) options.onCheckpoint?.({ sweeps: run.state.sampler.sweeps });
        return writer;
      }),
    );
  }

  static open<Settings>(
    path: string,
    options: WriterOptions,
  ): Promise<{ writer: RunWriter; run: SavedRun<Settings> }> {
    return holding(path, options.signal, async (lock) => {
      const documents = new Documents(path);
      const { run, ...filed } = await readDocuments<Settings>(path, documents, options.signal);
      const committed = { ...filed, method: 'mcmc', stoppedBy: run.state.stoppedBy };
      const writer = new RunWriter(path, lock, documents, committed, options);
      await writer.changing(() => writer.tidy());
      return { writer, run };
    });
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
      await this.commit(
        await writeCheckpoint(this.documents, this.committed.setup, checkpoint),
        false,
      );

      const now = performance.now();
      const wait = Math.min(WAIT.most, Math.max(WAIT.least, now - this.began));
      this.dueAt = now + Math.max(wait, WAIT_PER_COST * (now - this.askedAt - onDraws));
      this.options.onCheckpoint?.({ sweeps: checkpoint.state.sampler.sweeps });
    });
  }

  /** Those of the last checkpoint. */
  saveResults(results: Results): Promise<void> {
    return this.changing(async () => {
      const names = RESULTS.filter((name) => name in results);
      for (const name of names) await results[name]?.(joinPath(this.path, draftOf(name)));
      await this.lock.verify();
      await remove(joinPath(this.path, REPORT));
      for (const name of names) {
        await remove(joinPath(this.path, name));
        await moveInto(joinPath(this.path, name), joinPath(this.path, draftOf(name)));
      }
      await this.commit(this.committed, true);
    });
  }

  close(): Promise<void> {
    return this.lock.release();
  }

  private async commit(committed: Committed, hasResults: boolean): Promise<void> {
    const { method, setup, checkpoint, stoppedBy } = committed;
    const contents = {
      method,
      stoppedBy,
      hasResults,
      setup: setup.extent,
      checkpoint: checkpoint.extent,
    };
    const draft = joinPath(this.path, draftOf(MANIFEST));
    await syncFolder(joinPath(this.path, STATE_FOLDER));
    await this.lock.verify();
    await writeDurably(draft, [manifestText(contents)]);
    // If the move fails, either manifest may be in place, so the files of both must stay.
    const files = new Set([...this.committed.checkpoint.files, ...checkpoint.files]);
    this.committed = { ...this.committed, checkpoint: { ...checkpoint, files } };
    await moveInto(joinPath(this.path, MANIFEST), draft);
    this.committed = committed;
    await this.tidy();
  }

  /** Removes what we wrote and the manifest does not need. Other people's files stay. */
  private async tidy(): Promise<void> {
    const { setup, checkpoint } = this.committed;
    const folder = joinPath(this.path, STATE_FOLDER);
    const names = await listFolder(folder);
    const unused = (Array.isArray(names) ? names : []).filter(
      (name) => STATE_FILE.test(name) && !setup.files.has(name) && !checkpoint.files.has(name),
    );
    await this.lock.verify();
    await Promise.all([
      ...unused.map((name) => remove(joinPath(folder, name))),
      ...[MANIFEST, ...RESULTS].map((name) => remove(joinPath(this.path, draftOf(name)))),
    ]);
  }

  private async changing(change: () => Promise<void>): Promise<void> {
    await this.lock.verify();
    try {
      await change();
    } catch (error) {
      // Half-written files would keep a full disk full.
      await this.tidy().catch(() => undefined);
      const reason = diskFailure(error);
      if (reason === null) throw error;
      const remedy =
        this.committed.method === 'mcmc'
          ? 'Its last checkpoint is good, so mend that, and go on by "condorcet resume".'
          : 'Mend that, and fit again with --force.';
      throw new InputError(`Cannot save the run in ${this.path}: ${reason}. ${remedy}`);
    }
  }
}

/** Locks the folder for `use`, which keeps the lock unless it fails. */
async function holding<Value>(
  path: string,
  signal: AbortSignal | undefined,
  use: (lock: Lock) => Promise<Value>,
): Promise<Value> {
  const lock = await claiming(path, () => lockFolder(path, signal));
  try {
    return await use(lock);
  } catch (error) {
    await lock.release();
    throw error;
  }
}

async function writeCheckpoint(
  documents: Documents,
  setup: Filed,
  { state, chains }: SavedCheckpoint,
): Promise<Committed> {
  const checkpoint = await documents.write('checkpoint', { state, chains });
  return { method: 'mcmc', setup, checkpoint, stoppedBy: state.stoppedBy };
}

async function writeEstimate(
  documents: Documents,
  setup: Filed,
  { settings, result }: SavedEstimate<object, unknown>,
): Promise<Committed> {
  const checkpoint = await documents.write('checkpoint', { result });
  return { method: settings.method, setup, checkpoint, stoppedBy: null };
}

function drawArrays({ warmupDraws, sample }: RunState): ArrayBufferView[] {
  const blocks = [...(warmupDraws?.blocks ?? []), ...sample.blocks];
  return blocks.flatMap(({ reals, categories }) => [reals, categories]);
}
