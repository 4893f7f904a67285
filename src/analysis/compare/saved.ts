/** A comparison's folder: its result, and the report that is drawn from that. */
import {
  explainingFailure,
  fileSize,
  joinPath,
  listFolder,
  makeFolder,
  readInto,
  remove,
} from '../../platform/disk.js';
import { InputError } from '../../platform/errors.js';
import { checkOptions, isObject } from '../../platform/option-rules.js';
import { writeOutputs } from '../../platform/output.js';
import { isRun, REPORT } from '../../store/manifest.js';
import type { EvidenceComparison } from './evidence.js';
import type { CompareOptions } from './options.js';
import type { CompareResult } from './result.js';
import type { ResponseSource } from '../load.js';
import { addReport } from '../report/add.js';
import { requestOf, type Request } from '../saved/request.js';
import { FORMAT_VERSION } from '../result.js';
import { SAVE_RULES } from '../options/save.js';

type Comparison = CompareResult | EvidenceComparison;

export type SavedComparison = Comparison & {
  readonly request: Request & { readonly isOfRuns: boolean };
};

const COMPARISON = 'comparison.json';

/** A bad `out` is refused before any fit, and the folder is touched only after the last. */
export async function compareAndSave(
  compare: (source: ResponseSource, options: CompareOptions) => Promise<Comparison>,
  source: ResponseSource,
  given: CompareOptions,
): Promise<Comparison> {
  checkOptions(given, { out: SAVE_RULES.out, force: SAVE_RULES.force });
  const { out, force = false, ...options } = given;
  if (out === undefined)
    throw new InputError("--force is for a saved comparison. Add --out and a folder's name.");
  const failure = `Cannot save a comparison in ${out}`;
  await explainingFailure(failure, () => checkFolder(out, force));

  const result = await compare(source, options);
  const request = requestOf(source, options);
  const isOfRuns = request.files !== null && (await isRun(request.files[0]));
  const saved = { ...result, request: { ...request, isOfRuns } };
  await explainingFailure(failure, async () => {
    await makeFolder(out);
    await remove(joinPath(out, REPORT));
  });
  const text = `${JSON.stringify(saved, null, 2)}\n`;
  await writeOutputs([{ path: joinPath(out, COMPARISON), pieces: [text] }]);
  await addReport(out, saved, result.warnings);
  return result;
}

/** `null` if the folder holds none. */
export function readComparison(folder: string): Promise<SavedComparison | null> {
  const path = joinPath(folder, COMPARISON);
  return explainingFailure(`Cannot read ${path}`, async () => {
    const size = await fileSize(path);
    if (size === null) return null;
    const bytes = new Uint8Array(size);
    await readInto(bytes, path, 0);
    return parse(new TextDecoder().decode(bytes));
  });
}

/** A file of that name may be the user's own, such as what `--json` printed. */
function parse(text: string): SavedComparison | null {
  try {
    const saved = JSON.parse(text) as SavedComparison;
    const { formatVersion, choice, request } = saved;
    return formatVersion === FORMAT_VERSION && isObject(choice) && isObject(request) ? saved : null;
  } catch {
    return null;
  }
}

async function checkFolder(out: string, force: boolean): Promise<void> {
  const names = await listFolder(out);
  if (names === null || names.length === 0) return;
  if (names === 'file' || (await readComparison(out)) === null) {
    throw new InputError(
      `--out ${out} is in use, and not by a comparison, so not even --force writes there. Name a new or empty folder.`,
    );
  }
  if (!force) {
    throw new InputError(
      `${out} holds a comparison already. Replace it with --force, or choose another --out.`,
    );
  }
}
