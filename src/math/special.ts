export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

export function sigmoid(value: number): number {
  return 1 / (1 + Math.exp(-value));
}

/** log(1 + eˣ), without overflow. */
export function softplus(value: number): number {
  return Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));
}

/** log(eˣ + eʸ), without overflow. */
export function logAddExp(first: number, second: number): number {
  const larger = Math.max(first, second);
  return larger === -Infinity ? larger : larger + Math.log1p(Math.exp(-Math.abs(first - second)));
}

/** log Γ(x) for x > 0, to about 1e-14: Stirling's series, after stepping x up to 15. */
export function logGamma(value: number): number {
  let stepped = value;
  let steps = 1;
  while (stepped < 15) steps *= stepped++;
  const inverseSquare = 1 / (stepped * stepped);
  const series = [1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12].reduce(
    (sum, term) => sum * inverseSquare + term,
  );
  return (
    (stepped - 0.5) * Math.log(stepped) -
    stepped +
    0.5 * Math.log(2 * Math.PI) +
    series / stepped -
    Math.log(steps)
  );
}

/** The slope of log Γ for x > 0, to about 1e-10: its asymptotic series, after stepping x up to 6. */
export function digamma(value: number): number {
  let [stepped, steps] = [value, 0];
  while (stepped < 6) steps += 1 / stepped++;
  const inverseSquare = 1 / (stepped * stepped);
  const tail = (inverseSquare / 132 - 1 / 240) * inverseSquare + 1 / 252;
  const series = ((tail * inverseSquare - 1 / 120) * inverseSquare + 1 / 12) * inverseSquare;
  return Math.log(stepped) - 0.5 / stepped - series - steps;
}

export function logBeta(alpha: number, beta: number): number {
  return logGamma(alpha) + logGamma(beta) - logGamma(alpha + beta);
}

export function logChoose(total: number, chosen: number): number {
  return logGamma(total + 1) - logGamma(chosen + 1) - logGamma(total - chosen + 1);
}

/** Turns logarithms into weights that add up to 1, in place. @returns The logarithm of their mean before that. */
export function softmax(values: Float64Array | number[]): number {
  let [largest, total] = [-Infinity, 0];
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, values[at]);
  for (let at = 0; at < values.length; at++) total += values[at] = Math.exp(values[at] - largest);
  for (let at = 0; at < values.length; at++) values[at] /= total;
  return largest + Math.log(total / values.length);
}

/** The same, of a copy. */
export function normalize(logWeights: readonly number[]): { weights: number[]; logMean: number } {
  const weights = [...logWeights];
  return { weights, logMean: softmax(weights) };
}
