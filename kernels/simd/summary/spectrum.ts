/**
 * Every lag at once, through the power spectrum (Wiener–Khinchin). Chains in different modes never
 * end Geyer's sequence, and lag by lag their cost would grow with the square of their length.
 */
import { Series } from './series';
import { addressOf, highPair, lowPair, sumPair, VECTOR } from './vectors';

/** Two complex numbers in float64: both real parts, then both imaginary parts. */
const POINT: usize = 2 * VECTOR;

export class Spectrum {
  /** A power of two, long enough that no lag wraps round. */
  private readonly size: i32;
  // Made on first use, since most runs never need them.
  private points: usize = 0;
  private power: usize = 0;
  /** The cosine and sine of −2πk/size. */
  private roots: usize = 0;

  constructor(private readonly series: Series) {
    this.size = 1 << (32 - clz(2 * series.draws - 1));
  }

  /** Call this when the series have changed. */
  update(): void {
    if (this.points == 0) this.allocate();
    memory.fill(this.power, 0, this.size * sizeof<f64>());
    for (let bundle = 0; bundle < this.series.bundles; bundle++) this.addPower(bundle);

    // The power is real, so the forward transform has the real part of the inverse.
    memory.fill(this.points, 0, <usize>this.size * POINT);
    for (let index = 0; index < this.size; index++) {
      const power = load<f64>(this.power + this.reversed(index) * sizeof<f64>());
      store<f64>(this.points + <usize>index * POINT, power);
    }
    this.transform();
  }

  /** Σ xₜ xₜ₊ₖ at lag k, over all chains. */
  at(lag: i32): f64 {
    return load<f64>(this.points + <usize>this.reversed(lag) * POINT) / <f64>this.size;
  }

  /**
   * Four chains go in as two complex series: the real part of the autocovariance of `x + iy` is
   * that of `x` plus that of `y`.
   */
  private addPower(bundle: i32): void {
    const points = this.points;
    const draws = this.series.draws;
    const size = this.size;
    const power = this.power;
    for (let draw = 0; draw < draws; draw++) {
      const values = v128.load(this.series.addressOfDraw(bundle, draw));
      v128.store(points + <usize>draw * POINT, lowPair(values));
      v128.store(points + <usize>draw * POINT, highPair(values), VECTOR);
    }
    memory.fill(points + <usize>draws * POINT, 0, <usize>(size - draws) * POINT);
    this.transform();
    for (let index = 0; index < size; index++) {
      const real = v128.load(points + <usize>index * POINT);
      const imaginary = v128.load(points + <usize>index * POINT, VECTOR);
      const squares = f64x2.add(f64x2.mul(real, real), f64x2.mul(imaginary, imaginary));
      const total = power + index * sizeof<f64>();
      store<f64>(total, load<f64>(total) + sumPair(squares));
    }
  }

  /** A radix-2 transform by decimation in frequency. It leaves the points in bit-reversed order. */
  private transform(): void {
    const points = this.points;
    const roots = this.roots;
    const end = points + <usize>this.size * POINT;
    for (let span = (end - points) / 2, step = VECTOR; span >= POINT; span /= 2, step *= 2) {
      for (let group = points; group < end; group += 2 * span) {
        for (let at = group, root = roots; at < group + span; at += POINT, root += step) {
          const partner = at + span;
          const cosine = v128.load64_splat(root);
          const sine = v128.load64_splat(root, sizeof<f64>());
          const firstReal = v128.load(at);
          const firstImaginary = v128.load(at, VECTOR);
          const secondReal = v128.load(partner);
          const secondImaginary = v128.load(partner, VECTOR);
          const real = f64x2.sub(firstReal, secondReal);
          const imaginary = f64x2.sub(firstImaginary, secondImaginary);
          v128.store(at, f64x2.add(firstReal, secondReal));
          v128.store(at, f64x2.add(firstImaginary, secondImaginary), VECTOR);
          v128.store(partner, f64x2.sub(f64x2.mul(real, cosine), f64x2.mul(imaginary, sine)));
          v128.store(
            partner,
            f64x2.add(f64x2.mul(real, sine), f64x2.mul(imaginary, cosine)),
            VECTOR,
          );
        }
      }
    }
  }

  private reversed(index: i32): i32 {
    let bits = bswap<u32>(index);
    bits = ((bits >> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
    bits = ((bits >> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
    bits = ((bits >> 1) & 0x55555555) | ((bits & 0x55555555) << 1);
    return bits >> (clz(this.size) + 1);
  }

  private allocate(): void {
    this.points = addressOf(new StaticArray<f64>(4 * this.size));
    this.power = addressOf(new StaticArray<f64>(this.size));
    const roots = new StaticArray<f64>(this.size);
    for (let index = 0; index < this.size; index += 2) {
      const angle = (-Math.PI * <f64>index) / <f64>this.size;
      roots[index] = Math.cos(angle);
      roots[index + 1] = Math.sin(angle);
    }
    this.roots = addressOf(roots);
  }
}
