/** A comparison, step by step. */
import { rankByBic } from '../../findings/compare/criteria.js';
import { rankByEvidence } from '../../findings/compare/evidence.js';
import { rankFits } from '../../findings/compare/ranking.js';
import { familyWarnings } from '../../findings/wording/families.js';
import { FORMAT_VERSION } from '../../findings/result.js';
import { isPaths, type ResponseSource } from '../../options/load.js';
import { requestOf } from '../../options/request.js';
import { parseOutput } from '../../options/save.js';
import type { Comparison } from '../../report/saved-comparison.js';
import { isRun } from '../../store/manifest.js';
import { fitModels } from './models.js';
import { checkCompareOptions, type CompareOptions } from './options.js';

/**
 * Fits several models to the same responses, or takes saved runs of them, and says which to use.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export async function compare(
  source: ResponseSource,
  given: CompareOptions = {},
): Promise<Comparison> {
  const began = performance.now();
  checkCompareOptions(given);
  const { out, force, ...options } = given;
  const output = out === undefined ? null : parseOutput(out, source, { ...options, force });
  const save = output && (await (await import('./saving.js')).claimComparison(output));

  const paths = isPaths(source) ? [source].flat() : [];
  const isOfRuns = (await Promise.all(paths.map(isRun))).includes(true);
  const field = isOfRuns
    ? await (await import('./runs.js')).reopenRuns(paths, options, began)
    : await fitModels(source, options);

  const results = field.fits.map(({ result }) => result);
  const ranking =
    field.candidates.length > 0
      ? rankFits(field.candidates)
      : results[0].filter
        ? rankByEvidence(results)
        : rankByBic(field.fits);
  const comparison = {
    formatVersion: FORMAT_VERSION,
    seed: [...new Set(results.map(({ seed }) => seed))].join(', '),
    data: results[0].data,
    families: results[0].families,
    ...ranking,
    warnings: [...familyWarnings(results[0]), ...field.warnings, ...ranking.warnings],
    seconds: { total: (performance.now() - began) / 1000 },
  };
  await save?.(comparison, field.fits, { ...requestOf(source, options), isOfRuns });
  return comparison;
}
