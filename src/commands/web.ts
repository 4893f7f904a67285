/** The browser app: one file, which any host can serve. */
import { FORMAT_VERSION } from '../findings/result.js';
import { RUN_RULES, type RunOptions } from '../options/fit.js';
import { checkAllOptions } from '../options/rules.js';
import { readTextAsset } from '../platform/assets.js';
import { joinPath } from '../platform/disk.js';
import { explainingFailure } from '../platform/disk-failure.js';
import { InputError } from '../platform/errors.js';
import { BOOLEAN, TEXT, wholeNumber } from '../platform/option-rules.js';
import { makeFolder, writeOutputs } from '../platform/output.js';
import { servePage } from '../platform/static-server.js';
import { claimFile } from '../store/destination.js';

export interface WebOptions extends Pick<RunOptions, 'signal' | 'onProgress'> {
  /** A folder to write the app to, in place of serving it. */
  readonly out?: string;
  /** Replaces an `index.html` there. */
  readonly force?: boolean;
  /** 0 takes any that is free. A browser keeps fits by the port, so the default is always 8785. */
  readonly port?: number;
}

/** What `web` returns, and `condorcet web --json` prints. One of the two is `null`. */
export interface WebResult {
  formatVersion: number;
  /** Where it is served, until `signal` aborts. */
  url: string | null;
  /** The file that was written. */
  out: string | null;
}

const APP = 'dist/web/index.html';
const DEFAULT_PORT = 8785;

const { signal, onProgress } = RUN_RULES;
const RULES = { out: TEXT, force: BOOLEAN, port: wholeNumber(0, 65_535), signal, onProgress };

/** Serves the browser app on loopback, or writes it. */
export async function web(options: WebOptions = {}): Promise<WebResult> {
  checkAllOptions(options, RULES);
  const { out, force, port, signal } = options;
  signal?.throwIfAborted();
  if (out === undefined) {
    const served = await servePage(readTextAsset(APP), port ?? DEFAULT_PORT);
    signal?.addEventListener('abort', () => void served.close());
    return { formatVersion: FORMAT_VERSION, url: served.url, out: null };
  }
  if (port !== undefined)
    throw new InputError('--port is for serving the app, and --out writes it. Drop one of them.');
  const path = joinPath(out, 'index.html');
  const place = await claimFile('--out', path, { force, mayRepeat: true });
  await explainingFailure(`Cannot write ${path}`, () => makeFolder(out));
  await writeOutputs([{ ...place, pieces: [readTextAsset(APP)] }], signal);
  return { formatVersion: FORMAT_VERSION, url: null, out: path };
}
