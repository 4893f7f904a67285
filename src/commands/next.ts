import { lineLength } from '../data/responses.js';
import { definitionOf } from '../definitions/registry.js';
import { certainty } from '../findings/answer-key.js';
import { keyVariables } from '../findings/calibration/keys.js';
import type { ModelFit } from '../findings/fit.js';
import { valuesOf } from '../findings/findings.js';
import { recoverEstimates } from '../findings/recover.js';
import { FORMAT_VERSION, hasKey, type ItemResult } from '../findings/result.js';
import { Point } from '../model/point.js';
import { InputError, type Warning } from '../platform/errors.js';
import { wholeNumber } from '../platform/option-rules.js';
import { rankPurchases } from '../prediction/gains.js';
import { checkArguments, doubtsOfRun, reopenAny, type WorkOptions } from './steps/reopen.js';

export interface NextOptions extends WorkOptions {
  /** The most items to list. Default: 10. */
  readonly count?: number;
}

/** What `next` returns, and `condorcet next --json` prints. */
export interface NextResult {
  formatVersion: number;
  model: string;
  /** The most worthwhile first. One whose answer is certain is left out. */
  items: NextItem[];
  warnings: Warning[];
}

export interface NextItem extends Pick<ItemResult, 'id' | 'text' | 'responses' | 'answer'> {
  /** Of that answer, as things stand. */
  probability: number;
  /** The expected fall in the item's Brier score, if the first of `ask` answers. A coin scores 0.25. */
  gain: number;
  /** The most useful of those who have not answered it. If all have it is empty: ask someone new. */
  ask: string[];
}

const MOST_ASKED = 3;

/**
 * Ranks a saved run's items by what another response is expected to gain, and says whom to ask.
 *
 * @throws InputError if the run is damaged or unfinished, or its model has no answer key.
 */
export async function next(path: string, options: NextOptions = {}): Promise<NextResult> {
  checkArguments([path], options, { count: wholeNumber(1, 10_000_000) });
  const fit = await reopenAny(path, options, { checks: false });
  const items = await nextItems(fit, options.count ?? 10);
  return {
    formatVersion: FORMAT_VERSION,
    model: fit.result.model,
    items,
    warnings: doubtsOfRun(fit),
  };
}

export async function nextItems(fit: ModelFit, count: number): Promise<NextItem[]> {
  const { result } = fit;
  const model = (await definitionOf(fit.settings.specification)).create(fit.data, fit.settings);
  const variables = keyVariables(model);
  if (variables.length === 0 || !hasKey(result))
    throw new InputError(
      `"condorcet next" buys responses for an answer key, and ${result.model} has none.`,
    );

  const { labels, byRespondent } = model.data;
  const keys = (result.cultures ?? [result]).map(({ items }, culture) => ({
    variable: variables[culture],
    probabilities: items.map(({ probabilities }) => labels.map((label) => probabilities[label])),
  }));
  // Nothing is known of someone without responses. Of a family, one member stands for all.
  const panel = [...result.respondents.keys()].filter((each) => lineLength(byRespondent, each) > 0);
  const point = Point.at(model.posterior.graph, valuesOf(model, recoverEstimates(fit, model)));
  return rankPurchases(model, point, keys, { count, panel }).map(({ item, gain, respondents }) => {
    const { id, text, responses, answer } = result.items[item];
    const ask = respondents.slice(0, MOST_ASKED).map((each) => result.respondents[each].id);
    return { id, text, responses, answer, probability: certainty(result.items[item]), gain, ask };
  });
}
