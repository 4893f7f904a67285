// Step 1: each item's difficulty, with the key summed out, and then its key.

// A column's sums are base-2 log-likelihoods, at `CURRENT + key` and `PROPOSED + key`.
const CURRENT = 0u;
const PROPOSED = 2u;

// A weight is log2(1 + a / G) in fixed point. It is under 64, so four add up within a word.
const WEIGHT_BITS = 24u;

// b = power / scale, for the current difficulty and the proposed. Factors are multiplied through by
// `scale`, so that a response against the key gives just `power`. That is a power of two, and needs
// only counting, where any rounding in log b would be multiplied by the count.
struct ItemOdds {
  scale: vec2f,
  power: vec2f,
  exponent: vec2i,
}

fn itemOdds(current: f32, proposed: f32) -> ItemOdds {
  let first = splitExp(-current);
  let second = splitExp(-proposed);
  let exponent = -vec2i(first.exponent, second.exponent);
  let power = vec2f(powerOfTwo(exponent.x), powerOfTwo(exponent.y));
  return ItemOdds(vec2f(first.mantissa, second.mantissa), power, exponent);
}

fn plusItemOdds(values: vec4f, item: ItemOdds) -> mat2x4f {
  return mat2x4f(
    fma(values, item.scale.xxxx, item.power.xxxx),
    fma(values, item.scale.yyyy, item.power.yyyy),
  );
}

fn takeRespondents(
  quotient: Quotient,
  item: ItemOdds,
  label: u32,
  quad: vec4u,
  used: vec4<bool>,
) -> Quotient {
  let at = quad * job.width + cell(label * respondents.units);
  let loaded = transpose(mat4x2f(odds[at.x], odds[at.y], odds[at.z], odds[at.w]));
  return takeFactors(quotient, plusItemOdds(loaded[1], item), plusItemOdds(loaded[0], item), used);
}

fn scanColumn(task: Task, current: f32, proposed: f32) -> Sums {
  let item = itemOdds(current, proposed);
  var sums = Sums();
  for (var label = NO; label <= YES; label++) {
    let quads = quadsOf(task, label);
    var reader = readerOf(task, label);
    var quotient = Quotient(EMPTY_PRODUCTS, EMPTY_PRODUCTS);
    for (var quad = quads.first; quad < quads.end; quad++) {
      let indices = readQuad(&reader, quad, FULL_QUAD);
      quotient = takeRespondents(quotient, item, label, indices, FULL_QUAD);
    }
    if quads.rest > 0 {
      let used = lastQuad(quads);
      quotient = takeRespondents(quotient, item, label, readQuad(&reader, quads.end, used), used);
    }

    let isKey = vec4u(NO, YES, NO, YES) == vec4u(label);
    let against = item.exponent * i32(task.counts[label]);
    let over = quotient.over;
    let under = quotient.under;
    sums = add(sums, Sums(
      select(against.xxyy, over.exponent.xxyy, isKey) - under.exponent.xxyy,
      select(vec4f(0), log2(over.mantissa).xxyy, isKey) - log2(under.mantissa).xxyy,
    ));
  }
  return sums;
}

// The sum of a quad's weights, as its high and low halves, which can be added up without overflow.
fn weighRespondents(label: u32, quad: vec4u, used: vec4<bool>) -> vec2u {
  let weights = loadWords(rows.weights + label * respondents.units + quad);
  let sum = dot(select(vec4u(0), weights, used), vec4u(1));
  return vec2u(sum >> 16, sum & 0xffff);
}

// Where difficulty is fixed, a key's log-likelihood is the weight of those who agree with it, up to
// a constant.
fn weighColumn(task: Task) -> Sums {
  var sums = Sums();
  for (var label = NO; label <= YES; label++) {
    let quads = quadsOf(task, label);
    var reader = readerOf(task, label);
    var halves = vec2u(0);
    for (var quad = quads.first; quad < quads.end; quad++) {
      halves += weighRespondents(label, readQuad(&reader, quad, FULL_QUAD), FULL_QUAD);
    }
    if quads.rest > 0 {
      let used = lastQuad(quads);
      halves += weighRespondents(label, readQuad(&reader, quads.end, used), used);
    }

    let whole = halves.x >> (WEIGHT_BITS - 16);
    let rest = (halves.x << 16) - (whole << WEIGHT_BITS) + halves.y;
    let isKey = vec4u(NO, YES, NO, YES) == vec4u(label);
    let fraction = f32(rest) / (1 << WEIGHT_BITS);
    sums = add(sums, Sums(vec4i(isKey) * i32(whole), vec4f(isKey) * fraction));
  }
  return sums;
}

fn columnSums(task: Task, current: f32, proposed: f32) -> Sums {
  if task.kind == COMBINE_SEGMENTS {
    return Sums();
  }
  if FREE_DIFFICULTY {
    return scanColumn(task, current, proposed);
  }
  return weighColumn(task);
}

struct Column {
  // At the current difficulty and the proposed.
  keyLogOdds: vec2f,
  // With the key summed out.
  logRatio: f32,
}

fn judgeColumn(sums: Sums) -> Column {
  let baseRate = load(rows.baseRate);
  let keyLogOdds = baseRate + vec2f(
    logRatio(sums, CURRENT + YES, CURRENT + NO),
    logRatio(sums, PROPOSED + YES, PROPOSED + NO),
  );
  // Each sum over keys is its likelier term, and a little more.
  let likelier = vec2u(keyLogOdds > vec2f(0));
  let change = logRatio(sums, PROPOSED + likelier.y, CURRENT + likelier.x)
    + baseRate * (f32(likelier.y) - f32(likelier.x))
    + (softplusExcess(keyLogOdds.y) - softplusExcess(keyLogOdds.x));
  return Column(keyLogOdds, change);
}

// All that a row needs of an item: 1 / b, negated if the key is No.
fn storeSignedEase(item: u32, difficulty: f32, isYes: bool) {
  let ease = preciseExp(-difficulty);
  store(rows.signedEase + item, select(-ease, ease, isYes));
}

fn keyIsYes(item: u32) -> bool {
  return load(rows.signedEase + item) > 0;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn updateItems(thread: Thread) {
  let index = takeTask(thread);
  if !hasTask(index) {
    return;
  }
  let task = readTask(index);
  let item = task.line;
  let words = randomWords(FOR_ITEM, item);

  var current = vec2f(0);
  var proposal = Proposal();
  if FREE_DIFFICULTY {
    current = loadLogits(items.logits, items, false, item);
    let level = job.difficultySlope * load(rows.meanAbility);
    proposal = propose(items, false, item, current, level, words.xy);
  }
  var sums = columnSums(task, current.x, proposal.logits.x);
  if !completeSums(task, &sums) {
    return;
  }

  let column = judgeColumn(sums);
  let accepted = FREE_DIFFICULTY
    && decide(items, false, item, current, proposal, column.logRatio, words.z);
  let keyLogOdds = select(column.keyLogOdds.x, column.keyLogOdds.y, accepted);
  let difficulty = select(current.x, proposal.logits.x, accepted);
  storeSignedEase(item, difficulty, toLogistic(words.w) < keyLogOdds);
  if block.sumProbabilities == 1 {
    addToWord(rows.probabilitySums + item, u32(round(sigmoid(keyLogOdds) * PROBABILITY_UNITS)));
  }
}
