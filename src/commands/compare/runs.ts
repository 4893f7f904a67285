/** Compares saved runs, which `compare` hands over. */
import type { Responses } from '../../data/responses.js';
import {
  rankByEvidence,
  requireOneMethod,
  type EvidenceComparison,
} from '../../findings/compare/evidence.js';
import { nameOf, traitsOf } from '../../findings/compare/names.js';
import { rankFits, type Candidate } from '../../findings/compare/ranking.js';
import type { CompareResult } from '../../findings/compare/result.js';
import type { Fit } from '../../findings/fit.js';
import { FORMAT_VERSION, type FitResult } from '../../findings/result.js';
import type { Progress } from '../../options/fit.js';
import { ancestry } from '../../platform/disk.js';
import { InputError } from '../../platform/errors.js';
import { flagOf, PRINTING_OPTIONS } from '../../platform/option-rules.js';
import { successorWarnings } from '../../store/manifest.js';
import { isSameData, readEstimate } from '../../store/saved-run.js';
import { concludeSaved, estimatedFit, readFinishedRun, withModel } from '../steps/reopen.js';
import { candidateOf } from './candidate.js';
import type { CompareOptions } from './options.js';

const OPTIONS = ['method', 'threads', 'signal', 'onProgress', ...PRINTING_OPTIONS];

export async function compareRuns(
  paths: readonly string[],
  options: CompareOptions,
  began: number,
  onFit?: (fit: Fit) => void,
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
  const real = await Promise.all(paths.map(async (path) => (await ancestry(path))[0]));
  if (new Set(real).size < Math.max(2, paths.length))
    throw new InputError('Name two or more different runs to compare, or a file of responses.');
  await requireOneMethod(paths, options.method);

  // One run at a time, so that only one's draws are in memory.
  const candidates: Candidate[] = [];
  const filtered: FitResult[] = [];
  let data: Responses | undefined;
  for (const path of paths) {
    const saved = (await readEstimate(path, signal)) ?? (await readFinishedRun(path, { signal }));
    requireSameResponses([paths[0], path], (data ??= saved.data), saved.data);
    if ('result' in saved) {
      const fit = estimatedFit({ ...saved, data });
      filtered.push(fit.result);
      onFit?.(fit);
      continue;
    }
    const work = {
      threads,
      signal,
      onProgress: (progress: Progress) =>
        onProgress?.({ ...progress, model: saved.settings.specification.name }),
    };
    const candidate = await withModel(saved, began, work, async (model, context) =>
      candidateOf(await concludeSaved(model, saved, context), context, model.name, onProgress),
    );
    candidates.push(candidate);
    onFit?.({ result: candidate.result, data, settings: saved.settings });
  }

  const results = [...filtered, ...candidates.map(({ result }) => result)];
  const traits = results.map(traitsOf);
  const names = traits.map((own) => nameOf(own, traits));
  for (const [index, name] of names.entries()) {
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    results[index].model = isShared ? `${name} (${paths[index]})` : name;
  }
  const ranking = filtered.length > 0 ? rankByEvidence(filtered) : rankFits(candidates);
  return {
    formatVersion: FORMAT_VERSION,
    seed: [...new Set(results.map(({ seed }) => seed))].join(', '),
    data: results[0].data,
    ...ranking,
    warnings: [...ranking.warnings, ...(await successorWarnings(paths))],
    seconds: { total: (performance.now() - began) / 1000 },
  };
}

function requireSameResponses(paths: readonly string[], first: Responses, second: Responses): void {
  if (isSameData(first, second)) return;
  const runs = paths.join(' and ');
  if ((first.dontKnow === undefined) !== (second.dontKnow === undefined))
    throw new InputError(
      `Only one of ${runs} was fitted with --dont-know, so they predict different things, and their figures cannot be compared. Fit both with it, or both without.`,
    );
  const reading =
    first.multipleChoice === second.multipleChoice
      ? ''
      : ', and with --multiple-choice in both or in neither';
  throw new InputError(
    `${runs} are fits of different data, so their figures cannot be compared. Fit the same responses in both${reading}.`,
  );
}
