/** Saves a comparison, with its report. */
import { InputError } from '../../platform/errors.js';
import { checkOptions } from '../../platform/option-rules.js';
import { checkFolder, claimFolder, type FolderKind } from '../../store/destination.js';
import { COMPARISON, isRun, REPORT } from '../../store/manifest.js';
import { ResultFolder } from '../../store/result-folder.js';
import type { ResponseSource } from '../../options/load.js';
import { inputsOf, SAVE_RULES } from '../../options/save.js';
import { accountOf } from '../../report/sections/comparison.js';
import type { Fit } from '../../findings/fit.js';
import { reportText } from '../../report/text.js';
import { requestOf } from '../../options/request.js';
import type { CompareOptions } from './options.js';
import { readComparison, type Comparison } from '../../report/saved-comparison.js';

const COMPARISON_FOLDER: FolderKind = {
  noun: 'comparison',
  names: [COMPARISON, REPORT],
  isHeldBy: async (path) => (await readComparison(path)) !== null,
  remedy: 'Replace it with --force, or choose another --out.',
};

/** A bad `out` is refused before any fit, and the folder is touched only after the last. */
export async function compareAndSave(
  compare: (
    source: ResponseSource,
    options: CompareOptions,
    onFit: (fit: Fit) => void,
  ) => Promise<Comparison>,
  source: ResponseSource,
  given: CompareOptions,
): Promise<Comparison> {
  checkOptions(given, { out: SAVE_RULES.out, force: SAVE_RULES.force });
  const { out, force = false, ...options } = given;
  if (out === undefined)
    throw new InputError("--force is for a saved comparison. Add --out and a folder's name.");
  const claim = { force, inputs: inputsOf(source, options) };
  await checkFolder(out, COMPARISON_FOLDER, claim);

  const fits: Fit[] = [];
  const result = await compare(source, options, (fit) => fits.push(fit));
  const request = requestOf(source, options);
  const isOfRuns = request.files !== null && (await isRun(request.files[0]));
  const saved = { ...result, request: { ...request, isOfRuns }, fits: fits.map(accountOf) };
  const folder = new ResultFolder(out, force);
  await claimFolder(out, COMPARISON_FOLDER, claim, async (lock) => {
    await folder.forgetExports();
    await folder.save({
      [COMPARISON]: () => ({ pieces: [`${JSON.stringify(saved, null, 2)}\n`] }),
      [REPORT]: () => ({ pieces: [reportText(saved)] }),
    });
    await lock.release();
  });
  result.warnings.push(...folder.warnings);
  return result;
}
