// What the host reads: sums over a block, a batch of kept draws, and the moments of a stretch of draws.

// As a `DrawBlock`'s bundle: the reals as [scalar][draw][chain], and then the categories, a byte each.
@group(0) @binding(6) var<storage, read_write> batch: array<atomic<u32>>;
// [origin, mean or squares][scalar][chain]
@group(0) @binding(7) var<storage, read_write> stretch: array<f32>;

// The sums are integers, so no cut into blocks changes them.
fn addRounded(first: u32, unit: u32, value: f32) {
  state[cell(first, unit)] += u32(round(value));
}

fn placeInBatch(scalar: u32) -> u32 {
  return cell(scalar * clock.draws, clock.draw);
}

fn recordCategory(scalar: u32, value: f32) {
  if clock.draw != NONE {
    let byte = placeInBatch(scalar);
    atomicOr(&batch[clock.reals * clock.draws * clock.width + byte / 4], u32(round(value)) << (8 * (byte % 4)));
  }
}

fn recordReal(scalar: u32, value: f32) {
  if clock.draw != NONE {
    atomicStore(&batch[placeInBatch(scalar)], bitcast<u32>(value));
  }
  if clock.drawInStretch != NONE {
    addToStretch(scalar, value);
  }
}

// Welford's update, of distances from the stretch's first draw. A mean of the values themselves
// would stop moving in float32 once a draw's share of it fell under its last bit.
fn addToStretch(scalar: u32, value: f32) {
  let origin = cell(0, scalar);
  let mean = cell(clock.reals, scalar);
  let squares = cell(2 * clock.reals, scalar);
  let isFirst = clock.drawInStretch == 0;
  if isFirst {
    stretch[origin] = value;
  }
  let distance = (value - stretch[origin]) - stretch[mean];
  let step = distance / f32(clock.drawInStretch + 1);
  stretch[mean] = select(stretch[mean] + step, 0, isFirst);
  stretch[squares] = select(stretch[squares] + f32(clock.drawInStretch) * step * distance, 0, isFirst);
}
