// Keeps the state as a draw, in the layout of a DrawBlock's bundle: the reals as
// [scalar][draw][chain], then the keys in the same way, a byte each.

@group(1) @binding(0) var<storage, read_write> draws: array<u32>;

const BYTE_PLACES = vec4u(1, 1 << 8, 1 << 16, 1 << 24);

// Which of the sweeps `first`, `first + every` and so on has just ended.
fn drawNumber(first: u32, every: u32) -> u32 {
  // The count of sweeps has already moved on.
  return (loadWord(rows.sweep) - 1 - first) / every;
}

// The state begins with the logits, in the order of a draw's reals. The deviance comes next.
fn drawnReal(scalar: u32) -> f32 {
  if scalar == job.devianceScalar {
    return load(rows.deviance);
  }
  return min(sigmoid(load(scalar)), LARGEST_PROBABILITY);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn record(thread: Thread) {
  let first = takeTask(thread);
  if chain >= job.chains {
    return;
  }
  let draw = drawNumber(block.firstKept, block.keepEvery);
  for (var scalar = first; scalar <= job.devianceScalar; scalar += tasksAtOnce(thread)) {
    draws[cell(scalar * block.draws + draw)] = bitcast<u32>(drawnReal(scalar));
  }

  // One thread in four writes a word of four chains' keys.
  if chain % 4 == 0 {
    let keys = job.reals * block.draws * job.width;
    for (var item = first; item < items.units; item += tasksAtOnce(thread)) {
      let at = fourFrom(cell(rows.signedEase + item));
      let signedEase = vec4u(state[at.x], state[at.y], state[at.z], state[at.w]);
      let isYes = bitcast<vec4f>(signedEase) > vec4f(0);
      draws[keys + cell(item * block.draws + draw) / 4] = dot(vec4u(isYes), BYTE_PLACES);
    }
  }
}
