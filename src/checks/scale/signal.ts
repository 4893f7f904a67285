/** Whether the items have anything in common. A model with slopes finds an ability even in noise. */
import type { Residuals } from './residuals.js';

const LEAST_Z = 3;

/** @param slopes How many were estimated. */
export function isInformative(
  { columns, logLikelihood }: Residuals,
  respondents: number,
  slopes: number,
): boolean {
  const [sums, spreads] = [0, 1].map(() => new Float64Array(respondents));
  let squares = 0,
    fourths = 0,
    independent = 0,
    responses = 0;
  for (const { count, respondent, score, chances } of columns.filter((each) => each.count > 0)) {
    const shares = chances.map(() => 0);
    for (let at = 0; at < count; at++) shares[score[at]] += 1 / count;
    const mean = shares.reduce((sum, share, level) => sum + share * level, 0);
    for (let at = 0; at < count; at++) {
      const square = (score[at] - mean) ** 2;
      sums[respondent[at]] += score[at] - mean;
      spreads[respondent[at]] += square;
      squares += square;
      fourths += square * square;
    }
    independent +=
      count * shares.reduce((sum, share) => sum + (share && share * Math.log(share)), 0);
    responses += count;
  }
  // The sum of the products of each respondent's deviations, two at a time.
  const total = (values: Float64Array): number =>
    values.reduce((sum, value) => sum + value * value, 0);
  if (total(sums) - squares > LEAST_Z * Math.sqrt(2 * (total(spreads) - fourths))) return true;

  // Reversed items cancel in that. The likelihood sees them, beyond the first eigenvalue of noise (Johnstone 2001).
  const each = responses / columns.length;
  const eigenvalue = (1 + (Math.sqrt(slopes) + 1) / Math.sqrt(each)) ** 2;
  return 2 * (logLikelihood - independent) > each * (eigenvalue - 1 - Math.log(eigenvalue));
}
