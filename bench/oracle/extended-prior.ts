/** Draws every unknown of the extended model from its prior, by hand. */
import type { Questionnaire } from '../../src/data/questionnaire.js';
import { NO, offers, YES } from '../../src/data/responses.js';
import { drawCategory, drawDirichlet, drawNormal, type Random } from '../../src/math/random.js';
import { logit, sigmoid } from '../../src/math/special.js';
import {
  isFixed,
  UNIFORM_PRIOR,
  type BetaPrior,
  type UnitPrior,
} from '../../src/models/beta-prior.js';
import { constraintsOf, unitPriors } from '../../src/models/gcm/constraints.js';
import { drawPriorLogit } from '../../src/model/simulate.js';
import { GCM_VARIANTS } from '../../src/models/gcm/specification.js';
import { LOCATION_PRIOR_SD, SCALE_PRIOR_SD } from '../../src/models/extended/population.js';
import type { ExtendedSpecification } from '../../src/models/extended/specification.js';
import type { ExtendedState } from './extended-state.js';

/** Named as the model's variables are. */
export interface Populations {
  /** `[culture]`. */
  readonly abilityLocation: ArrayLike<number>;
  readonly abilityScale: number;
  /** `[label]`: mean log weights, which add up to 0. The logit of Yes is Yes's less No's. */
  readonly biasLocation: ArrayLike<number>;
  /** The standard deviation of the log ratio of any two labels' weights. */
  readonly biasScale: number;
  readonly guessRateLocation: number;
  readonly guessRateScale: number;
  readonly difficultyScale: number;
}

export interface PriorDraw {
  readonly state: ExtendedState;
  /** `null` unless the model is hierarchical. Those of parameters that are fixed go unused. */
  readonly populations: Populations | null;
}

/** The respondents' and items' real parameters. */
type Units = Pick<ExtendedState, 'ability' | 'guessRate' | 'difficulty'> & {
  /** `[respondent][label]`. */
  readonly biases: readonly ArrayLike<number>[];
};

/** A known answer is set, not drawn: the sampler counts it as evidence of the base rate. */
export function drawFromPrior(
  random: Random,
  data: Questionnaire,
  specification: ExtendedSpecification,
): PriorDraw {
  const { name, cultures, hierarchical, fixedBaseRate, priors } = specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const [respondents, labels] = [data.respondents.length, data.labels.length];

  const share = drawDirichlet(random, new Array<number>(cultures).fill(1));
  const culture =
    data.groups?.ofRespondent ??
    Uint8Array.from({ length: respondents }, () => drawCategory(random, share));
  const baseRate = drawOverLabels(random, fixedBaseRate ?? priors.baseRate, labels);
  const populations = hierarchical ? drawPopulations(random, cultures, labels) : null;
  const units = populations
    ? drawFromPopulations(random, populations, culture, cultures * data.items.length)
    : drawFromBetas(random, data, specification);

  const state = {
    ability: units.ability,
    bias: Float64Array.from({ length: labels * respondents }, (_, index) =>
      freeBias ? units.biases[index % respondents][Math.floor(index / respondents)] : 1 / labels,
    ),
    guessRate: Float64Array.from(units.guessRate, (rate) =>
      data.dontKnow === undefined ? 1 : rate,
    ),
    difficulty: freeDifficulty ? units.difficulty : new Float64Array(units.difficulty.length),
    key: drawKeys(random, data, specification, baseRate),
    culture,
    baseRate,
    share,
  };
  return { state, populations };
}

function drawLogit(random: Random, prior: UnitPrior): number {
  return isFixed(prior) ? logit(prior) : drawPriorLogit(random, prior);
}

function drawOverLabels(random: Random, prior: UnitPrior, labels: number): ArrayLike<number> {
  if (labels > 2)
    return drawDirichlet(random, new Array<number>(labels).fill((prior as BetaPrior).alpha));
  const yes = drawLogit(random, prior);
  return [sigmoid(-yes), sigmoid(yes)];
}

function drawFromBetas(
  random: Random,
  { respondents, items, labels }: Questionnaire,
  specification: ExtendedSpecification,
): Units {
  const difficulties = unitPriors(specification, 'difficulty', items.length);
  return {
    ability: unitPriors(specification, 'ability', respondents.length).map((prior) =>
      drawLogit(random, prior),
    ),
    biases: unitPriors(specification, 'bias', respondents.length).map((prior) =>
      drawOverLabels(random, prior, labels.length),
    ),
    guessRate: respondents.map(() => sigmoid(drawLogit(random, UNIFORM_PRIOR))),
    difficulty: Float64Array.from({ length: specification.cultures * items.length }, (_, index) =>
      drawLogit(random, difficulties[index % items.length]),
    ),
  };
}

function drawPopulations(random: Random, cultures: number, labels: number): Populations {
  const location = (): number => LOCATION_PRIOR_SD * drawNormal(random);
  const scale = (): number => SCALE_PRIOR_SD * Math.abs(drawNormal(random));
  const logWeights = Array.from({ length: labels }, () => location() * Math.SQRT1_2);
  const mean = logWeights.reduce((sum, value) => sum + value) / labels;
  return {
    abilityLocation: Array.from({ length: cultures }, location),
    abilityScale: scale(),
    biasLocation: logWeights.map((value) => value - mean),
    biasScale: scale(),
    guessRateLocation: location(),
    guessRateScale: scale(),
    difficultyScale: scale(),
  };
}

function drawFromPopulations(
  random: Random,
  populations: Populations,
  culture: Uint8Array,
  difficulties: number,
): Units {
  const normal = (location: number, scale: number): number => location + scale * drawNormal(random);
  const { abilityLocation, abilityScale, biasLocation, biasScale } = populations;
  return {
    ability: Array.from(culture, (own) => normal(abilityLocation[own], abilityScale)),
    biases: Array.from(culture, () => {
      const weights = Array.from(biasLocation, (mean) =>
        Math.exp(normal(mean, biasScale * Math.SQRT1_2)),
      );
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => weight / total);
    }),
    guessRate: Array.from(culture, () =>
      sigmoid(normal(populations.guessRateLocation, populations.guessRateScale)),
    ),
    difficulty: Float64Array.from({ length: difficulties }, () =>
      normal(0, populations.difficultyScale),
    ),
  };
}

function drawKeys(
  random: Random,
  data: Questionnaire,
  specification: ExtendedSpecification,
  baseRate: ArrayLike<number>,
): Uint8Array {
  const { known, keyPriors } = constraintsOf(specification);
  const items = data.items.length;
  return Uint8Array.from({ length: specification.cultures * items }, (_, index) => {
    const item = index % items;
    const [label, yes] = [known[item], keyPriors[item]];
    if (label !== undefined) return label;
    if (yes !== undefined) return random() < yes ? YES : NO;
    const weights = Array.from(baseRate, (rate, choice) => (offers(data, item, choice) ? rate : 0));
    return drawCategory(random, weights);
  });
}
