// Steps 3 and 4, and the sums over a chain's units that they and the proposals' levels need.
//
// A workgroup adds up one run of units for TALLY_LANES chains, and another then adds up the runs.
// The order of the additions depends only on the number of units.

// A tally's entries.
const LOGITS = 0;
const SHIFT_LOG_RATIO = 1;
const ACCEPTED = 2;
const YES_KEYS = 3;
const LOG_LIKELIHOOD = 3;

// Stands in for log 0. Any number of them add up within float32.
const IMPOSSIBLE = -1e20;

// How many threads share one chain's sum.
const SHARES = WORKGROUP_SIZE / TALLY_LANES;

var<workgroup> shares: array<vec4f, WORKGROUP_SIZE>;

// Sets `chain`, and gives which share of its sum the thread takes.
fn takeShare(thread: Thread) -> u32 {
  chain = thread.group.y * TALLY_LANES + thread.index % TALLY_LANES;
  return thread.index / TALLY_LANES;
}

// Every thread of the workgroup must call this. Those with `leads` get their chain's sum.
fn addShares(thread: Thread, share: vec4f) -> vec4f {
  workgroupBarrier();
  shares[thread.index] = share;
  workgroupBarrier();
  var sum = vec4f(0);
  if leads(thread) {
    for (var other = 0u; other < SHARES; other++) {
      sum += shares[other * TALLY_LANES + thread.index];
    }
  }
  return sum;
}

fn leads(thread: Thread) -> bool {
  return thread.index < TALLY_LANES && chain < job.chains;
}

fn proposedShift(words: vec4u) -> f32 {
  return job.shiftSpread * toNormal(words.xy);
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

fn tallyRun(thread: Thread, side: Side, ofItems: bool) {
  let first = thread.group.x * side.runLength + takeShare(thread);
  var share = vec4f(0);
  if chain < job.chains {
    let shift = proposedShift(randomWords(FOR_SHIFT, 0));
    let end = min(side.units, (thread.group.x + 1) * side.runLength);
    for (var unit = first; unit < end; unit += SHARES) {
      share += vec4f(tallyUnit(side, unit, shift), 0);
      if ofItems {
        share[YES_KEYS] += f32(keyIsYes(unit));
      } else {
        share[LOG_LIKELIHOOD] += load(rows.logLikelihood + unit);
      }
    }
  }
  let tally = addShares(thread, share);
  if leads(thread) {
    storeWords(fourFrom(side.tallies + thread.group.x * ROWS_PER_TALLY), bitcast<vec4u>(tally));
  }
}

fn addRuns(thread: Thread, side: Side) -> vec4f {
  let first = takeShare(thread);
  var share = vec4f(0);
  if chain < job.chains {
    for (var run = first; run < side.runs; run += SHARES) {
      share += bitcast<vec4f>(loadWords(fourFrom(side.tallies + run * ROWS_PER_TALLY)));
    }
  }
  return addShares(thread, share);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tallyItems(thread: Thread) {
  tallyRun(thread, items, true);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tallyRespondents(thread: Thread) {
  tallyRun(thread, respondents, false);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn averageDifficulty(thread: Thread) {
  let tally = addRuns(thread, items);
  if leads(thread) {
    store(rows.meanDifficulty, tally[LOGITS] / f32(items.units));
  }
}

// Decides the shift, which `settle` then applies, and draws the base rate.
@compute @workgroup_size(WORKGROUP_SIZE)
fn updatePopulation(thread: Thread) {
  let ofItems = addRuns(thread, items);
  let ofRespondents = addRuns(thread, respondents);
  if !leads(thread) {
    return;
  }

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
    let no = drawLogGamma(FOR_NO_SHARE, job.baseRateBeta + f32(items.units - u32(ofItems[YES_KEYS])));
    if abs(yes - no) <= LOGIT_BOUND {
      store(rows.baseRate, yes - no);
    }
  }

  store(rows.deviance, -2 * ofRespondents[LOG_LIKELIHOOD]);
  addToWord(rows.accepted + RESPONDENTS_MOVE, u32(ofRespondents[ACCEPTED]));
  addToWord(rows.accepted + ITEMS_MOVE, u32(ofItems[ACCEPTED]));
  addToWord(rows.sweep, 1);
}
