/** Importance weights, given by their logarithms. */
import { normalize } from '../../math/special.js';
import type { Particles } from '../particles/particles.js';

/** Kish's effective sample size. */
export function effectiveSize(weights: readonly number[]): number {
  return 1 / weights.reduce((sum, weight) => sum + weight * weight, 0);
}

/** The variance of the weights over their squared mean: what a step adds to the evidence's error. */
export function unevenness(logWeights: readonly number[]): number {
  return logWeights.length / effectiveSize(normalize(logWeights).weights) - 1;
}

/**
 * Systematic resampling, in place: a particle that survives stays where it is.
 *
 * @param offset Uniform between 0 and 1.
 */
export function resample(particles: Particles, weights: readonly number[], offset: number): void {
  const { count } = particles;
  const vacancies: number[] = [];
  const parents: number[] = [];
  let reach = offset;
  let taken = 0;
  weights.forEach((weight, particle) => {
    reach += weight * count;
    // Rounding must not change the number of particles.
    const end = particle === count - 1 ? count : Math.min(count, Math.floor(reach));
    if (end === taken) vacancies.push(particle);
    for (let copy = taken + 1; copy < end; copy++) parents.push(particle);
    taken = end;
  });
  vacancies.forEach((vacancy, index) => {
    particles.copy(parents[index], vacancy);
  });
}
