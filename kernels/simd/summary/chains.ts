/** The draws of one scalar, and their means and variances. */
import { addressOf, highPair, LANES, lowPair, VECTOR } from './vectors';

/** Float32 values as `[bundle][draw][lane]`. Lanes past the last chain hold zero. */
export class Chains {
  readonly bundles: i32;
  readonly values: usize;
  readonly means: StaticArray<f64>;
  /** Each chain's sum of squared deviations from its mean. */
  readonly squares: StaticArray<f64>;

  constructor(
    readonly count: i32,
    readonly draws: i32,
  ) {
    const bundles = (count + LANES - 1) / LANES;
    this.bundles = bundles;
    this.values = addressOf(new StaticArray<f32>(bundles * draws * LANES));
    this.means = new StaticArray<f64>(bundles * LANES);
    this.squares = new StaticArray<f64>(bundles * LANES);
  }

  address(bundle: i32, draw: i32): usize {
    return this.values + <usize>(bundle * this.draws + draw) * VECTOR;
  }

  addressInChain(chain: i32, draw: i32): usize {
    return this.address(chain / LANES, draw) + <usize>(chain % LANES) * sizeof<f32>();
  }

  /**
   * Fills `means` and `squares`, in float64. Sums are taken about the chain's first draw: one pass
   * is then accurate, and a chain that never moves has a variance of exactly zero.
   */
  measure(): void {
    const draws = f64x2.splat(<f64>this.draws);
    for (let bundle = 0; bundle < this.bundles; bundle++) {
      const start = this.address(bundle, 0);
      const end = this.address(bundle + 1, 0);
      const firstLow = lowPair(v128.load(start));
      const firstHigh = highPair(v128.load(start));
      let sumLow = f64x2.splat(0);
      let sumHigh = sumLow;
      let squaresLow = sumLow;
      let squaresHigh = sumLow;
      for (let at = start; at < end; at += VECTOR) {
        const low = f64x2.sub(lowPair(v128.load64_zero(at)), firstLow);
        const high = f64x2.sub(lowPair(v128.load64_zero(at, 8)), firstHigh);
        sumLow = f64x2.add(sumLow, low);
        sumHigh = f64x2.add(sumHigh, high);
        squaresLow = f64x2.add(squaresLow, f64x2.mul(low, low));
        squaresHigh = f64x2.add(squaresHigh, f64x2.mul(high, high));
      }
      const shiftLow = f64x2.div(sumLow, draws);
      const shiftHigh = f64x2.div(sumHigh, draws);
      const means = addressOf(this.means) + <usize>bundle * 2 * VECTOR;
      v128.store(means, f64x2.add(firstLow, shiftLow));
      v128.store(means, f64x2.add(firstHigh, shiftHigh), VECTOR);
      const squares = addressOf(this.squares) + <usize>bundle * 2 * VECTOR;
      v128.store(squares, f64x2.sub(squaresLow, f64x2.mul(sumLow, shiftLow)));
      v128.store(squares, f64x2.sub(squaresHigh, f64x2.mul(sumHigh, shiftHigh)), VECTOR);
    }
  }

  mean(): f64 {
    return average(this.means, 0, this.count);
  }

  /** The sample variance of the chains' means. */
  betweenVariance(): f64 {
    return sumOfSquares(this.means, 0, this.count) / <f64>(this.count - 1);
  }

  /** The mean of the chains' sample variances. */
  withinVariance(): f64 {
    return average(this.squares, 0, this.count) / <f64>(this.draws - 1);
  }

  /** The sample standard deviation of all the draws. */
  standardDeviation(): f64 {
    const within = average(this.squares, 0, this.count) * <f64>this.count;
    const between = sumOfSquares(this.means, 0, this.count) * <f64>this.draws;
    return sqrt((within + between) / <f64>(this.count * this.draws - 1));
  }
}

export function average(values: StaticArray<f64>, first: i32, count: i32): f64 {
  const origin = values[first];
  let sum: f64 = 0;
  for (let index = first; index < first + count; index++) sum += unchecked(values[index]) - origin;
  return origin + sum / <f64>count;
}

/** Of the deviations from the average. */
export function sumOfSquares(values: StaticArray<f64>, first: i32, count: i32): f64 {
  const centre = average(values, first, count);
  let sum: f64 = 0;
  for (let index = first; index < first + count; index++) {
    const deviation = unchecked(values[index]) - centre;
    sum += deviation * deviation;
  }
  return sum;
}
