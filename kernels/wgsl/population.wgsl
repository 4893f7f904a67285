// Steps 3 and 4, and the sums over a chain's units that they and the proposals' levels need.
//
// The sums form a tree: a thread tallies FAN_IN units, and `fold` adds up FAN_IN tallies at a time
// until few are left. The order of the additions depends only on the number of units.

@group(1) @binding(0) var<uniform> tier: Tier;

// A tally's entries.
const LOGITS = 0;
const SHIFT_LOG_RATIO = 1;
const ACCEPTED = 2;
const YES_KEYS = 3;
const LOG_LIKELIHOOD = 3;

// Stands in for log 0. Any number of them add up within float32.
const IMPOSSIBLE = -1e20;

fn proposedShift(words: vec4u) -> f32 {
  return job.shiftSpread * withRandomSign(0.5 + toUniform(words.x), words.x);
}

// A unit's part in the first three entries.
fn tallyUnit(side: Side, unit: u32, shift: f32) -> vec3f {
  let accepted = f32(loadWord(side.accepted + unit));
  if !FREE_DIFFICULTY {
    return vec3f(0, 0, accepted);
  }
  let logit = load(side.logits + unit);
  let valid = abs(logit + shift) <= LOGIT_BOUND;
  return vec3f(logit, select(IMPOSSIBLE, priorChange(side, logit, logit + shift), valid), accepted);
}

fn storeTally(first: u32, index: u32, tally: vec4f) {
  storeWords(fourFrom(first + index * ROWS_PER_TALLY), bitcast<vec4u>(tally));
}

// The tallies from `start` up to `end`, of those that begin at row `first`.
fn addTallies(first: u32, start: u32, end: u32) -> vec4f {
  var sum = vec4f(0);
  for (var index = start; index < end; index++) {
    sum += bitcast<vec4f>(loadWords(fourFrom(first + index * ROWS_PER_TALLY)));
  }
  return sum;
}

fn total(side: Side) -> vec4f {
  return addTallies(side.lastTallies, 0, side.lastTallyCount);
}

fn tallyUnits(thread: Thread, side: Side, ofItems: bool) {
  let index = takeTask(thread);
  let end = min(side.units, (index + 1) * FAN_IN);
  if chain >= job.chains || index * FAN_IN >= end {
    return;
  }
  let shift = proposedShift(randomWords(FOR_SHIFT, 0));
  var tally = vec4f(0);
  for (var unit = index * FAN_IN; unit < end; unit++) {
    tally += vec4f(tallyUnit(side, unit, shift), 0);
    if ofItems {
      tally[YES_KEYS] += f32(keyIsYes(unit));
    } else {
      tally[LOG_LIKELIHOOD] += load(rows.logLikelihood + unit);
    }
  }
  storeTally(side.firstTallies, index, tally);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tallyItems(thread: Thread) {
  tallyUnits(thread, items, true);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tallyRespondents(thread: Thread) {
  tallyUnits(thread, respondents, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn fold(thread: Thread) {
  let index = takeTask(thread);
  let end = min(tier.count, (index + 1) * FAN_IN);
  if chain < job.chains && index * FAN_IN < end {
    storeTally(tier.next, index, addTallies(tier.first, index * FAN_IN, end));
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn averageDifficulty(thread: Thread) {
  if takeTask(thread) == 0 && chain < job.chains {
    store(rows.meanDifficulty, total(items)[LOGITS] / f32(items.units));
  }
}

// Decides the shift, which `settle` then applies, and draws the base rate.
@compute @workgroup_size(WORKGROUP_SIZE)
fn updatePopulation(thread: Thread) {
  if takeTask(thread) > 0 || chain >= job.chains {
    return;
  }
  let ofItems = total(items);
  let ofRespondents = total(respondents);

  if FREE_DIFFICULTY {
    let words = randomWords(FOR_SHIFT, 0);
    let accepted = accepts(ofItems[SHIFT_LOG_RATIO] + ofRespondents[SHIFT_LOG_RATIO], words.z);
    let shift = select(0, proposedShift(words), accepted);
    store(rows.shift, shift);
    store(rows.meanAbility, ofRespondents[LOGITS] / f32(respondents.units) + shift);
    addToWord(rows.accepted + SHIFT_MOVE, u32(accepted));
  }
  if block.drawBaseRate == 1 {
    let yes = drawLogGamma(FOR_YES_SHARE, job.baseRateAlpha + ofItems[YES_KEYS]);
    let noKeys = items.units - u32(ofItems[YES_KEYS]);
    let no = drawLogGamma(FOR_NO_SHARE, job.baseRateBeta + f32(noKeys));
    if abs(yes - no) <= LOGIT_BOUND {
      store(rows.baseRate, yes - no);
    }
  }

  store(rows.deviance, -2 * ofRespondents[LOG_LIKELIHOOD]);
  addToWord(rows.accepted + RESPONDENTS_MOVE, u32(ofRespondents[ACCEPTED]));
  addToWord(rows.accepted + ITEMS_MOVE, u32(ofItems[ACCEPTED]));
  addToWord(rows.sweep, 1);
}
