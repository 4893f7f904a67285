/** The generalised Pareto distribution, with its location at 0. */

export interface Pareto {
  /** k: moments of order 1/k and above are infinite. */
  readonly shape: number;
  readonly scale: number;
}

/** The shape is drawn toward ½ as if by ten more observations, which steadies a short tail. */
const SHAPE_PRIOR = { mean: 0.5, weight: 10 };

const FEWEST_GRID_POINTS = 30;

/** Within this and its reciprocal, a product has room for two more factors. */
const LARGEST_PRODUCT = 1e150;

/**
 * Zhang and Stephens' estimate: the posterior mean of k / scale, over a grid of its prior's
 * quantiles. The shape is NaN if a quarter of the values are 0.
 *
 * @param values In ascending order.
 */
export function fitPareto(values: Float64Array): Pareto {
  const count = values.length;
  const points = FEWEST_GRID_POINTS + Math.floor(Math.sqrt(count));
  const quartile = values[Math.floor(count / 4 + 0.5) - 1];

  // Weights are relative to the largest likelihood so far.
  let largest = -Infinity;
  let weights = 0;
  let weightedRates = 0;
  for (let point = 0.5; point < points; point++) {
    const rate = (Math.sqrt(points / point) - 1) / (3 * quartile) - 1 / values[count - 1];
    const shape = likeliestShape(values, rate);
    const logLikelihood = count * (Math.log(rate / shape) - shape - 1);
    if (logLikelihood > largest) {
      const shrinkage = Math.exp(largest - logLikelihood);
      weights *= shrinkage;
      weightedRates *= shrinkage;
      largest = logLikelihood;
    }
    const weight = Math.exp(logLikelihood - largest);
    weights += weight;
    weightedRates += weight * rate;
  }

  const rate = weightedRates / weights;
  const shape = likeliestShape(values, rate);
  return {
    shape: (count * shape + SHAPE_PRIOR.weight * SHAPE_PRIOR.mean) / (count + SHAPE_PRIOR.weight),
    scale: shape / rate,
  };
}

/** The value that is exceeded with the probability whose logarithm is given. */
export function paretoQuantile({ shape, scale }: Pareto, logSurvival: number): number {
  return (scale * Math.expm1(-shape * logSurvival)) / shape;
}

/** The mean of log(1 + rate × value), by way of a product: a logarithm each would be most of PSIS. */
function likeliestShape(values: Float64Array, rate: number): number {
  const odd = values.length % 2;
  let product = odd ? 1 + rate * values[0] : 1;
  let logarithm = 0;
  for (let index = odd; index < values.length; index += 2) {
    product *= (1 + rate * values[index]) * (1 + rate * values[index + 1]);
    if (product > LARGEST_PRODUCT || product < 1 / LARGEST_PRODUCT) {
      logarithm += Math.log(product);
      product = 1;
    }
  }
  return (logarithm + Math.log(product)) / values.length;
}
