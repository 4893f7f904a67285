/** From the model's posterior to probabilities that a user can act on. docs/guide/confidence.md has the method. */
import { measureMisfit } from '../../checks/misfit.js';
import { offers, type Responses } from '../../data/responses.js';
import { PROBABILITY_UNITS } from '../../engines/engine.js';
import { normalize } from '../../math/special.js';
import type { Discrete } from '../../model/graph.js';
import { countMajorities, isSuspect } from '../../models/constant-key.js';
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';
import type { Calibrate } from '../../options/method.js';
import { byLabel, keyProbabilities } from '../answer-key.js';
import type { Interpreter } from '../assemble.js';
import {
  hasKey,
  type Calibration,
  type ItemResult,
  type KeyedResult,
  type ModelResult,
} from '../result.js';
import { weighVotes } from './cautious.js';
import { keyVariables, priorOf } from './keys.js';
import { fitRecalibration, oddsIfUnknown, type Case } from './known.js';
import { strengthAt } from './strength.js';
import { answerOf, levelTies, type TieTest } from './ties.js';

interface Posterior {
  /** Gives draws, of which a few will do. */
  readonly draws: () => Promise<readonly DrawBlock[]>;
  readonly isTie: TieTest;
  /** In place of the result's, and laid out as the model's are. */
  readonly probabilities?: Float64Array;
  /** Where the model has items that came after the fit: that of the draws, and what it measured. */
  readonly saved?: { readonly model: Model; readonly calibration: Calibration };
}

/** At full strength, log odds of L become ln(1 + this × L) / this. */
const SOFTENING = 0.7;
/** Where the model fits, known answers must gain this much beyond what chance gives, to overrule it. */
const DECISIVE_GAIN = 2;
/** More known answers than this teach the few numbers that they fit nothing further. */
const MOST_KNOWN = 1000;

/**
 * Sets each item's `probabilities`, `answer` and `tie`, and the result's `calibration`, if the answers are
 * the values of a discrete variable.
 *
 * @param mode Absent in a run that was saved without it, whose answers stay as they were printed.
 */
export async function calibrate(
  interpreter: Interpreter,
  result: ModelResult,
  model: Model,
  mode: Calibrate | undefined,
  { draws, isTie, probabilities: given, saved }: Posterior,
): Promise<void> {
  const variables = keyVariables(model);
  if (variables.length === 0 || !hasKey(result)) return;
  const blocks = await draws();
  const z =
    saved?.calibration.z ??
    Math.max(measureMisfit(model, blocks), interpreter.misfit?.(model) ?? -Infinity);
  const calibration = { z, strength: 0, knownAnswers: 0 };
  result.calibration = calibration;
  if (mode === undefined) return;

  const { labels } = model.data;
  const keys = (result.cultures ?? [result]).map(({ items }) => items);
  const setAnswer = (item: ItemResult, probabilities: readonly number[]): void => {
    item.probabilities = byLabel(labels, probabilities);
    Object.assign(item, answerOf(labels, probabilities, item.majority));
  };
  keys.forEach((items, culture) => {
    items.forEach((item, index) => {
      const posterior = given
        ? keyProbabilities(model.data, (at) => given[at], culture, index)
        : labels.map((label) => item.modelProbabilities[label]);
      setAnswer(
        item,
        levelTies(
          posterior,
          (pair, gap) => offers(model.data, index, pair[1]) && isTie(culture, index, pair, gap),
        ),
      );
      item.modelProbabilities = { ...item.probabilities };
    });
  });
  if (mode === 'off') return;

  const strength =
    saved?.calibration.strength ?? (hasRunAway(result, model.data) ? 1 : strengthAt(z));
  if (strength === 0 && !result.items.some(({ known }) => known)) return;
  const blends = keys.map((items, culture) => {
    const members = [...result.respondents.keys()].filter(
      (respondent) => (result.respondents[respondent].culture ?? 1) === culture + 1,
    );
    const drawn = saved?.model ?? model;
    const oddsOf = (known: ReadonlyMap<number, number>): Map<number, number[]> =>
      oddsIfUnknown(drawn, blocks, keyVariables(drawn)[culture], known);
    return blendKey(
      model,
      oddsOf,
      { variable: variables[culture], items, members },
      strength,
      interpreter.caution,
    );
  });

  const cases = blends.flatMap((blend) => blend.cases);
  const fitted = cases.length > 0 ? fitRecalibration(cases) : null;
  const isTaught = fitted && (strength > 0 || fitted.gain > DECISIVE_GAIN + labels.length / 2);
  calibration.strength = strength;
  calibration.knownAnswers = isTaught ? new Set(cases.map(({ item }) => item)).size : 0;
  if (strength === 0 && !isTaught) return;
  keys.forEach((items, culture) => {
    items.forEach((item, index) => {
      if (item.known || item.responses === 0) return;
      const scores = blends[culture].scoresOf(index);
      const { weights } = normalize(isTaught ? fitted.apply(scores) : scores);
      setAnswer(item, levelTies(weights));
    });
  });
}

