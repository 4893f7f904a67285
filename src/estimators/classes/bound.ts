/**
 * The variational bound of the grade of membership model (Erosheva et al. 2007), and a step of EM on it.
 * Each membership has a Dirichlet factor, and each response's class a multinomial one, which is at its best
 * given the rest and so is never stored. docs/internals/estimators.md has the equations.
 */
import { lineLength } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import type { Random } from '../../math/random.js';
import { digamma, logGamma } from '../../math/special.js';
import type { Profiles } from './profiles.js';

/** Each class's. The bound would overstate them severalfold, and empty a class, so it holds them here. */
export const CONCENTRATION = 0.5;

/** A product of chances has its logarithm taken once it is under this. */
const SMALLEST_PRODUCT = 1e-200;

/** Random profiles; and after them the factors' log shapes, `[respondent][class]`, all in the middle. */
export function startOfBound(
  { data, chances, specification }: Profiles,
  random: Random,
): Float64Array {
  const { classes } = specification;
  return new Float64Array(chances.length + classes * data.respondents.length).map((_, at) => {
    if (at < chances.length) return Math.log(-Math.log(random()));
    const member = Math.floor((at - chances.length) / classes);
    return Math.log(CONCENTRATION + lineLength(data.byRespondent, member) / classes);
  });
}

/** Writes the next point, which is never lower. @returns The bound at this one, with the log prior. */
export function stepOnBound(profiles: Profiles, point: Float64Array, next: Float64Array): number {
  const { cells, chances, counts } = profiles;
  const [{ starts, labels, count }, { classes }] = [
    profiles.data.byRespondent,
    profiles.specification,
  ];
  const [weights, sums] = [new Float64Array(classes), new Float64Array(classes)];
  const logConstant = logGamma(classes * CONCENTRATION) - classes * logGamma(CONCENTRATION);
  let bound = profiles.moveTo(point) + count * logConstant;

  for (let member = 0, first = chances.length; member < count; member++, first += classes) {
    let total = 0;
    for (let each = 0; each < classes; each++) total += weights[each] = exp(point[first + each]);
    const ofTotal = digamma(total);
    bound -= logGamma(total);
    for (let each = 0; each < classes; each++) {
      const meanLog = digamma(weights[each]) - ofTotal;
      bound += logGamma(weights[each]) + (CONCENTRATION - weights[each]) * meanLog;
      weights[each] = exp(meanLog);
      sums[each] = 0;
    }

    let product = 1;
    for (let at = starts[member * labels], end = starts[(member + 1) * labels]; at < end; at++) {
      const cell = cells[at];
      let chance = 0;
      for (let each = 0; each < classes; each++) chance += weights[each] * chances[cell + each];
      const rarity = 1 / chance;
      for (let each = 0; each < classes; each++) {
        sums[each] += rarity * chances[cell + each];
        counts[cell + each] += rarity * weights[each];
      }
      if ((product *= chance) > SMALLEST_PRODUCT) continue;
      bound += Math.log(product);
      product = 1;
    }
    bound += Math.log(product);
    for (let each = 0; each < classes; each++)
      next[first + each] = log(CONCENTRATION + weights[each] * sums[each]);
  }
  profiles.maximize(next);
  return bound;
}
