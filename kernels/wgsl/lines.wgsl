// Reads a page of tasks, as src/engines/webgpu/pages.ts writes it. Its first entry holds the number
// of tasks; the tasks follow, and then their responses, as quads of indices on the other side.

@group(1) @binding(0) var<storage, read> page: array<vec4u>;

struct Task {
  kind: u32,
  line: u32,
  // Where the quads of No responses begin. Those of Yes responses follow.
  firstQuad: u32,
  // Responses by label. To combine segments, `counts.x` is how many there are.
  counts: vec2u,
  // Where a segment's sums are kept; to combine segments, the first one's.
  slot: u32,
}

fn hasTask(index: u32) -> bool {
  return chain < job.chains && index < page[0].x;
}

fn readTask(index: u32) -> Task {
  let words = page[1 + index];
  let counts = vec2u(words.z & 0xffff, words.z >> 16);
  return Task(words.w & 3, words.x, words.y, counts, words.w >> 2);
}

// A task's responses with one label: full quads from `first` up to `end`, and `rest` more at `end`.
struct Quads {
  first: u32,
  end: u32,
  rest: u32,
}

fn quadsOf(task: Task, label: u32) -> Quads {
  let first = task.firstQuad + label * ((task.counts.x + 3) / 4);
  let count = select(task.counts.x, task.counts.y, label == YES);
  return Quads(first, first + count / 4, count % 4);
}

const FULL_QUAD = vec4(true);

// Which places of the last quad hold a response. The others hold index 0, which is safe to load.
fn lastQuad(quads: Quads) -> vec4<bool> {
  return vec4u(0, 1, 2, 3) < vec4u(quads.rest);
}

// The two sides of a likelihood.
struct Quotient {
  over: Products,
  under: Products,
}

// Takes in four responses' factors for the current state and four for the proposed. Those over the
// line lie within about e^±40 and those under it within e^±20, so two and four fit in a float32.
fn takeFactors(quotient: Quotient, over: mat2x4f, under: mat2x4f, used: vec4<bool>) -> Quotient {
  let top = factorsByResponse(over, used);
  let bottom = factorsByResponse(under, used);
  return Quotient(
    multiply(multiply(quotient.over, top[0] * top[1]), top[2] * top[3]),
    multiply(quotient.under, (bottom[0] * bottom[1]) * (bottom[2] * bottom[3])),
  );
}

fn factorsByResponse(factors: mat2x4f, used: vec4<bool>) -> mat4x2f {
  return transpose(mat2x4f(select(vec4f(1), factors[0], used), select(vec4f(1), factors[1], used)));
}

// Keeps a segment's sums for later, or gathers a long line's. Gives whether `sums` is now a whole
// line's.
fn completeSums(task: Task, sums: ptr<function, Sums>) -> bool {
  let first = rows.segmentSums + task.slot * ROWS_PER_SEGMENT;
  if task.kind == SEGMENT {
    storeWords(fourFrom(first), bitcast<vec4u>((*sums).whole));
    storeWords(fourFrom(first + 4), bitcast<vec4u>((*sums).fraction));
    return false;
  }
  if task.kind == COMBINE_SEGMENTS {
    let segments = task.counts.x;
    for (var segment = 0u; segment < segments; segment++) {
      let row = first + segment * ROWS_PER_SEGMENT;
      let whole = bitcast<vec4i>(loadWords(fourFrom(row)));
      *sums = add(*sums, Sums(whole, bitcast<vec4f>(loadWords(fourFrom(row + 4)))));
    }
  }
  return true;
}
