// Step 2: each respondent's ability and bias, given the keys.

// 1 / G(No) and 1 / G(Yes).
fn inverseGuesses(bias: f32) -> vec2f {
  if FREE_BIAS {
    return 1 + vec2f(preciseExp(bias), preciseExp(-bias));
  }
  return vec2f(2);
}

// For the current logits and the proposed: 1 / a, and G(label) / a.
struct RespondentOdds {
  doubt: vec2f,
  guess: vec2f,
}

// For each of a quad's items 1 / b, negated if the key is not `label`.
fn easeTowards(label: u32, quad: vec4u) -> vec4f {
  let signedEase = loadWords(rows.signedEase + quad);
  return bitcast<vec4f>(signedEase ^ vec4u((YES - label) << 31));
}

fn takeItems(
  quotient: Quotient,
  respondent: RespondentOdds,
  ease: vec4f,
  used: vec4<bool>,
) -> Quotient {
  let known = max(ease, vec4f(0));
  let over = mat2x4f(known + respondent.guess.x, known + respondent.guess.y);
  let under = mat2x4f(abs(ease) + respondent.doubt.x, abs(ease) + respondent.doubt.y);
  return takeFactors(quotient, over, under, used);
}

// The first two sums are base-2 log-likelihoods, of the current logits and the proposed.
fn scanRow(task: Task, current: vec2f, proposed: vec2f) -> Sums {
  let doubt = vec2f(preciseExp(-current.x), preciseExp(-proposed.x));
  let inverses = transpose(mat2x2f(inverseGuesses(current.y), inverseGuesses(proposed.y)));
  var quotient = Quotient(EMPTY_PRODUCTS, EMPTY_PRODUCTS);
  for (var label = NO; label <= YES; label++) {
    let respondent = RespondentOdds(doubt, doubt / inverses[label]);
    let quads = quadsOf(task, label);
    var reader = readerOf(task, label);
    for (var quad = quads.first; quad < quads.end; quad++) {
      let ease = easeTowards(label, readQuad(&reader, quad, FULL_QUAD));
      quotient = takeItems(quotient, respondent, ease, FULL_QUAD);
    }
    if quads.rest > 0 {
      let used = lastQuad(quads);
      let ease = easeTowards(label, readQuad(&reader, quads.end, used));
      quotient = takeItems(quotient, respondent, ease, used);
    }
  }
  return Sums(
    vec4i(quotient.over.exponent - quotient.under.exponent, 0, 0),
    vec4f(log2(quotient.over.mantissa / quotient.under.mantissa), 0, 0),
  );
}

fn countNoKeys(quad: vec4u, used: vec4<bool>) -> u32 {
  let signs = loadWords(rows.signedEase + quad) >> vec4u(31);
  return dot(select(vec4u(0), signs, used), vec4u(1));
}

// Where difficulty is fixed, the sums are counts of responses, at `2 * label + key`.
fn countRow(task: Task) -> Sums {
  var sums = Sums();
  for (var label = NO; label <= YES; label++) {
    let quads = quadsOf(task, label);
    var reader = readerOf(task, label);
    var noKeys = 0u;
    for (var quad = quads.first; quad < quads.end; quad++) {
      noKeys += countNoKeys(readQuad(&reader, quad, FULL_QUAD), FULL_QUAD);
    }
    if quads.rest > 0 {
      let used = lastQuad(quads);
      noKeys += countNoKeys(readQuad(&reader, quads.end, used), used);
    }
    let byKey = vec2i(vec2u(noKeys, task.counts[label] - noKeys));
    sums.whole += select(vec4i(byKey, 0, 0), vec4i(0, 0, byKey), label == YES);
  }
  return sums;
}

// P(label | key) at `2 * label + key`, where difficulty is fixed.
fn responseProbabilities(logits: vec2f) -> vec4f {
  let ability = preciseExp(logits.x);
  return (vec4f(ability, 0, 0, ability) + 1 / inverseGuesses(logits.y).xxyy) / (ability + 1);
}

fn rowSums(task: Task, current: vec2f, proposed: vec2f) -> Sums {
  if task.kind == COMBINE_SEGMENTS {
    return Sums();
  }
  if FREE_DIFFICULTY {
    return scanRow(task, current, proposed);
  }
  return countRow(task);
}

struct Row {
  // At the current logits and the proposed.
  logLikelihood: vec2f,
  logRatio: f32,
}

fn judgeRow(sums: Sums, current: vec2f, proposed: vec2f) -> Row {
  if FREE_DIFFICULTY {
    return Row(vec2f(naturalLog(sums, 0), naturalLog(sums, 1)), logRatio(sums, 1, 0));
  }
  let counts = vec4f(sums.whole);
  let before = responseProbabilities(current);
  let after = responseProbabilities(proposed);
  let logLikelihood = vec2f(dot(counts, preciseLog(before)), dot(counts, preciseLog(after)));
  return Row(logLikelihood, dot(counts, preciseLog(after / before)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn updateRespondents(thread: Thread) {
  let index = takeTask(thread);
  if !hasTask(index) {
    return;
  }
  let task = readTask(index);
  let respondent = task.line;
  let words = randomWords(FOR_RESPONDENT, respondent);

  let current = loadLogits(respondents.logits, respondents, FREE_BIAS, respondent);
  let level = job.abilitySlope * load(rows.meanDifficulty);
  let proposal = propose(respondents, FREE_BIAS, respondent, current, level, words.xy);
  var sums = rowSums(task, current, proposal.logits);
  if !completeSums(task, &sums) {
    return;
  }

  let row = judgeRow(sums, current, proposal.logits);
  let accepted =
    decide(respondents, FREE_BIAS, respondent, current, proposal, row.logRatio, words.z);
  store(rows.logLikelihood + respondent, row.logLikelihood[u32(accepted)]);
}
