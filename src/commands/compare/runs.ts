/** Takes up saved runs for a comparison. */
import { asGiven } from '../../data/families.js';
import type { Responses } from '../../data/responses.js';
import { nameOf } from '../../findings/compare/names.js';
import type { ModelResult } from '../../findings/result.js';
import type { Progress } from '../../options/fit.js';
import type { Method } from '../../options/method.js';
import { ancestry } from '../../platform/disk.js';
import { InputError } from '../../platform/errors.js';
import { flagOf, PRINTING_OPTIONS } from '../../platform/option-rules.js';
import { readAnyManifest, successorWarnings } from '../../store/manifest.js';
import { isSameData, readEstimate } from '../../store/saved-run.js';
import { concludeSaved, estimatedFit, readFinishedRun, withModel } from '../steps/reopen.js';
import { Field } from './field.js';
import { refuseIncomparable, type CompareOptions } from './options.js';

const OPTIONS = ['method', 'threads', 'signal', 'onProgress', ...PRINTING_OPTIONS];

export async function reopenRuns(
  paths: readonly string[],
  options: CompareOptions,
  began: number,
): Promise<Field> {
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

  const field = new Field(onProgress);
  for (const path of paths) {
    const read = (await readEstimate(path, signal)) ?? (await readFinishedRun(path, { signal }));
    const { data } = field.fits.at(0) ?? read;
    requireSameResponses([paths[0], path], data, read.data);
    if ('result' in read) {
      field.keep(await estimatedFit({ ...read, data }));
      continue;
    }
    const { name } = read.settings.specification;
    const report = (progress: Progress): void => onProgress?.({ ...progress, model: name });
    await withModel(read, began, { threads, signal, onProgress: report }, async (model, context) =>
      field.add({ ...(await concludeSaved(model, read, context)), data }, name, context),
    );
  }

  const traits = field.fits.map((fit) => fit.traits);
  const names = traits.map((own) => nameOf(own, traits));
  for (const [index, name] of names.entries()) {
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    field.fits[index].result.model = isShared ? `${name} (${paths[index]})` : name;
  }
  field.warnings.push(...(await successorWarnings(paths)));
  return field;
}

/** @throws InputError unless all the runs are by one method that can be compared. */
async function requireOneMethod(paths: readonly string[], asked?: Method): Promise<void> {
  let wanted: string | undefined = asked;
  for (const path of paths) {
    const { method } = await readAnyManifest(path);
    const saved = method === 'em' ? await readEstimate(path) : null;
    const hasLikelihood = Boolean((saved?.result as ModelResult | undefined)?.fit.bic);
    refuseIncomparable(method, hasLikelihood, `The run in ${path} is by --method ${method}, which`);
    if (method === (wanted ??= method)) continue;
    throw new InputError(
      `The run in ${path} is by --method ${method}, not ${wanted}, and the two have no figure in common. Fit all by one method.`,
    );
  }
}

function requireSameResponses(paths: readonly string[], first: Responses, second: Responses): void {
  if (isSameData(first, second)) return;
  const runs = paths.join(' and ');
  if (isSameData(asGiven(first), asGiven(second)))
    throw new InputError(
      `${runs} merge different families, so they predict different responses. Fit both with the same --family, or with --calibrate off.`,
    );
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
