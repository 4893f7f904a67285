/** From the model's posterior to probabilities that a user can act on. docs/guide/confidence.md has the method. */
import { measureMisfit } from '../../checks/misfit.js';
import { offers, type Responses } from '../../data/responses.js';
import { PROBABILITY_UNITS } from '../../engines/engine.js';
import { suspicionOf } from '../../estimators/constant-key.js';
import { softmax } from '../../math/special.js';
import type { Discrete } from '../../model/graph.js';
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';
import type { Calibrate } from '../../options/method.js';
import { keyProbabilities, labeller } from '../answer-key.js';
import type { Interpreter } from '../assemble.js';
import {
  hasKey,
  type Calibration,
  type ItemResult,
  type KeyedResult,
  type ModelResult,
} from '../result.js';
import { isWarned } from '../wording/phrases.js';
import { weighVotes } from './cautious.js';
import { keyVariables, priorOf } from './keys.js';
import { fitRecalibration, oddsIfUnknown, type Case } from './known.js';
import { strengthAt } from './strength.js';
import { levelTies, setAnswer, type TieTest } from './ties.js';

/** A few will do. Unless answers are known, their model may be of a part of the responses. */
export interface Draws {
  readonly model: Model;
  readonly blocks: readonly DrawBlock[];
}

interface Posterior {
  readonly draw: () => Promise<Draws>;
  readonly isTie: TieTest;
  /** In place of the result's, and laid out as the model's are. */
  readonly probabilities?: Float64Array;
  /** Where the model has items that came after the fit: what that measured. */
  readonly saved?: Calibration;
}

/** At full strength, log odds of L become ln(1 + this × L) / this. */
const SOFTENING = 0.7;
/** Where the model fits, known answers must gain this much beyond what chance gives, to overrule it. */
const DECISIVE_GAIN = 2;
/** Chains resolve no longer log odds than these. */
const LONGEST_ODDS = Math.log(PROBABILITY_UNITS);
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
  { draw, isTie, probabilities: given, saved }: Posterior,
): Promise<void> {
  const variables = keyVariables(model);
  if (variables.length === 0 || !hasKey(result)) return;
  const { model: drawn, blocks } = await draw();
  const z =
    saved?.z ?? Math.max(measureMisfit(drawn, blocks), interpreter.misfit?.(model) ?? -Infinity);
  const calibration = { z, strength: 0, knownAnswers: 0 };
  result.calibration = calibration;
  if (mode === undefined) return;

  const { labels } = model.data;
  const keys = (result.cultures ?? [result]).map(({ items }) => items);
  const byLabel = labeller(labels);
  // One row serves every item, of which there may be millions.
  const row = new Float64Array(labels.length);
  keys.forEach((items, culture) => {
    items.forEach((item, index) => {
      if (given) row.set(keyProbabilities(model.data, (at) => given[at], culture, index));
      else labels.forEach((label, at) => (row[at] = item.modelProbabilities[label]));
      levelTies(
        row,
        (leader, rival, gap) =>
          offers(model.data, index, rival) && isTie(culture, index, leader, rival, gap),
      );
      setAnswer(item, labels, row);
      // Most items have no tie, and keep the records that they have.
      if (labels.every((label, at) => row[at] === item.modelProbabilities[label])) return;
      [item.probabilities, item.modelProbabilities] = [byLabel(row), byLabel(row)];
    });
  });
  if (mode === 'off') return;

  const needed = hasRunAway(result, model.data) ? 1 : strengthAt(z);
  // A rare answer that is in doubt is more often real, and the cautious estimate would lose it.
  const isDoubted = isWarned(result, 'base-rate-in-doubt');
  const strength = saved?.strength ?? (isDoubted ? 1 : needed);
  const weight = (interpreter.caution ?? 1) * (isDoubted ? needed : strength);
  if (strength === 0 && !result.items.some(({ known }) => known)) return;
  const blends = keys.map((items, culture) => {
    const isMember = new Uint8Array(result.respondents.length).map((_, respondent) =>
      Number((result.respondents[respondent].culture ?? 1) === culture + 1),
    );
    const oddsOf = (known: ReadonlyMap<number, number>): Map<number, number[]> =>
      oddsIfUnknown(drawn, blocks, keyVariables(drawn)[culture], known);
    return blendKey(
      model,
      oddsOf,
      { variable: variables[culture], items, isMember },
      strength,
      weight,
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
      labels.forEach((label, at) => (row[at] = Math.log(item.modelProbabilities[label])));
      blends[culture].blend(index, row);
      if (isTaught) row.set(fitted.apply([...row]));
      softmax(row);
      levelTies(row);
      setAnswer(item, labels, row);
      item.probabilities = byLabel(row);
    });
  });
}

/** The warning may be of other chains than those whose key this is. */
function hasRunAway(result: KeyedResult, data: Responses): boolean {
  if (!isWarned(result, 'constant-key')) return false;
  const { items } = result;
  const counts = data.labels.map((label) => items.filter(({ answer }) => answer === label).length);
  return suspicionOf(data)(counts);
}

interface Key {
  readonly variable: Discrete;
  readonly items: readonly ItemResult[];
  /** By respondent. */
  readonly isMember: Uint8Array;
}

interface Blend {
  /** Adjusts the model's scores in place. They are by label, in logarithms and up to a constant. */
  blend(item: number, scores: Float64Array): Float64Array;
  readonly cases: readonly (Case & { readonly item: number })[];
}

/** Both keys are softened as far as `strength` says, and the cautious one has a `weight` beside the model's. */
function blendKey(
  model: Model,
  oddsOf: (known: ReadonlyMap<number, number>) => Map<number, number[]>,
  { variable, items, isMember }: Key,
  strength: number,
  weight: number,
): Blend {
  const { data } = model;
  const { labels } = data;
  const known = new Map<number, number>();
  items.forEach((item, index) => item.known && known.set(index, labels.indexOf(item.answer)));
  const { evidence, logRates } = weighVotes(data, isMember, known);
  const prior = priorOf(variable);
  const softening = SOFTENING * strength;
  const softened = (odds: number): number =>
    softening > 0 ? odds && Math.log1p(softening * odds) / softening : odds;
  const cautious = new Float64Array(labels.length);
  const blend = (item: number, scores: Float64Array): Float64Array => {
    let [surest, likeliest] = [-Infinity, -Infinity];
    for (let label = 0; label < labels.length; label++) {
      const own = known.has(item) ? 0 : prior.logChance(item, label);
      const rate = prior.isLearned(item) ? logRates[label] : 0;
      cautious[label] = offers(data, item, label)
        ? own + rate + evidence[item * labels.length + label]
        : -Infinity;
      surest = Math.max(surest, cautious[label]);
      likeliest = Math.max(likeliest, scores[label]);
    }
    for (let label = 0; label < labels.length; label++)
      scores[label] =
        cautious[label] === -Infinity
          ? -Infinity
          : -weight * softened(surest - cautious[label]) -
            (1 - weight) * softened(Math.min(likeliest - scores[label], LONGEST_ODDS));
    return scores;
  };

  const answered = [...known].filter(([item]) => items[item].responses > 0);
  const stride = Math.ceil(answered.length / MOST_KNOWN);
  const teaching = new Map(answered.filter((_, place) => place % stride === 0));
  const odds = teaching.size > 0 ? oddsOf(teaching) : [];
  return {
    blend,
    cases: [...odds].map(([item, own]) => ({
      item,
      scores: [...blend(item, Float64Array.from(own))],
      label: teaching.get(item) as number,
    })),
  };
}
