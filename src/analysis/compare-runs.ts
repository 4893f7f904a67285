/** Compares saved runs, which `compare` hands over. */
import { InputError } from '../platform/errors.js';
import { flagOf } from '../platform/option-rules.js';
import { isSameData } from '../store/saved-run.js';
import { rankByEvidence, requireOneMethod, type EvidenceComparison } from './compare-evidence.js';
import { candidateOf, rankFits, type Candidate } from './compare-ranking.js';
import type { CompareResult } from './compare-result.js';
import type { CompareOptions } from './compare.js';
import type { Progress } from './fit-options.js';
import { concludeSaved, readFinishedRun, withModel, type SavedFit } from './reopen.js';
import { FORMAT_VERSION, type FitResult } from './result.js';
import { readEstimatedRun } from './saved-estimates.js';

const OPTIONS = ['method', 'threads', 'signal', 'onProgress'];

export async function compareRuns(
  paths: readonly string[],
  options: CompareOptions,
  began: number,
): Promise<CompareResult | EvidenceComparison> {
  const { threads, signal, onProgress } = options;
  const unused = Object.entries(options).find(
    // The command always says `checks: true`.
    ([name, value]) =>
      value !== undefined && !OPTIONS.includes(name) && !(name === 'checks' && value),
  );
  if (unused) {
    const flag = unused[0] === 'checks' ? '--no-checks' : flagOf(unused[0]);
    throw new InputError(`${flag} is for a new fit, and these runs are fitted already. Drop it.`);
  }
  if (new Set(paths).size < Math.max(2, paths.length))
    throw new InputError('Name two or more different runs to compare, or a file of responses.');
  await requireOneMethod(paths, options.method);

  // One run at a time, so that only one's draws are in memory.
  const candidates: Candidate[] = [];
  const filtered: FitResult[] = [];
  let data: SavedFit['data'] | undefined;
  for (const path of paths) {
    const saved =
      (await readEstimatedRun(path, signal)) ?? (await readFinishedRun(path, { signal }));
    if (!isSameData((data ??= saved.data), saved.data)) {
      throw new InputError(
        `${paths[0]} and ${path} are fits of different data, so their figures cannot be compared. Fit the same responses in both.`,
      );
    }
    if ('result' in saved) {
      filtered.push(saved.result);
      continue;
    }
    const work = {
      threads,
      signal,
      onProgress: (progress: Progress) =>
        onProgress?.({ ...progress, model: saved.settings.specification.name }),
    };
    candidates.push(
      await withModel(saved, began, work, async (model, context) =>
        candidateOf(await concludeSaved(model, saved, context), options),
      ),
    );
  }

  const results = [...filtered, ...candidates.map(({ result }) => result)];
  const names = results.map(({ model }) => model);
  for (const [index, result] of results.entries()) {
    if (names.indexOf(names[index]) !== names.lastIndexOf(names[index]))
      result.model += ` (${paths[index]})`;
  }
  return {
    formatVersion: FORMAT_VERSION,
    seed: [...new Set(results.map(({ seed }) => seed))].join(', '),
    data: results[0].data,
    ...(filtered.length > 0 ? rankByEvidence(filtered) : rankFits(candidates)),
    seconds: { total: (performance.now() - began) / 1000 },
  };
}
