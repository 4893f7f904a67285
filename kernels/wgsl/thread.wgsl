// A cohort's buffers, and which chain and task a thread has. A printed kernel adds `run(place)`.
// `Clock` and the constants that no file here declares come from src/engines/webgpu/pipelines.ts.

@group(0) @binding(0) var<uniform> clock: Clock;
// [row][chain], so that neighbouring threads touch neighbouring words.
@group(0) @binding(1) var<storage, read_write> state: array<u32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<f32>;
@group(0) @binding(3) var<storage, read_write> pairs: array<vec2f>;
// [superchain][row]
@group(0) @binding(4) var<storage, read> proposals: array<f32>;
// The model's known values.
@group(0) @binding(5) var<storage, read> data: array<f32>;

// Rows, lengths and constants. They are not in the source, so kernels of one shape compile once.
@group(1) @binding(0) var<uniform> inputs: array<vec4u, INPUT_QUADS>;
// Responses, as src/engines/webgpu/segments.ts packs them.
@group(1) @binding(1) var<storage, read> page: array<vec4u>;

// Counted within the cohort.
var<private> chain: u32;

// A warp is some chains at one task. Its neighbours have the next tasks, and find its loads in the cache.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  chain = (group.z << clock.laneBits) + (index & ((1u << clock.laneBits) - 1));
  var place = group.y * groups.x + group.x;
  if !IS_ONE_TASK_ABREAST {
    place = (place * WORKGROUP_SIZE + index) >> clock.laneBits;
  }
  if chain < clock.chains && place < input(0) {
    run(place);
  }
}

fn input(index: u32) -> u32 {
  return inputs[index / 4][index % 4];
}

fn pageWord(index: u32) -> u32 {
  return page[index / 4][index % 4];
}

fn numbersAt(quad: u32) -> vec4f {
  return bitcast<vec4f>(page[arrayLength(&page) / 2 + quad]);
}

fn holds(conditions: u32) -> bool {
  return (clock.conditions & conditions) == conditions;
}

// A table's rows begin at `first`. Inside a loop, only the last multiplication and addition are left.
fn cell(first: u32, unit: u32) -> u32 {
  return (first * clock.width + chain) + unit * clock.width;
}

fn proposal(first: u32, unit: u32) -> f32 {
  let superchain = (clock.placeInSuperchain + chain) / clock.superchainSize;
  return proposals[superchain * clock.proposalRows + first + unit];
}

fn keyAt(row: u32) -> vec4u {
  return vec4u(state[cell(row, 0)], state[cell(row, 1)], state[cell(row, 2)], state[cell(row, 3)]);
}

// Four draws, strictly between 0 and 1 and symmetric about ½.
fn drawUniforms(key: vec4u, part: u32, unit: u32, quad: u32) -> vec4f {
  let words = threefry(key, vec4u(clock.sweep, part, unit, quad));
  return (vec4f(words >> vec4u(9)) + 0.5) * 0x1p-23f;
}
