// What every kernel of a program has. Each adds `run(task)`, and `INPUT_QUADS`.

struct Cohort {
  // The length of a row of `values`, and how much of it holds chains.
  width: u32,
  chains: u32,
  lanes: u32,
  sweep: u32,
  // This sweep's place in a batch of draws, and the batch's length.
  draw: u32,
  draws: u32,
}

@group(0) @binding(0) var<uniform> cohort: Cohort;
// [row][chain]
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
// Rows, lengths and constants. They are not in the source, so loops of one shape compile once.
@group(1) @binding(0) var<uniform> inputs: array<vec4u, INPUT_QUADS>;
// What is the same for all chains: the model's data, or a page of responses.
@group(1) @binding(1) var<storage, read> table: array<u32>;

var<private> chain: u32;

// A warp is some chains at one task, and its neighbours have the next tasks.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let thread = (group.y * groups.x + group.x) * WORKGROUP_SIZE + index;
  let warp = thread / cohort.lanes;
  chain = warp / input(TASKS) * cohort.lanes + thread % cohort.lanes;
  if chain < cohort.chains {
    run(warp % input(TASKS));
  }
}

fn input(index: u32) -> u32 {
  return inputs[index / 4][index % 4];
}

fn loadWord(row: u32) -> u32 {
  return values[row * cohort.width + chain];
}

fn storeWord(row: u32, word: u32) {
  values[row * cohort.width + chain] = word;
}

fn load(row: u32) -> f32 {
  return bitcast<f32>(loadWord(row));
}

fn store(row: u32, value: f32) {
  storeWord(row, bitcast<u32>(value));
}

// Four draws, strictly between 0 and 1 and symmetric about ½.
fn drawUniforms(keyRow: u32, unit: u32, quad: u32) -> vec4f {
  let key = vec4u(loadWord(keyRow), loadWord(keyRow + 1), loadWord(keyRow + 2), loadWord(keyRow + 3));
  let words = threefry(key, vec4u(cohort.sweep, input(STEP), unit, quad));
  return (vec4f(words >> vec4u(9)) + 0.5) * 0x1p-23f;
}
