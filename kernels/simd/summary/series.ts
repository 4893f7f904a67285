/** Bundles of chains, with each bundle's even draws and odd draws as two separate series. */
import { addressOf, LANES, VECTOR } from './vectors';

/** Zero vectors after each series, for a batch of lags to run into. */
const PADDING = 4;

export class Series {
  readonly count: i32;
  readonly length: i32;
  private readonly start: usize;

  constructor(
    readonly bundles: i32,
    readonly draws: i32,
  ) {
    const length = (draws + 1) / 2;
    this.count = 2 * bundles;
    this.length = length;
    this.start = addressOf(new StaticArray<f32>(2 * bundles * (length + PADDING) * LANES));
  }

  address(series: i32): usize {
    return this.start + <usize>(series * (this.length + PADDING)) * VECTOR;
  }

  addressOfDraw(bundle: i32, draw: i32): usize {
    return this.address(2 * bundle + (draw & 1)) + <usize>(draw >> 1) * VECTOR;
  }
}
