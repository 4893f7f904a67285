/**
 * Within-chain autocovariances, computed only as far as they are asked for.
 *
 * Geyer's sequence wants lags 2k and 2k + 1 only as a sum, and that is Σ xₜ yₜ₊₂ₖ with
 * yₜ = xₜ + xₜ₊₁: half the products. Even and odd draws are kept as separate series, in which a
 * lag of 2k becomes one of k.
 */
import { Chains } from './chains';
import { Lagged } from './effective-size';
import { LaggedProducts } from './lagged-products';
import { Series } from './series';
import { Spectrum } from './spectrum';
import { addressOf, highPair, joinPairs, lowPair, VECTOR } from './vectors';

/** A Fourier transform costs about as much as this many lags, and gives them all. */
const DIRECT_LAGS = 160;

export class Autocovariance implements Lagged {
  /** x: standardised deviations from each chain's mean. */
  private readonly centred: Series;
  /** y: sums of neighbours. */
  private readonly paired: Series;
  private readonly evenLags: LaggedProducts;
  private readonly lagPairs: LaggedProducts;
  private readonly spectrum: Spectrum;
  private hasSpectrum: bool = false;
  /** Turns a sum of products into an autocovariance. */
  private unit: f64 = 0;

  constructor(private readonly chains: Chains) {
    const centred = new Series(chains.bundles, chains.draws);
    const paired = new Series(chains.bundles, chains.draws);
    this.centred = centred;
    this.paired = paired;
    this.evenLags = new LaggedProducts(centred, centred);
    this.lagPairs = new LaggedProducts(centred, paired);
    this.spectrum = new Spectrum(centred);
  }

  /** Starts again from what the chains hold now. They must have been measured. */
  reset(): void {
    const chains = this.chains;
    // Standardised, so that products neither overflow nor underflow.
    const scale = <f32>min(1 / sqrt(chains.withinVariance()), 1e30);
    this.unit = 1 / (<f64>scale * <f64>scale * <f64>(chains.count * chains.draws));
    for (let bundle = 0; bundle < chains.bundles; bundle++) this.centre(bundle, f32x4.splat(scale));
    this.evenLags.forget();
    this.lagPairs.forget();
    this.hasSpectrum = false;
  }

  at(lag: i32): f64 {
    if (this.usesSpectrum(lag)) return this.unit * this.spectrum.at(lag);
    const even = this.evenLags.at(lag / 2);
    return this.unit * (lag % 2 == 0 ? even : this.lagPairs.at(lag / 2) - even);
  }

  pairAt(lag: i32): f64 {
    if (this.usesSpectrum(lag)) return this.at(lag) + this.at(lag + 1);
    return this.unit * this.lagPairs.at(lag / 2);
  }

  /** The first lag at which the autocorrelation is under `level`, or NaN. */
  firstLagUnder(level: f64): f64 {
    const limit = level * this.at(0);
    for (let lag = 1; lag < this.chains.draws; lag++) if (this.at(lag) < limit) return lag;
    return NaN;
  }

  private usesSpectrum(lag: i32): bool {
    if (!this.hasSpectrum && lag >= DIRECT_LAGS && this.chains.draws > 3 * DIRECT_LAGS) {
      this.spectrum.update();
      this.hasSpectrum = true;
    }
    return this.hasSpectrum;
  }

  private centre(bundle: i32, scale: v128): void {
    const means = addressOf(this.chains.means) + <usize>bundle * 2 * VECTOR;
    const low = v128.load(means);
    const high = v128.load(means, VECTOR);
    // The mean in two float32 parts: one is too coarse for draws far from zero.
    const coarse = joinPairs(low, high);
    const fine = joinPairs(f64x2.sub(low, lowPair(coarse)), f64x2.sub(high, highPair(coarse)));

    const start = this.chains.address(bundle, 0);
    const toPaired = this.paired.address(0) - this.centred.address(0);
    const draws = this.chains.draws;
    // Backwards, since y needs the next draw; the two targets take turns.
    let at = start + <usize>draws * VECTOR;
    let target = this.centred.addressOfDraw(bundle, draws - 1);
    let other = this.centred.addressOfDraw(bundle, draws - 2);
    let following = f32x4.splat(0);
    // In a `for` loop, V8 would work out `coarse` and `fine` again for every draw.
    do {
      at -= VECTOR;
      const value = f32x4.mul(f32x4.sub(f32x4.sub(v128.load(at), coarse), fine), scale);
      v128.store(target, value);
      v128.store(target + toPaired, f32x4.add(value, following));
      following = value;
      const next = other;
      other = target - VECTOR;
      target = next;
    } while (at > start);
  }
}
