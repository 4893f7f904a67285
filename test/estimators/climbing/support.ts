import fc from 'fast-check';
import { loadEstimator } from '../../../src/estimators/registry.js';
import { Landscape } from '../../../src/estimators/climbing/landscape.js';
import { objectiveOf } from '../../../src/estimators/objective/objective.js';
import { NO_CONSTRAINTS } from '../../../src/models/gcm/constraints.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { Threads } from '../../../src/platform/threads.js';
import { MODEL_NAMES, simulatedModel, specificationOf } from '../../support/models.js';

export async function estimate(method, model, setup = {}) {
  const estimator = await loadEstimator(method);
  const defaults = { seed: '1', engine: 'auto', threads: new Threads(1), deadline: Infinity };
  const found = await estimator(model, { ...defaults, ...setup });
  return { ...found, ...found.reals, probabilityYes: found.probabilities };
}

export function landscapeOf({ posterior }, integrates = true, priors = 'all') {
  return new Landscape(objectiveOf(posterior, { integrates, priors }));
}

export function constrained({ data, specification }, constraints) {
  const all = { ...NO_CONSTRAINTS, ...constraints };
  return createGcmModel(data, { ...specification, constraints: all });
}

export const EVERY_CONSTRAINT = {
  ability: { 0: { alpha: 6, beta: 2 } },
  bias: { 1: 0.5 },
  difficulty: { 0: 0.5, 1: { alpha: 2, beta: 5 } },
  keyPriors: { 1: 0.9, 2: 0.3 },
  known: { 0: 0, 2: 1 },
};

const shape = fc.constantFrom(0.3, 1, 2.5, 40);
const prior = fc.record({ alpha: shape, beta: shape });

/** Small models of every kind. With 60 respondents, some difficulties are not integrated out. */
export const anyModel = fc
  .record({
    name: fc.constantFrom(...MODEL_NAMES),
    priors: fc.record({ ability: prior, bias: prior, difficulty: prior, baseRate: prior }),
    fixedBaseRate: fc.constantFrom(null, 0.3),
    respondents: fc.constantFrom(2, 5, 60),
    items: fc.integer({ min: 3, max: 9 }),
    density: fc.constantFrom(0.5, 0.85, 1),
    isConstrained: fc.boolean(),
    seed: fc.nat(),
  })
  .map(({ name, priors, fixedBaseRate, respondents, items, density, isConstrained, seed }) => {
    const specification = specificationOf(name, { fixedBaseRate, ...priors });
    const model = simulatedModel(specification, respondents, items, density, String(seed));
    return isConstrained ? constrained(model, EVERY_CONSTRAINT) : model;
  });
