// A cohort's buffers, and which chain and task a thread has. The structs and constants that no
// .wgsl file declares come from src/engines/webgpu/layout.ts.

override FREE_BIAS: bool;
override FREE_DIFFICULTY: bool;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<uniform> rows: Rows;
@group(0) @binding(2) var<uniform> respondents: Side;
@group(0) @binding(3) var<uniform> items: Side;
@group(0) @binding(4) var<uniform> block: Block;

// Tables of [row][chain], so that neighbouring threads touch neighbouring words.
@group(0) @binding(5) var<storage, read_write> state: array<u32>;
@group(0) @binding(6) var<storage, read_write> moments: array<f32>;
// Row `label * respondents + respondent` holds a and a / G(label): all that a column needs.
@group(0) @binding(7) var<storage, read_write> odds: array<vec2f>;

@group(0) @binding(8) var<storage, read> proposals: array<f32>;

const NO = 0u;
const YES = 1u;

// This thread's chain, counted within the cohort.
var<private> chain: u32;

struct Thread {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) index: u32,
}

// Sets `chain`, and gives the thread's task. A workgroup is a few neighbouring tasks for
// 2^laneBits chains, so that its tasks find each other's loads in the cache.
fn takeTask(thread: Thread) -> u32 {
  chain = (thread.group.y << job.laneBits) + (thread.index & ((1u << job.laneBits) - 1u));
  return (thread.group.x * WORKGROUP_SIZE + thread.index) >> job.laneBits;
}

// How many tasks the whole dispatch takes at once.
fn tasksAtOnce(thread: Thread) -> u32 {
  return (thread.groups.x * WORKGROUP_SIZE) >> job.laneBits;
}

fn cell(row: u32) -> u32 {
  return row * job.width + chain;
}

fn loadWord(row: u32) -> u32 {
  return state[cell(row)];
}

fn storeWord(row: u32, value: u32) {
  state[cell(row)] = value;
}

fn addToWord(row: u32, value: u32) {
  state[cell(row)] += value;
}

fn load(row: u32) -> f32 {
  return bitcast<f32>(loadWord(row));
}

fn store(row: u32, value: f32) {
  storeWord(row, bitcast<u32>(value));
}

fn loadWords(each: vec4u) -> vec4u {
  return vec4u(loadWord(each.x), loadWord(each.y), loadWord(each.z), loadWord(each.w));
}

fn storeWords(each: vec4u, values: vec4u) {
  storeWord(each.x, values.x);
  storeWord(each.y, values.y);
  storeWord(each.z, values.z);
  storeWord(each.w, values.w);
}

fn fourFrom(row: u32) -> vec4u {
  return row + vec4u(0, 1, 2, 3);
}
