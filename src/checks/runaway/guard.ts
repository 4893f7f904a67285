/**
 * Priors for a study whose learned base rate would run away. Uniform priors expect respondents who know
 * half of the answers, and lean either way. If they know little, those priors are best met by a key that
 * is nearly constant, and a shared lean is then read as knowledge. docs/guide/confidence.md has the rule.
 */
import { partOf } from '../../data/part.js';
import type { Responses } from '../../data/responses.js';
import {
  imbalanceOf,
  keyImbalance,
  keyWithoutDifficulties,
  LOPSIDED,
  RARE_SHARE,
} from '../../estimators/constant-key.js';
import { CONFUSED_LABELS, Tree } from '../../estimators/families/tree.js';
import { Screen } from '../../estimators/screen/screen.js';
import { likeliest } from '../../math/vectors.js';
import { areUnitsAlike } from '../../model/blocks.js';
import type { BetaPrior } from '../../models/beta-prior.js';
import type { ExtendedSpecification } from '../../models/extended/specification.js';
import { riskOf } from './risk.js';
import { learnPriors, tryPriors, type GcmVariant, type Trial } from './trial.js';

/** Under these levels, a task is ever harder. */
const HARD = { atAll: 0.1, clearly: -0.25, withHint: -0.4, alone: -0.7 };
/** Biases this alike show a shared lean, or hint at one. */
const SHARED_LEAN = { shown: 2, hinted: 1 };

/** A large table is tried on so many responses; and on more, unless the first is clear of the limits by these. */
const RESPONSES = { glance: 2 ** 12, trial: 2 ** 17 };
const MARGIN = { imbalance: 0.1, atAll: 0.2, alone: 0.4, likeness: 4 };

/** For the run that learns the other priors. It keeps that off the edges, and the items can overrule it. */
const FAIR_PRIOR: BetaPrior = { alpha: 3, beta: 3 };
/** A lean pulls on every item, so the prior that withstands one has this weight for each label. */
const FIRMNESS = { perItem: 1 / 6, least: 10 };
/** It leaves a rare answer room to show. */
const LOOSE_PRIOR: BetaPrior = { alpha: 2, beta: 2 };
/** The imbalance of a key that has next to nothing left. */
const CONSTANT = 0.99;

type Changes = Partial<
  Pick<ExtendedSpecification, 'priors' | 'biasShapes' | 'isSteadied' | 'isDoubted'>
>;

/**
 * @param create Gives the model with the default priors.
 * @returns What is to change in its specification.
 */
export async function guardBaseRate(
  data: Responses,
  create: (data: Responses) => GcmVariant,
  signal?: AbortSignal,
  onlyByLean = false,
): Promise<Changes> {
  const risk = riskOf(data);
  if (risk === 'none' || (onlyByLean && staysEven(data))) return {};
  const whole = create(data);
  const among = (responses: number): GcmVariant => {
    const part = areUnitsAlike(whole.posterior.graph) ? partOf(data, responses).data : data;
    return part === data ? whole : create(part);
  };
  let model = among(RESPONSES.glance);
  let plain = await tryPriors(model, signal);
  const hidesKey = risk === 'full' && isKeyHidden(data, plain);
  if (model !== whole) {
    if (!hidesKey && isClear(plain, onlyByLean)) return {};
    model = among(RESPONSES.trial);
    plain = await tryPriors(model, signal);
  }
  const { imbalance, usual, level, likeness } = plain;
  const isByLean = hidesKey || likeness > SHARED_LEAN[level < HARD.withHint ? 'hinted' : 'shown'];
  const isSuspect = isByLean || (level < HARD.alone && !onlyByLean);
  const isHard = hidesKey || level < HARD.atAll;
  if (imbalance < LOPSIDED || !isHard || !(isSuspect || likeness > SHARED_LEAN.hinted)) return {};
  const isSlight = risk === 'slight' || (risk === 'some' && level > HARD.clearly);
  if (isSlight) return { isDoubted: isSuspect };

  // Priors that are learned do not pull, so a rate that stays far from even may be the responses' own.
  const { rates, shapesOf } = await learnPriors(
    model,
    hidesKey ? firmPrior(model.data) : FAIR_PRIOR,
    signal,
  );
  const comesBack = imbalanceOf(rates) < LOPSIDED || likeliest(rates) !== usual;
  if (!(isSuspect && comesBack)) return { isDoubted: isSuspect || comesBack };

  // Biases as varied as uniform ones share no lean. Then only the abilities' prior pulled, and an answer may be rare.
  const priors = {
    ...model.specification.priors,
    baseRate: isByLean ? firmPrior(data) : LOOSE_PRIOR,
  };
  if (model.specification.hierarchical) return { priors, isSteadied: true };
  const ability = shapesOf('ability');
  const bias = isByLean ? shapesOf('bias') : [];
  const asBeta = ([beta, alpha]: readonly number[]): BetaPrior => ({ alpha, beta });
  return {
    isSteadied: true,
    priors: {
      ...priors,
      ability: asBeta(ability),
      ...(bias.length === 2 && { bias: asBeta(bias) }),
    },
    ...(bias.length > 2 && { biasShapes: bias }),
  };
}

/** Whether the trial's key is nearly constant only because difficulties stand in for the real one. */
function isKeyHidden(data: Responses, { imbalance, likeness }: Trial): boolean {
  const quick = imbalance > 1 - 2 * RARE_SHARE ? keyWithoutDifficulties(data) : null;
  if (quick === null) return false;
  return quick.isEqualBetter || (quick.unequal > CONSTANT && likeness > SHARED_LEAN.shown);
}

/** Whether a glance leaves no room for a base rate that has run away. */
function isClear({ imbalance, level, likeness }: Trial, onlyByLean: boolean): boolean {
  const mayLean =
    level < HARD.atAll + MARGIN.atAll && likeness > SHARED_LEAN.shown - MARGIN.likeness;
  const mayBeVeryHard = level < HARD.alone + MARGIN.alone && !onlyByLean;
  return imbalance < LOPSIDED - MARGIN.imbalance || !(mayLean || mayBeVeryHard);
}

/** Whether Dawid-Skene keeps the labels about equally common, and so has not run away. */
function staysEven(whole: Responses): boolean {
  const { data } = partOf(whole, RESPONSES.glance);
  return (
    keyImbalance(new Tree(new Screen(data), [], CONFUSED_LABELS), data) <
    LOPSIDED - MARGIN.imbalance
  );
}

function firmPrior({ items }: Responses): BetaPrior {
  const shape = Math.max(FIRMNESS.least, Math.round(FIRMNESS.perItem * items.length));
  return { alpha: shape, beta: shape };
}
