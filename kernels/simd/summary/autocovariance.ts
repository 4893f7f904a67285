/** Within-chain autocovariances, computed only as far as they are asked for. */
import { Chains } from './chains';
import { Lagged } from './effective-size';
import { Spectrum } from './spectrum';
import { addressOf, highPair, joinPairs, lowPair, VECTOR } from './vectors';

/** Lags to a pass over the draws. Each has its own register. */
const BATCH = 4;

/** Float32 sums move to float64 after this many terms, which keeps their error near 1e-8. */
const RUN: usize = 64;

/** A Fourier transform costs about as much as this many lags, and gives them all. */
const DIRECT_LAGS = 96;

export class Autocovariance implements Lagged {
  /** Deviations from each chain's mean, with `BATCH` zero vectors after each bundle. */
  private readonly centred: usize;
  private readonly stride: usize;
  /** Sums of lagged products of `centred`, of which the first `known` are up to date. */
  private readonly sums: StaticArray<f64>;
  private known: i32 = 0;
  private variance: f64 = 0;
  private readonly spectrum: Spectrum;

  constructor(private readonly chains: Chains) {
    const stride = <usize>(chains.draws + BATCH) * VECTOR;
    this.stride = stride;
    this.centred = addressOf(new StaticArray<u8>(chains.bundles * <i32>stride));
    this.sums = new StaticArray<f64>(chains.draws + BATCH);
    this.spectrum = new Spectrum(chains.draws);
  }

  /** Starts again from what the chains hold now. They must have been measured. */
  reset(): void {
    const chains = this.chains;
    this.known = 0;
    this.variance = (chains.withinVariance() * <f64>(chains.draws - 1)) / <f64>chains.draws;
    // Standardised, so that products neither overflow nor underflow.
    const scale = f32x4.splat(<f32>min(1 / sqrt(this.variance), 1e30));
    for (let bundle = 0; bundle < chains.bundles; bundle++) {
      const means = addressOf(chains.means) + <usize>bundle * 2 * VECTOR;
      const low = v128.load(means);
      const high = v128.load(means, VECTOR);
      // The mean in two float32 parts: one is too coarse for draws far from zero.
      const coarse = joinPairs(low, high);
      const fine = joinPairs(f64x2.sub(low, lowPair(coarse)), f64x2.sub(high, highPair(coarse)));
      const end = chains.address(bundle + 1, 0);
      let target = this.centred + <usize>bundle * this.stride;
      let at = chains.address(bundle, 0);
      // In a `for` loop, V8 would work out `coarse`, `fine` and `scale` again for every draw.
      do {
        v128.store(target, f32x4.mul(f32x4.sub(f32x4.sub(v128.load(at), coarse), fine), scale));
        at += VECTOR;
        target += VECTOR;
      } while (at < end);
    }
  }

  at(lag: i32): f64 {
    if (this.variance == 0) return 0;
    while (lag >= this.known) {
      if (lag >= DIRECT_LAGS && this.chains.draws > 3 * DIRECT_LAGS) this.findAllLags();
      else this.findNextLags();
    }
    return (this.variance * this.sums[lag]) / this.sums[0];
  }

  /** The first lag at which the autocorrelation is under `level`, or NaN. */
  firstLagUnder(level: f64): f64 {
    for (let lag = 1; lag < this.chains.draws; lag++) {
      if (this.at(lag) < level * this.variance) return lag;
    }
    return NaN;
  }

  private findAllLags(): void {
    this.spectrum.laggedSums(this.centred, this.stride, this.chains.bundles, this.sums);
    this.known = this.chains.draws;
  }

  private findNextLags(): void {
    const sums = addressOf(this.sums) + <usize>this.known * sizeof<f64>();
    const lag = <usize>this.known * VECTOR;
    const length = <usize>this.chains.draws * VECTOR - lag;
    memory.fill(sums, 0, BATCH * sizeof<f64>());
    for (let bundle = 0; bundle < this.chains.bundles; bundle++) {
      const start = this.centred + <usize>bundle * this.stride;
      for (let offset: usize = 0; offset < length; offset += RUN * VECTOR) {
        addLaggedProducts(start + offset, start + min(offset + RUN * VECTOR, length), lag, sums);
      }
    }
    this.known += BATCH;
  }
}

/** Adds to each of `BATCH` sums the products of a run of vectors with those `lag` bytes on, and more. */
function addLaggedProducts(start: usize, end: usize, lag: usize, sums: usize): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let at = start;
  do {
    const draw0 = v128.load(at);
    const draw1 = v128.load(at, VECTOR);
    const later0 = v128.load(at + lag);
    const later1 = v128.load(at + lag, VECTOR);
    const later2 = v128.load(at + lag, 2 * VECTOR);
    const later3 = v128.load(at + lag, 3 * VECTOR);
    const later4 = v128.load(at + lag, 4 * VECTOR);
    sum0 = f32x4.add(sum0, f32x4.add(f32x4.mul(draw0, later0), f32x4.mul(draw1, later1)));
    sum1 = f32x4.add(sum1, f32x4.add(f32x4.mul(draw0, later1), f32x4.mul(draw1, later2)));
    sum2 = f32x4.add(sum2, f32x4.add(f32x4.mul(draw0, later2), f32x4.mul(draw1, later3)));
    sum3 = f32x4.add(sum3, f32x4.add(f32x4.mul(draw0, later3), f32x4.mul(draw1, later4)));
    at += 2 * VECTOR;
  } while (at < end);
  addFourTotals(sums, sum0, sum1, sum2, sum3);
}

/** Adds the sum of each vector's lanes to its own float64. */
function addFourTotals(sums: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  const totals = addNeighbours(addNeighbours(first, second), addNeighbours(third, fourth));
  v128.store(sums, f64x2.add(v128.load(sums), lowPair(totals)));
  v128.store(sums, f64x2.add(v128.load(sums, VECTOR), highPair(totals)), VECTOR);
}

function addNeighbours(first: v128, second: v128): v128 {
  return f32x4.add(
    v128.shuffle<f32>(first, second, 0, 2, 4, 6),
    v128.shuffle<f32>(first, second, 1, 3, 5, 7),
  );
}
