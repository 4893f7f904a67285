import type { Responses } from '../../data/responses.js';
import type { SamplerName } from '../../model/sweep/plan.js';
import { createModel, type Model } from '../model.js';
import { GCM_VARIANTS, isGcmName, type GcmSpecification } from './specification.js';
import { stateGcm } from './statement.js';

export const GCM_SAMPLERS = ['adaptive', 'uniform', 'published'] as const satisfies SamplerName[];

export type GcmSampler = (typeof GCM_SAMPLERS)[number];

/**
 * statement.ts lists what a draw holds. A parameter that is fixed as a whole has size 0, while a single
 * fixed unit keeps its place, as a constant.
 */
export interface GcmModel extends Model {
  readonly specification: GcmSpecification;
  readonly freeBias: boolean;
  readonly freeDifficulty: boolean;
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
  const model = createModel(name, data, sampler, (statement) => {
    stateGcm(statement, specification);
  });
  return { ...model, ...GCM_VARIANTS[name], specification };
}