/** The warning may be of other chains than those whose key this is. */
function hasRunAway({ items, warnings }: KeyedResult, data: Responses): boolean {
  if (!warnings.some(({ code }) => code === 'constant-key')) return false;
  const counts = data.labels.map((label) => items.filter(({ answer }) => answer === label).length);
  return isSuspect(counts, countMajorities(data), items.length);
}

interface Key {
  readonly variable: Discrete;
  readonly items: readonly ItemResult[];
  readonly members: readonly number[];
}

interface Blend {
  /** By label, in logarithms and up to a constant. */
  scoresOf(item: number): number[];
  readonly cases: readonly (Case & { readonly item: number })[];
}

/** The model's key gives way to the cautious one, and both are softened, as far as `strength` says. */
function blendKey(
  model: Model,
  oddsOf: (known: ReadonlyMap<number, number>) => Map<number, number[]>,
  { variable, items, members }: Key,
  strength: number,
  caution = 1,
): Blend {
  const { data } = model;
  const { labels } = data;
  const known = new Map(
    items.flatMap(({ known, answer }, item) =>
      known ? [[item, labels.indexOf(answer)] as const] : [],
    ),
  );
  const { evidence, logRates } = weighVotes(data, members, known);
  const prior = priorOf(variable);
  const [softening, weight] = [SOFTENING * strength, caution * strength];
  const softened = (scores: readonly number[], farthest: number): number[] => {
    const most = Math.max(...scores);
    return scores.map((score) => {
      const odds = Math.min(most - score, farthest);
      return softening > 0 ? Math.log1p(softening * odds) / softening : odds;
    });
  };
  const blend = (item: number, posterior: readonly number[]): number[] => {
    const cautious = labels.map((_, label) => {
      if (!offers(data, item, label)) return -Infinity;
      const own = known.has(item) ? 0 : prior.logChance(item, label);
      const rate = prior.isLearned(item) ? logRates[label] : 0;
      return own + rate + evidence[item * labels.length + label];
    });
    // Chains resolve no longer odds than these.
    const fromModel = softened(posterior, Math.log(PROBABILITY_UNITS));
    return softened(cautious, Infinity).map((odds, label) =>
      odds === Infinity ? -odds : -weight * odds - (1 - weight) * fromModel[label],
    );
  };

  const answered = [...known].filter(([item]) => items[item].responses > 0);
  const stride = Math.ceil(answered.length / MOST_KNOWN);
  const teaching = new Map(answered.filter((_, place) => place % stride === 0));
  const odds = teaching.size > 0 ? oddsOf(teaching) : [];
  return {
    scoresOf: (item) =>
      blend(
        item,
        labels.map((label) => Math.log(items[item].modelProbabilities[label])),
      ),
    cases: [...odds].map(([item, own]) => ({
      item,
      scores: blend(item, own),
      label: teaching.get(item) as number,
    })),
  };
}
