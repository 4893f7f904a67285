import type { Responses } from '../../data/responses.js';
import type { SamplerName } from '../../model/sweep/plan.js';
import { createModel, type Model } from '../model.js';
import { constraintsOf, unitPriors } from './constraints.js';
import { logPosteriorFiller } from './log-posterior.js';
import { levelSlope, shiftSpread } from './shift.js';
import { GCM_VARIANTS, isGcmName, type GcmSpecification } from './specification.js';
import { stateGcm } from './statement.js';

export const GCM_SAMPLERS = ['adaptive', 'uniform', 'published'] as const satisfies SamplerName[];

export type GcmSampler = (typeof GCM_SAMPLERS)[number];

/**
 * statement.ts lists what a draw holds. A parameter that is fixed as a whole has size 0, while a single
 * fixed unit keeps its place, as a constant.
 */
export interface GcmModel extends Model {
  readonly family: 'gcm';
  readonly specification: GcmSpecification;
  readonly freeBias: boolean;
  readonly freeDifficulty: boolean;
  /** Whether it has common priors and the adaptive sampler. The rest is for the fused kernels that run those. */
  readonly isPlain: boolean;
  /** The typical size of the shift move's step; 0 if there is no such move. */
  readonly shiftSpread: number;
  /** A proposal's level is this times the other side's mean logit. */
  readonly levelSlopes: { readonly ability: number; readonly difficulty: number };
}

/** The paper's models, and those that extend them. */
export function isGcm(
  model: Model,
): model is Model & Pick<GcmModel, 'specification' | 'freeBias' | 'freeDifficulty'> {
  return isGcmName(model.name);
}

export function createGcmModel(
  data: Responses,
  specification: GcmSpecification,
  sampler: GcmSampler = 'adaptive',
): GcmModel {
  const { name } = specification;
  const { freeDifficulty } = GCM_VARIANTS[name];
  const model = createModel(name, data, sampler, (statement) => {
    stateGcm(statement, specification);
  });
  const ability = unitPriors(specification, 'ability', data.respondents.length);
  const difficulty = unitPriors(
    specification,
    'difficulty',
    freeDifficulty ? data.items.length : 0,
  );
  const parts = Object.values(constraintsOf(specification)) as object[];
  const isPlain = sampler === 'adaptive' && parts.every((part) => Object.keys(part).length === 0);
  return {
    ...model,
    ...GCM_VARIANTS[name],
    family: 'gcm',
    specification,
    isPlain,
    shiftSpread: shiftSpread(ability, difficulty),
    levelSlopes: {
      ability: levelSlope(data.count, ability),
      difficulty: levelSlope(data.count, difficulty),
    },
    ...(isPlain && { derive: logPosteriorFiller(specification, model.reals) }),
  };
}
