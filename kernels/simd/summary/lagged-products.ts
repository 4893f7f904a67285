/** Sums of products of two sets of series, a few consecutive lags at a time. */
import { Series } from './series';
import { addressOf, highPair, lowPair, VECTOR } from './vectors';

/** Lags to a pass over the series. Each has its own register, and `Series` pads for them. */
const BATCH = 4;

/** Float32 sums move to float64 after this many bytes of draws, so that rounding cannot build up. */
const RUN: usize = 32 * VECTOR;

export class LaggedProducts {
  /** For the batch of lags from `firstLag` on. */
  private readonly sums: StaticArray<f64> = new StaticArray<f64>(BATCH);
  private firstLag: i32 = -BATCH;

  constructor(
    private readonly earlier: Series,
    private readonly later: Series,
  ) {}

  /** Call this when the series have changed. */
  forget(): void {
    this.firstLag = -BATCH;
  }

  /** Σ earlier[t] · later[t + lag], over all series and lanes. */
  at(lag: i32): f64 {
    if (lag < this.firstLag || lag >= this.firstLag + BATCH) this.sumBatch(lag);
    return this.sums[lag - this.firstLag];
  }

  private sumBatch(firstLag: i32): void {
    this.firstLag = firstLag;
    const shift = this.later.address(0) - this.earlier.address(0) + <usize>firstLag * VECTOR;
    const size = <usize>(this.earlier.length - firstLag) * VECTOR;
    let low = f64x2.splat(0);
    let high = low;
    for (let series = 0; series < this.earlier.count; series++) {
      const start = this.earlier.address(series);
      for (let offset: usize = 0; offset < size; offset += RUN) {
        const sums = sumRun(start + offset, start + min(offset + RUN, size), shift);
        low = f64x2.add(low, lowPair(sums));
        high = f64x2.add(high, highPair(sums));
      }
    }
    v128.store(addressOf(this.sums), low);
    v128.store(addressOf(this.sums), high, VECTOR);
  }
}

/** Lane `k` of the result sums the products of the run's vectors with those `shift` bytes and `k` vectors on. */
function sumRun(at: usize, end: usize, shift: usize): v128 {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  do {
    // Two draws at a time share their loads.
    const draw0 = v128.load(at);
    const draw1 = v128.load(at, VECTOR);
    const later0 = v128.load(at + shift);
    const later1 = v128.load(at + shift, VECTOR);
    const later2 = v128.load(at + shift, 2 * VECTOR);
    const later3 = v128.load(at + shift, 3 * VECTOR);
    const later4 = v128.load(at + shift, 4 * VECTOR);
    sum0 = f32x4.add(sum0, f32x4.add(f32x4.mul(draw0, later0), f32x4.mul(draw1, later1)));
    sum1 = f32x4.add(sum1, f32x4.add(f32x4.mul(draw0, later1), f32x4.mul(draw1, later2)));
    sum2 = f32x4.add(sum2, f32x4.add(f32x4.mul(draw0, later2), f32x4.mul(draw1, later3)));
    sum3 = f32x4.add(sum3, f32x4.add(f32x4.mul(draw0, later3), f32x4.mul(draw1, later4)));
    at += 2 * VECTOR;
  } while (at < end);
  return addNeighbours(addNeighbours(sum0, sum1), addNeighbours(sum2, sum3));
}

function addNeighbours(first: v128, second: v128): v128 {
  return f32x4.add(
    v128.shuffle<f32>(first, second, 0, 2, 4, 6),
    v128.shuffle<f32>(first, second, 1, 3, 5, 7),
  );
}
