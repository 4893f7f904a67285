/**
 * Whether the ablest, middle and least able thirds get an item right as often as the model expects.
 * The deviance misses much of this, because a high difficulty excuses any pattern.
 */
import { FEWEST_RESPONSES } from './plan.js';

const THIRDS = 3;
/** The thirds are cut at the quantiles of at most this many abilities. */
const MOST_RANKED = 1000;

/** The chance of flagging any item of a data set from the model is under this. */
const LEVEL = 0.05;
/** With very many responses any flaw is significant. This much G² each is 10 points in 100. */
const LEAST_MISFIT_PER_RESPONSE = 0.04;

/** Gives each respondent `4 × class + third`. All three are `[respondent][lane]`. */
export function stratify(
  classes: Float64Array,
  ability: Float64Array,
  lanes: number,
  strata: Uint32Array,
): void {
  const respondents = ability.length / lanes;
  const ranked = new Float64Array(Math.min(respondents, MOST_RANKED));
  for (let lane = 0; lane < lanes; lane++) {
    for (let rank = 0; rank < ranked.length; rank++)
      ranked[rank] = ability[Math.floor((rank * respondents) / ranked.length) * lanes + lane];
    ranked.sort();
    const [lower, upper] = [1, 2].map(
      (third) => ranked[Math.floor((third * ranked.length) / THIRDS)],
    );
    for (let at = lane; at < strata.length; at += lanes)
      strata[at] = 4 * classes[at] + Number(ability[at] >= lower) + Number(ability[at] >= upper);
  }
}

/**
 * At a draw from the posterior, G² is about χ² with three degrees of freedom, or smaller. Its mean
 * over draws varies less still, so Bonferroni's bound on that tail is cautious.
 */
export function findMisfittingItems(responses: Float64Array, meanMisfits: Float64Array): boolean[] {
  const tested = responses.filter((count) => count >= FEWEST_RESPONSES).length;
  return Array.from(
    responses,
    (count, item) =>
      meanMisfits[item] > LEAST_MISFIT_PER_RESPONSE * count &&
      tested * chiSquareTail(meanMisfits[item]) < LEVEL,
  );
}

/** An upper bound for three degrees of freedom, within 1% of the tail beyond 10. */
function chiSquareTail(value: number): number {
  return Math.sqrt((2 * value) / Math.PI) * Math.exp(-value / 2) * (1 + 1 / value);
}
