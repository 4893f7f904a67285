/**
 * Priors for a study whose learned base rate would run away. Uniform priors expect respondents who know
 * half of the answers, and lean either way. If they know little, those priors are best met by a key that
 * is nearly constant, and a shared lean is then read as knowledge. docs/guide/confidence.md has the rule.
 */
import { labelCount, type Responses } from '../data/responses.js';
import { logit } from '../math/special.js';
import { dot, mean } from '../math/vectors.js';
import type { BetaPrior } from '../models/beta-prior.js';
import type { DrawBlock } from '../models/draws.js';
import type { ExtendedSpecification } from '../models/extended/specification.js';
import { constraintsOf, NO_CONSTRAINTS } from '../models/gcm/constraints.js';
import { DEFAULT_PRIORS, type GcmSpecification } from '../models/gcm/specification.js';
import type { Model } from '../models/model.js';
import { warmupOf } from '../sampling/plan.js';
import { warmupWindows } from '../sampling/schedule.js';
import { drawsOf, runBriefly } from '../sampling/short-run.js';
import { momentsOf, Residuals } from './patterns/agreement.js';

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
/** As a z. */
const SHARED_LEAN = 2;

/** It is worth ten items a label. Learned priors alone leave the base rate too loose. */
const STEADY_PRIOR: BetaPrior = { alpha: 10, beta: 10 };
/** A smaller shape would put mass where no sampler goes. */
const LEAST_SHAPE = 0.5;

/**
 * @param model With the default priors.
 * @returns Those to take their place; `null` if the base rate does not run away.
 */
export async function steadyPriors(
  model: GcmVariant,
  signal?: AbortSignal,
  onlyByLean = false,
): Promise<Pick<ExtendedSpecification, 'priors' | 'biasShapes'> | null> {
  const plain = await sample(model, 100, signal);
  if (meanImbalance(model, plain) < LOPSIDED) return null;
  const [abilities, difficulties] = ['ability', 'difficulty'].map((name) =>
    drawsOf(model, plain, name).map((draws) => mean(draws.map(logit))),
  );
  const level = mean(abilities) - (difficulties.length > 0 ? mean(difficulties) : 0);
  const isByLean = level < HARD.withLean && likenessOfBiases(model, plain) > SHARED_LEAN;
  if (!isByLean && (onlyByLean || level > HARD.alone)) return null;

  // Priors that are learned do not pull, so a rate that stays far from even is the responses' own.
  const learner = await withLearnedPriors(model);
  const draws = await sample(learner, 200, signal);
  if (meanImbalance(learner, draws) > LOPSIDED) return null;
  const [ability, bias] = ['ability', 'bias'].map((name) => matchingShapes(learner, draws, name));

  const priors = { ...model.specification.priors, baseRate: STEADY_PRIOR };
  if (model.specification.hierarchical) return { priors };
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
  const votes = labels.map((_, label) =>
    respondents.reduce((sum, _, own) => sum + labelCount(byRespondent, own, label), 0),
  );
  const { product, scale } = momentsOf(new Residuals(data));
  const safe = imbalanceOf(votes) < SAFE.imbalance ? SAFE.ifEven : SAFE.correlation;
  return scale > 0 && product / scale < safe;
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
