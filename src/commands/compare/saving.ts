/** Saves a comparison, with its report. */
import type { ModelFit } from '../../findings/fit.js';
import type { RunOutput } from '../../options/save.js';
import {
  readComparison,
  type Comparison,
  type SavedComparison,
} from '../../report/saved-comparison.js';
import { accountOf, comparisonReport } from '../../report/sections/comparison.js';
import { renderReport } from '../../report/html.js';
import { checkFolder, claimFolder, type FolderKind } from '../../store/destination.js';
import { COMPARISON, REPORT } from '../../store/manifest.js';
import { ResultFolder } from '../../store/result-folder.js';

const COMPARISON_FOLDER: FolderKind = {
  noun: 'comparison',
  names: [COMPARISON, REPORT],
  isHeldBy: async (path) => (await readComparison(path)) !== null,
  remedy: 'Replace it with --force, or choose another --out.',
};

type Save = (
  result: Comparison,
  fits: readonly ModelFit[],
  request: SavedComparison['request'],
) => Promise<void>;

/** Refuses a bad `out` at once. The folder is touched only by the function that this returns. */
export async function claimComparison({ out, force, inputs }: RunOutput): Promise<Save> {
  await checkFolder(out, COMPARISON_FOLDER, { force, inputs });
  return async (result, fits, request) => {
    const saved = { ...result, request, fits: fits.map(accountOf) };
    const folder = new ResultFolder(out, force);
    await claimFolder(out, COMPARISON_FOLDER, { force, inputs }, async (lock) => {
      await folder.forgetExports();
      await folder.save({
        [COMPARISON]: () => ({ pieces: [`${JSON.stringify(saved, null, 2)}\n`] }),
        [REPORT]: () => ({ pieces: [renderReport(comparisonReport(saved))] }),
      });
      await lock.release();
    });
    result.warnings.push(...folder.warnings);
  };
}
