/**
 * Priors for a study whose learned base rate would run away. Uniform priors expect respondents who know
 * half of the answers, and lean either way. If they know little, those priors are best met by a key that
 * is nearly constant, and a shared lean is then read as knowledge. docs/guide/confidence.md has the rule.
 */
import { partOf } from '../data/part.js';
import type { Responses } from '../data/responses.js';
import { CONFUSED_LABELS, Tree } from '../estimators/families/tree.js';
import { correlationOf } from '../estimators/screen/agreement.js';
import { Screen } from '../estimators/screen/screen.js';
import { logit } from '../math/special.js';
import { dot, mean } from '../math/vectors.js';
import { areUnitsAlike } from '../model/blocks.js';
import { responsesOfKind } from '../model/kinds.js';
import type { BetaPrior } from '../models/beta-prior.js';
import type { DrawBlock } from '../models/draws.js';
import type { ExtendedSpecification } from '../models/extended/specification.js';
import { constraintsOf, NO_CONSTRAINTS } from '../models/gcm/constraints.js';
import { DEFAULT_PRIORS, type GcmSpecification } from '../models/gcm/specification.js';
import type { Model } from '../models/model.js';
import { warmupOf } from '../sampling/plan.js';
import { warmupWindows } from '../sampling/schedule.js';
import { drawsOf, runBriefly } from '../sampling/short-run.js';

type GcmVariant = Model & {
  readonly specification: GcmSpecification & { readonly hierarchical?: boolean };
};

/** The priors' pull grows with the respondents, and fewer than this cannot show a shared lean. */
const FEWEST_RESPONDENTS = 5;
/** Responses need no trial if they are this correlated: as they are, or where they are also this even. */
const SAFE = { correlation: 0.3, ifEven: 0.15, imbalance: 0.2 };

/** The imbalance of a base rate. Between two labels, it is a rate of 0.7. */
const LOPSIDED = 0.4;
/** The log odds that a typical respondent knows a typical item: under these, a task is hard, or very hard. */
const HARD = { withLean: 0.1, alone: -0.7 };
/** As a z. On a very hard task, the second is about halfway from uniform biases to those of a lean. */
const SHARED_LEAN = { usual: 2, ifVeryHard: 1.5 };

/** A large table is tried on so many responses; and on more, unless the first is clear of the limits by these. */
const RESPONSES = { glance: 2 ** 12, trial: 2 ** 17 };
const MARGIN = { imbalance: 0.1, withLean: 0.2, alone: 0.4, likeness: 4 };

/** It is worth ten items a label. Learned priors alone leave the base rate too loose to withstand a lean. */
const STEADY_PRIOR: BetaPrior = { alpha: 10, beta: 10 };
/** It leaves a rare answer room to show. */
const LOOSE_PRIOR: BetaPrior = { alpha: 2, beta: 2 };
/** A smaller shape would put mass where no sampler goes. */
const LEAST_SHAPE = 0.5;

type SteadyPriors = Pick<ExtendedSpecification, 'priors' | 'biasShapes'>;
type Trial = Record<'imbalance' | 'level' | 'likeness', number>;

/**
 * @param create Gives the model with the default priors.
 * @returns Those to take their place; `null` if the base rate does not run away.
 */
export async function steadyPriors(
  data: Responses,
  create: (data: Responses) => GcmVariant,
  signal?: AbortSignal,
  onlyByLean = false,
): Promise<SteadyPriors | null> {
  const whole = create(data);
  const among = (responses: number): GcmVariant => {
    const part = areUnitsAlike(whole.posterior.graph) ? partOf(data, responses).data : data;
    return part === data ? whole : create(part);
  };
  let model = among(RESPONSES.glance);
  let plain = await tryPriors(model, signal);
  if (model !== whole) {
    if (isClear(plain, onlyByLean)) return null;
    model = among(RESPONSES.trial);
    plain = await tryPriors(model, signal);
  }
  const isVeryHard = plain.level < HARD.alone && !onlyByLean;
  const isByLean =
    plain.level < HARD.withLean &&
    plain.likeness > SHARED_LEAN[isVeryHard ? 'ifVeryHard' : 'usual'];
  if (plain.imbalance < LOPSIDED || !(isByLean || isVeryHard)) return null;

  // Priors that are learned do not pull, so a rate that stays far from even is the responses' own.
  const learner = await withLearnedPriors(model);
  const draws = await sample(learner, 200, signal);
  if (meanImbalance(learner, draws) > LOPSIDED) return null;

  // Biases as varied as uniform ones share no lean. Then only the abilities' prior pulled, and an answer may be rare.
  const priors = { ...model.specification.priors, baseRate: isByLean ? STEADY_PRIOR : LOOSE_PRIOR };
  if (model.specification.hierarchical) return { priors };
  const ability = matchingShapes(learner, draws, 'ability');
  const bias = isByLean ? matchingShapes(learner, draws, 'bias') : [];
  const asBeta = ([beta, alpha]: readonly number[]): BetaPrior => ({ alpha, beta });
  return {
    priors: {
      ...priors,
      ability: asBeta(ability),
      ...(bias.length === 2 && { bias: asBeta(bias) }),
    },
    ...(bias.length > 2 && { biasShapes: bias }),
  };
}

