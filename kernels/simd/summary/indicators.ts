/**
 * Whether each draw is at or under a threshold, for the tail ESS (Vehtari et al. 2021, section 4.3).
 * As bits, the lagged products of 128 draws are one AND and one popcount.
 */
import { Autocovariance } from './autocovariance';
import { Chains } from './chains';
import { effectiveSize, Lagged } from './effective-size';
import { addressOf, LANES, sumIntegers, VECTOR } from './vectors';

/** Past this many lags, it is cheaper to write the indicators as floats and transform them. */
const COUNTED_LAGS = 1024;

export class Indicators implements Lagged {
  /** `[draw][chain]`, in rows of whole bytes, and then a vector of zeros. */
  private readonly bits: usize;
  private readonly rowSize: usize;
  /** For each draw, four partial sums over chains of its indicator times the chain's count. */
  private readonly weights: usize;
  /** The sum over chains, and over the draws before each one, of indicator times chain mean. */
  private readonly cumulative: StaticArray<f64>;
  /** Whether the chains now hold the indicators instead of their draws. */
  usesFloats: bool = false;

  /** @param fallback The autocovariance of `chains`. */
  constructor(
    private readonly chains: Chains,
    private readonly fallback: Autocovariance,
  ) {
    const rowSize = (chains.bundles + 1) / 2;
    this.rowSize = rowSize;
    this.bits = addressOf(new StaticArray<u8>(rowSize * chains.draws + <i32>VECTOR));
    this.weights = addressOf(new StaticArray<i32>(LANES * chains.draws));
    this.cumulative = new StaticArray<f64>(chains.draws + 1);
  }

  /** Of the indicator that a draw is at most `threshold`. Overwrites the chains' measures. */
  effectiveSize(threshold: f64): f64 {
    const chains = this.chains;
    const draws = chains.draws;
    this.usesFloats = false;
    memory.fill(this.bits, 0, this.rowSize * draws);
    memory.fill(this.weights, 0, VECTOR * draws);
    for (let bundle = 0; bundle < chains.bundles; bundle++) {
      this.markBundle(bundle, roundDown(threshold));
    }
    let total: f64 = 0;
    for (let draw = 0; draw < draws; draw++) {
      total += <f64>sumIntegers(v128.load(this.weights + <usize>draw * VECTOR));
      this.cumulative[draw + 1] = total / <f64>draws;
    }
    return effectiveSize(this.chains, this);
  }

  /** Σ (xₜ − m)(xₜ₊ₖ − m), multiplied out, so that only Σ xₜ xₜ₊ₖ needs a pass over the draws. */
  at(lag: i32): f64 {
    if (lag >= COUNTED_LAGS) {
      if (!this.usesFloats) this.writeFloats();
      return this.fallback.at(lag);
    }
    const draws = this.chains.draws;
    const cumulative = this.cumulative;
    const centring =
      cumulative[draws - lag] - cumulative[lag] + (cumulative[draws] * <f64>lag) / <f64>draws;
    return (<f64>this.countPairs(lag) - centring) / <f64>(this.chains.count * draws);
  }

  pairAt(lag: i32): f64 {
    return this.at(lag) + this.at(lag + 1);
  }

  private markBundle(bundle: i32, threshold: f32): void {
    const chains = this.chains;
    const start = chains.address(bundle, 0);
    const length = <usize>chains.draws * VECTOR;
    // No draw is at or under NaN, so padding lanes stay unmarked.
    const isChain = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(chains.count - bundle * LANES));
    const limits = v128.bitselect(f32x4.splat(threshold), f32x4.splat(NaN), isChain);

    const rowSize = this.rowSize;
    const shift = (bundle % 2) * LANES;
    let counts = i32x4.splat(0);
    let byte = this.bits + bundle / 2;
    for (let offset: usize = 0; offset < length; offset += VECTOR, byte += rowSize) {
      const marks = f32x4.le(v128.load(start + offset), limits);
      counts = i32x4.sub(counts, marks);
      store<u8>(byte, (<i32>load<u8>(byte)) | (i32x4.bitmask(marks) << shift));
    }

    const weights = this.weights;
    for (let offset: usize = 0; offset < length; offset += VECTOR) {
      const weight = v128.and(counts, f32x4.le(v128.load(start + offset), limits));
      v128.store(weights + offset, i32x4.add(v128.load(weights + offset), weight));
    }
    this.measure(bundle * LANES, i32x4.extract_lane(counts, 0));
    this.measure(bundle * LANES + 1, i32x4.extract_lane(counts, 1));
    this.measure(bundle * LANES + 2, i32x4.extract_lane(counts, 2));
    this.measure(bundle * LANES + 3, i32x4.extract_lane(counts, 3));
  }

  private measure(chain: i32, count: i32): void {
    const mean = <f64>count / <f64>this.chains.draws;
    this.chains.means[chain] = mean;
    this.chains.squares[chain] = <f64>count * (1 - mean);
  }

  private countPairs(lag: i32): i32 {
    const shift = this.rowSize * lag;
    const end = this.bits + this.rowSize * this.chains.draws - shift;
    let pairs: u64 = 0;
    for (let at = this.bits; at < end; at += VECTOR) {
      pairs +=
        popcnt(load<u64>(at) & load<u64>(at + shift)) +
        popcnt(load<u64>(at, 8) & load<u64>(at + shift, 8));
    }
    return <i32>pairs;
  }

  private writeFloats(): void {
    const chains = this.chains;
    for (let chain = 0; chain < chains.count; chain++) {
      for (let draw = 0; draw < chains.draws; draw++) {
        const byte = <i32>load<u8>(this.bits + this.rowSize * draw + chain / 8);
        store<f32>(chains.addressInChain(chain, draw), <f32>((byte >> (chain % 8)) & 1));
      }
    }
    this.fallback.reset();
    this.usesFloats = true;
  }
}

/** The largest float32 that is at most `value`. */
function roundDown(value: f64): f32 {
  const nearest = <f32>value;
  if (<f64>nearest <= value) return nearest;
  return reinterpret<f32>(reinterpret<i32>(nearest) + (value > 0 ? -1 : 1));
}
