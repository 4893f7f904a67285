/** Saves a comparison, with its report. */
import {
  explainingFailure,
  joinPath,
  listFolder,
  makeFolder,
  remove,
} from '../../platform/disk.js';
import { InputError } from '../../platform/errors.js';
import { checkOptions } from '../../platform/option-rules.js';
import { writeOutputs } from '../../platform/output.js';
import { COMPARISON, isRun, REPORT } from '../../store/manifest.js';
import type { ResponseSource } from '../load.js';
import { SAVE_RULES } from '../options/save.js';
import { addReport } from '../report/add.js';
import { accountOf } from '../report/comparison.js';
import type { Subject } from '../report/subject.js';
import { requestOf } from '../saved/request.js';
import type { CompareOptions } from './options.js';
import { readComparison, type Comparison } from './saved.js';

/** A bad `out` is refused before any fit, and the folder is touched only after the last. */
export async function compareAndSave(
  compare: (
    source: ResponseSource,
    options: CompareOptions,
    onFit: (fit: Subject) => void,
  ) => Promise<Comparison>,
  source: ResponseSource,
  given: CompareOptions,
): Promise<Comparison> {
  checkOptions(given, { out: SAVE_RULES.out, force: SAVE_RULES.force });
  const { out, force = false, ...options } = given;
  if (out === undefined)
    throw new InputError("--force is for a saved comparison. Add --out and a folder's name.");
  const failure = `Cannot save a comparison in ${out}`;
  await explainingFailure(failure, () => checkFolder(out, force));

  const fits: Subject[] = [];
  const result = await compare(source, options, (fit) => fits.push(fit));
  const request = requestOf(source, options);
  const isOfRuns = request.files !== null && (await isRun(request.files[0]));
  const saved = { ...result, request: { ...request, isOfRuns }, fits: fits.map(accountOf) };
  await explainingFailure(failure, async () => {
    await makeFolder(out);
    await remove(joinPath(out, REPORT));
  });
  const text = `${JSON.stringify(saved, null, 2)}\n`;
  await writeOutputs([{ path: joinPath(out, COMPARISON), pieces: [text] }]);
  await addReport(out, saved, result.warnings);
  return result;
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
