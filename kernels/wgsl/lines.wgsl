// Reads a page of tasks, as src/engines/webgpu/pages.ts writes it. Its first entry holds the number
// of tasks; the tasks follow, and then their responses, in either form of encodings.ts.

// Whether any task may have bit planes. If not, their code is compiled out.
override BIT_PLANES: bool;

@group(1) @binding(0) var<storage, read> page: array<vec4u>;

struct Task {
  kind: u32,
  line: u32,
  // Where its responses begin, and whether as bit planes rather than lists of indices.
  firstQuad: u32,
  isPacked: bool,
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
  return Task(words.w & 3, words.x, words.y, BIT_PLANES && (words.w & 4) != 0, counts, words.w >> 3);
}

// A task's responses with one label: full quads from `first` up to `end`, and `rest` more at `end`.
// For lists, those are places in the page.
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

// Gives those quads' indices on the other side, from either form.
struct Reader {
  isPacked: bool,
  // For bit planes: the page's word in hand, the index that its lowest bit stands for, and those of
  // its bits that are still to be read.
  word: u32,
  index: u32,
  bits: u32,
}

fn pageWord(word: u32) -> u32 {
  return page[word / 4][word % 4];
}

fn readerOf(task: Task, label: u32) -> Reader {
  if !task.isPacked {
    return Reader();
  }
  let first = 4 * task.firstQuad + label;
  return Reader(true, first + 2, pageWord(first), pageWord(first + 2));
}

fn nextIndex(reader: ptr<function, Reader>) -> u32 {
  if (*reader).bits == 0 {
    loop {
      (*reader).word += 2;
      (*reader).index += 32;
      (*reader).bits = pageWord((*reader).word);
      continuing {
        break if (*reader).bits != 0;
      }
    }
  }
  let bits = (*reader).bits;
  (*reader).bits = bits & (bits - 1);
  return (*reader).index + firstTrailingBit(bits);
}

// Quads must be read in turn. Places that are not `used` hold index 0, which is safe to load.
fn readQuad(reader: ptr<function, Reader>, quad: u32, used: vec4<bool>) -> vec4u {
  if !(BIT_PLANES && (*reader).isPacked) {
    return page[quad];
  }
  var indices = vec4u(nextIndex(reader), 0, 0, 0);
  if used.y {
    indices.y = nextIndex(reader);
  }
  if used.z {
    indices.z = nextIndex(reader);
  }
  if used.w {
    indices.w = nextIndex(reader);
  }
  return indices;
}

const FULL_QUAD = vec4(true);

// Which places of the last quad hold a response.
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
