/** Short runs that show what some priors make of the base rate. */
import { imbalanceOf } from '../../estimators/constant-key.js';
import { logit } from '../../math/special.js';
import { dot, likeliest, mean } from '../../math/vectors.js';
import type { BetaPrior } from '../../models/beta-prior.js';
import type { DrawBlock } from '../../models/draws.js';
import { constraintsOf, NO_CONSTRAINTS } from '../../models/gcm/constraints.js';
import { DEFAULT_PRIORS, type GcmSpecification } from '../../models/gcm/specification.js';
import type { Model } from '../../models/model.js';
import { warmupOf } from '../../sampling/plan.js';
import { warmupWindows } from '../../sampling/schedule.js';
import { drawsOf, runBriefly } from '../../sampling/short-run.js';

export type GcmVariant = Model & {
  readonly specification: GcmSpecification & { readonly hierarchical?: boolean };
};

export interface Trial {
  /** Of the base rate, and the label that it favours. */
  readonly imbalance: number;
  readonly usual: number;
  /** The log odds that a typical respondent knows a typical item. */
  readonly level: number;
  /** Of the biases, as a z. */
  readonly likeness: number;
}

/** A smaller shape would put mass where no sampler goes. */
const LEAST_SHAPE = 0.5;
const FEW_RESPONDENTS = 20;

export async function tryPriors(model: Model, signal?: AbortSignal): Promise<Trial> {
  const blocks = await sample(model, 100, signal);
  const [ability, difficulty] = ['ability', 'difficulty'].map((name) =>
    mean(drawsOf(model, blocks, name).map((draws) => mean(draws.map(logit)))),
  );
  const rates = ratesOf(model, blocks);
  // Chains may run to different labels.
  const imbalance = mean(rates[0].map((_, draw) => imbalanceOf(rates.map((own) => own[draw]))));
  return {
    imbalance,
    usual: likeliest(rates.map(mean)),
    level: ability - (difficulty || 0),
    likeness: likenessOfBiases(model, blocks),
  };
}

/** The same responses, with the abilities' and biases' priors learned. */
export async function learnPriors(
  { data, specification }: GcmVariant,
  baseRate: BetaPrior,
  signal?: AbortSignal,
): Promise<{ rates: number[]; shapesOf: (name: string) => number[] }> {
  const { createExtendedModel } = await import('../../models/extended/model.js');
  const { known, keyPriors } = constraintsOf(specification);
  const model = createExtendedModel(data, {
    cultures: 1,
    multipleChoice: false,
    ...specification,
    priors: { ...DEFAULT_PRIORS, baseRate },
    constraints: { ...NO_CONSTRAINTS, known, keyPriors },
    hierarchical: true,
    // Difficulties that can spread at will mimic any base rate.
    keepsDifficultyPrior: true,
  });
  const blocks = await sample(model, 400, signal);
  return {
    rates: ratesOf(model, blocks).map(mean),
    shapesOf: (name) => matchingShapes(model, blocks, name),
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

/** `[label][draw]` */
function ratesOf(model: Model, blocks: readonly DrawBlock[]): Float64Array[] {
  return chancesOf(model, blocks, 'baseRate', 1).flat();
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
  // As in Schwarz's criterion, the bar rises with the respondents, since a real lean soon outruns it.
  const bar = Math.max(1, Math.log(scores.length) / Math.log(FEW_RESPONDENTS));
  return (scores.length * mean(scores)) / Math.sqrt(bar * dot(scores, scores));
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
