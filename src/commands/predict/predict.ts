import { missingWarnings } from '../../data/covariates.js';
import { SIDE_NAMES, type SideName } from '../../data/newcomers.js';
import { READ_RULES, type ReadOptions } from '../../data/options.js';
import { definitionOf } from '../../definitions/registry.js';
import { describeData } from '../../findings/assemble.js';
import { FORMAT_VERSION, type ModelResult } from '../../findings/result.js';
import { addScore } from '../../findings/scoring.js';
import { refuseWithheld } from '../../findings/withheld.js';
import { READING } from '../../options/fit.js';
import type { ResponseSource } from '../../options/load.js';
import { loadTruth, SCORING_RULES, type ScoringOptions } from '../../options/truth.js';
import { InputError } from '../../platform/errors.js';
import { oneOf } from '../../platform/option-rules.js';
import { checkArguments, doubtsOfRun, reopenAny, type WorkOptions } from '../steps/reopen.js';
import { extendResult } from './extend.js';
import { readNewcomers } from './read.js';

export interface PredictOptions extends WorkOptions, ReadOptions, ScoringOptions {
  /** A side whose units are all new, even where their ids are in the run. Default: ids decide. */
  readonly new?: SideName;
}

/** What `predict` returns, and `condorcet predict --json` prints. The names mean what they do in a fit. */
export interface PredictResult extends Pick<
  ModelResult,
  'formatVersion' | 'model' | 'method' | 'calibration' | 'score' | 'warnings'
> {
  /** Of the further responses. */
  data: ModelResult['data'];
  /** Only those that are new. With cultures, the items are as the first has them. */
  items: ModelResult['items'];
  respondents: ModelResult['respondents'];
  /** The new items, as each culture has them. */
  cultures: { group: string | null; items: ModelResult['items'] }[] | null;
}

const RULES = { ...READ_RULES, ...SCORING_RULES, new: oneOf(SIDE_NAMES) };

/**
 * Labels new items with a saved run's respondents, and scores new respondents against its items.
 * Nothing is fitted again.
 *
 * @throws InputError if the run is damaged or unfinished, or the responses have nothing in common with it.
 */
export async function predict(
  path: string,
  source: ResponseSource,
  options: PredictOptions = {},
): Promise<PredictResult> {
  checkArguments([path], options, RULES);
  const { signal, onProgress } = options;
  const fit = await reopenAny(path, options, { checks: false });
  const { model, method, calibration } = fit.result;
  if (method === 'cluster')
    throw new InputError(
      '--method cluster fits no model to predict with. Fit the new responses with the old, or use --method em or mcmc.',
    );
  const isDecisive = fit.result.trust.reasons.some(
    (each) => each.code === 'not-identified' && each.isDecisive,
  );
  // Draws range over all the solutions, so they still serve for whatever is identified.
  if (!fit.chains || isDecisive) refuseWithheld(fit.result, `The run in ${path}`);
  const definition = await definitionOf(fit.settings.specification);
  const { newcomers, further, warnings } = await readNewcomers(source, options, fit);
  const result: PredictResult = {
    ...{ formatVersion: FORMAT_VERSION, model, method, data: describeData(further) },
    ...{ items: [], respondents: [], cultures: null, calibration, score: null },
    warnings: [...doubtsOfRun(fit), ...warnings],
  };
  if (
    options.truth !== undefined &&
    (definition.kind !== 'consensus' || newcomers.newUnits('items').length === 0)
  )
    throw new InputError('--truth scores the answers of new items, and there are none. Drop it.');

  if (fit.data.ranked && newcomers.newUnits('items').length > 0)
    throw new InputError(
      'A new item changes the ranks of the others, so it cannot be placed alone. Fit the whole rankings again.',
    );

  const onFraction = (fraction: number): void =>
    onProgress?.({ ...READING, phase: 'estimating', fraction });
  for (const side of SIDE_NAMES.filter((each) => newcomers.newUnits(each).length > 0)) {
    const joined = newcomers.joined(side);
    const first = fit.data[side].length;
    const saved = Object.fromEntries([...fit.data.items.keys()].map((item) => [item, 0]));
    const truth =
      side === 'items'
        ? await loadTruth(joined, options, saved, definition.options.includes('truth'))
        : null;
    const whole = await extendResult(definition, fit, joined, side, { signal, onFraction });
    if (side === 'respondents') {
      result.respondents = whole.respondents.slice(first);
      result.warnings.push(...missingWarnings(joined.covariates ?? []));
    } else {
      addScore(whole, truth);
      result.items = whole.items.slice(first);
      result.cultures =
        whole.cultures?.map(({ group, items }) => ({ group, items: items.slice(first) })) ?? null;
      result.score = whole.score;
      result.warnings.push(
        ...(truth?.warnings ?? []).filter(({ code }) => code !== 'known-not-scored'),
      );
    }
  }
  return result;
}
