/**
 * For each chain, the log prior density of its state. Beta and Dirichlet priors are on the probability
 * scale, a bias's by its splits. A population's units are standardised, so that a small scale does
 * not swamp the rest.
 */
import { log } from '../../../math/fast-math.js';
import { logBeta, logGamma } from '../../../math/special.js';
import { isFixed, type BetaPrior } from '../../../models/beta-prior.js';
import { LOCATION_PRIOR_SD, SCALE_PRIOR_SD } from '../../../models/extended/population.js';
import { baseRateShapes } from './key-priors.js';
import type { StepParts } from './parts.js';
import { sumOfSquares } from './population-steps.js';
import { countByLane, type Axis, type CohortState, type Population } from './state.js';

export function logPriors(parts: StepParts): Float64Array {
  const { state } = parts;
  const { specification, pivot } = state.model;
  const sums = new Float64Array(state.chains);
  addKeys(parts, sums);
  if (specification.fixedBaseRate === null) addBaseRates(state, sums);
  if (pivot !== null) addMemberships(state, sums);
  if (specification.hierarchical)
    for (const population of Object.values(state.populations)) addPopulation(population, sums);
  else for (const axis of state.axes) addBetas(axis, sums);
  return sums;
}

function addKeys({ state, keyPriors }: StepParts, sums: Float64Array): void {
  const { chains, model, baseRates } = state;
  const counts = keyPriors.countKeys();
  keyPriors.sorted.kinds.forEach(({ offered, own, drawsPerItem }, kind) => {
    for (let chain = 0; chain < chains; chain++) {
      const total = keyPriors.offeredRate(offered, chain);
      for (const label of offered) {
        const count = counts[(kind * model.labels + label) * chains + chain];
        const chance =
          own && drawsPerItem === 0 ? own[label] : baseRates[label * chains + chain] / total;
        if (count > 0) sums[chain] += count * log(chance);
      }
    }
  });
}

function addBaseRates({ chains, model, baseRates }: CohortState, sums: Float64Array): void {
  const shapes = baseRateShapes(model);
  const constant = shapes.reduce(
    (sum, shape) => sum - logGamma(shape),
    logGamma(shapes.reduce((sum, shape) => sum + shape)),
  );
  for (let chain = 0; chain < chains; chain++) {
    sums[chain] += constant;
    for (let label = 0; label < shapes.length; label++)
      sums[chain] += (shapes[label] - 1) * log(baseRates[label * chains + chain]);
  }
}

function addMemberships({ chains, ability, shares }: CohortState, sums: Float64Array): void {
  countByLane(ability).forEach((size, lane) => (sums[lane % chains] += size * log(shares[lane])));
}

/** Up to a constant. */
function addPopulation({ axes, scales }: Population, sums: Float64Array): void {
  if (axes.length === 0) return;
  const chains = sums.length;
  sumOfSquares(axes, chains).forEach((squares, chain) => {
    sums[chain] -= (squares / scales[chain] ** 2 + (scales[chain] / SCALE_PRIOR_SD) ** 2) / 2;
  });
  for (const { parameter, locations } of axes) {
    if (parameter === 'difficulty') continue;
    locations.forEach(
      (value, lane) => (sums[lane % chains] -= (value / LOCATION_PRIOR_SD) ** 2 / 2),
    );
  }
}

function addBetas({ priors, current }: Axis, sums: Float64Array): void {
  const chains = sums.length;
  let last: BetaPrior | undefined;
  let constant = 0;
  for (let unit = 0; unit < priors.length; unit++) {
    const prior = priors[unit];
    if (isFixed(prior) || (prior.alpha === 1 && prior.beta === 1)) continue;
    const { alpha, beta } = prior;
    if (prior !== last) [last, constant] = [prior, logBeta(alpha, beta)];
    for (let chain = 0, slot = unit * chains; chain < chains; chain++, slot++) {
      const logComplement = -log(1 + current.odds[slot]);
      sums[chain] +=
        (alpha - 1) * current.logits[slot] + (alpha + beta - 2) * logComplement - constant;
    }
  }
}