/** Whether a glance leaves no room for a base rate that has run away. */
function isClear({ imbalance, level, likeness }: Trial, onlyByLean: boolean): boolean {
  const mayLean =
    level < HARD.withLean + MARGIN.withLean && likeness > SHARED_LEAN.usual - MARGIN.likeness;
  const mayBeVeryHard = level < HARD.alone + MARGIN.alone && !onlyByLean;
  return imbalance < LOPSIDED - MARGIN.imbalance || !(mayLean || mayBeVeryHard);
}

async function tryPriors(model: Model, signal?: AbortSignal): Promise<Trial> {
  const blocks = await sample(model, 100, signal);
  const [ability, difficulty] = ['ability', 'difficulty'].map((name) =>
    mean(drawsOf(model, blocks, name).map((draws) => mean(draws.map(logit)))),
  );
  return {
    imbalance: meanImbalance(model, blocks),
    level: ability - (difficulty || 0),
    likeness: likenessOfBiases(model, blocks),
  };
}

function sample(model: Model, sweeps: number, signal?: AbortSignal): Promise<DrawBlock[]> {
  const windows = [
    ...warmupWindows(Math.min(200, warmupOf(model))),
    { sweeps, walkOnly: false, holdPopulation: false },
  ];
  return runBriefly(model, { windows, thin: sweeps / 20, starts: [{}], chainsEach: 4, signal });
}

/** `[value][unit]`: the draws of some chances. A lone chance is that of Yes, and comes after that of No. */
function chancesOf(
  model: Model,
  blocks: readonly DrawBlock[],
  name: string,
  units: number,
): Float64Array[][] {
  const scalars = drawsOf(model, blocks, name);
  if (scalars.length === units)
    return [scalars.map((draws) => draws.map((yes) => 1 - yes)), scalars];
  return Array.from({ length: scalars.length / units }, (_, value) =>
    scalars.slice(value * units, (value + 1) * units),
  );
}

/**
 * A score test of the biases' uniform prior, against one that is more concentrated. Where a constant key
 * stands in for a shared lean, the biases have too little left to differ in.
 */
function likenessOfBiases(model: Model, blocks: readonly DrawBlock[]): number {
  const { respondents } = model.data;
  const chances = chancesOf(model, blocks, 'bias', respondents.length);
  if (chances.length === 0) return 0;
  const harmonic = chances.reduce((sum, _, value) => sum + (value && 1 / value), 0);
  const scores = Float64Array.from(
    respondents,
    (_, own) => harmonic + mean(chances.map((units) => mean(units[own].map(Math.log)))),
  );
  return (scores.length * mean(scores)) / Math.sqrt(dot(scores, scores));
}

/** Of the Dirichlet with the means and total variance of the respondents' draws, to two digits. */
function matchingShapes(model: Model, blocks: readonly DrawBlock[], name: string): number[] {
  const chances = chancesOf(model, blocks, name, model.data.respondents.length);
  const centres = chances.map((units) => mean(units.map(mean)));
  const variances = chances.map((units, value) =>
    mean(units.map((draws) => mean(draws.map((draw) => (draw - centres[value]) ** 2)))),
  );
  const weight = mean(centres.map((centre) => centre * (1 - centre))) / mean(variances) - 1;
  return centres.map((centre) => Number(Math.max(LEAST_SHAPE, weight * centre).toPrecision(2)));
}

/** A look at the responses alone, which spares most fits the trial. */
export function isAtRisk(data: Responses): boolean {
  const { respondents, labels, byRespondent, count } = data;
  if (respondents.length < FEWEST_RESPONDENTS || count === 0) return false;
  const votes = labels.map((_, label) => responsesOfKind(byRespondent, label));
  const safe = imbalanceOf(votes) < SAFE.imbalance ? SAFE.ifEven : SAFE.correlation;
  return correlationOf(data) < safe;
}

/** Whether a quick Dawid-Skene keeps the labels about equally common, and so has not run away. */
export function staysEven(whole: Responses): boolean {
  const { data } = partOf(whole, RESPONSES.glance);
  const keys = data.labels.map(() => 0);
  new Tree(new Screen(data), [], CONFUSED_LABELS).answers().forEach((chance, at) => {
    keys[at % keys.length] += chance;
  });
  return imbalanceOf(keys) < LOPSIDED - MARGIN.imbalance;
}

/** From 0, where all labels are equally common, to 1, where there is only one. */
function imbalanceOf(amounts: readonly number[]): number {
  const even = mean(amounts);
  const excess = amounts.reduce((sum, amount) => sum + Math.max(0, amount - even), 0);
  return excess / (even * (amounts.length - 1));
}

/** Of the base rate, over the draws. */
function meanImbalance(model: Model, blocks: readonly DrawBlock[]): number {
  const rates = chancesOf(model, blocks, 'baseRate', 1).flat();
  return mean(rates[0].map((_, draw) => imbalanceOf(rates.map((own) => own[draw]))));
}

async function withLearnedPriors({ data, specification }: GcmVariant): Promise<Model> {
  const { createExtendedModel } = await import('../models/extended/model.js');
  const { known, keyPriors } = constraintsOf(specification);
  return createExtendedModel(data, {
    cultures: 1,
    multipleChoice: false,
    ...specification,
    priors: { ...DEFAULT_PRIORS, baseRate: STEADY_PRIOR },
    constraints: { ...NO_CONSTRAINTS, known, keyPriors },
    hierarchical: true,
  });
}
