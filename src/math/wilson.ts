const NORMAL_POINT = 1.959963984540054;

/**
 * A chance's 95% interval: Wilson's, for a count with the same standard error. Near 0 or 1, one on the
 * logit scale would span nearly everything.
 */
export function wilsonInterval(chance: number, sd: number): { lower: number; upper: number } {
  const variance = chance * (1 - chance);
  const weight = (NORMAL_POINT * sd) ** 2 / variance;
  const [centre, reach] = [chance + weight / 2, Math.sqrt(weight * (variance + weight / 4))];
  return { lower: (centre - reach) / (1 + weight), upper: (centre + reach) / (1 + weight) };
}
