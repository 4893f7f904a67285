// The Metropolis step's parts that respondents and items share. A unit has one coordinate, or two
// if `paired`; an absent second one is 0 throughout.

struct Proposal {
  // Within the bound. A proposal that was not is replaced by the current logits, and is not `valid`.
  logits: vec2f,
  valid: bool,
  hastings: f32,
  // level + location
  centre: vec2f,
}

fn loadLogits(first: u32, side: Side, paired: bool, unit: u32) -> vec2f {
  var logits = vec2f(load(first + unit), 0);
  if paired {
    logits.y = load(first + side.units + unit);
  }
  return logits;
}

// One entry of an array of [superchain][entry][unit].
fn tuned(first: u32, entries: u32, entry: u32, side: Side, unit: u32) -> f32 {
  let superchain = (job.placeInSuperchain + chain) / job.superchainSize;
  return proposals[first + (superchain * entries + entry) * side.units + unit];
}

fn tunedLocation(side: Side, paired: bool, unit: u32) -> vec2f {
  if paired {
    return vec2f(tuned(side.location, 2, 0, side, unit), tuned(side.location, 2, 1, side, unit));
  }
  return vec2f(tuned(side.location, 1, 0, side, unit), 0);
}

// A lower triangle, by rows.
fn tunedTriangle(first: u32, side: Side, paired: bool, unit: u32) -> vec3f {
  if paired {
    return vec3f(
      tuned(first, 3, 0, side, unit),
      tuned(first, 3, 1, side, unit),
      tuned(first, 3, 2, side, unit),
    );
  }
  return vec3f(tuned(first, 1, 0, side, unit), 0, 0);
}

fn propose(
  side: Side,
  paired: bool,
  unit: u32,
  current: vec2f,
  level: f32,
  words: vec2u,
) -> Proposal {
  let walks = (loadWord(rows.sweep) + 1) % block.walkPeriod == 0;
  let centre = vec2f(level, 0) + tunedLocation(side, paired, unit);
  let scale = tunedTriangle(select(side.spread, side.step, walks), side, paired, unit);
  let draw = vec2f(toNoise(words.x), select(0, toNoise(words.y), paired));
  let logits = select(centre, current, walks) + vec2f(scale.x * draw.x, dot(scale.yz, draw));

  var hastings = 0.0;
  if !walks {
    // The draws that would have proposed the current logits.
    let first = (current.x - centre.x) / scale.x;
    hastings = noiseLogDensity(first) - noiseLogDensity(draw.x);
    if paired {
      let second = (current.y - centre.y - scale.y * first) / scale.z;
      hastings += noiseLogDensity(second) - noiseLogDensity(draw.y);
    }
  }
  let valid = all(abs(logits) <= vec2f(LOGIT_BOUND));
  return Proposal(select(current, logits, valid), valid, hastings, centre);
}

// The change in the log prior of an ability or a difficulty.
fn priorChange(side: Side, current: f32, proposed: f32) -> f32 {
  return logitLogDensity(side.alpha, side.beta, proposed)
    - logitLogDensity(side.alpha, side.beta, current);
}

// Accepts or rejects, and records the outcome. `evidence` is the log ratio of the likelihoods.
fn decide(
  side: Side,
  paired: bool,
  unit: u32,
  current: vec2f,
  proposal: Proposal,
  evidence: f32,
  word: u32,
) -> bool {
  var logAcceptance = evidence + proposal.hastings + priorChange(side, current.x, proposal.logits.x);
  if paired {
    logAcceptance += logitLogDensity(job.biasAlpha, job.biasBeta, proposal.logits.y)
      - logitLogDensity(job.biasAlpha, job.biasBeta, current.y);
  }
  let accepted = proposal.valid && accepts(logAcceptance, word);
  let logits = select(current, proposal.logits, accepted);

  storeWord(side.accepted + unit, u32(accepted));
  store(side.logits + unit, logits.x);
  if paired {
    store(side.logits + side.units + unit, logits.y);
  }
  if block.gatherMoments == 1 {
    gatherMoments(side, paired, unit, logits - proposal.centre);
  }
  return accepted;
}

fn gatherMoments(side: Side, paired: bool, unit: u32, deviation: vec2f) {
  moments[cell(side.sums + unit)] += deviation.x;
  moments[cell(side.products + unit)] += deviation.x * deviation.x;
  if paired {
    moments[cell(side.sums + side.units + unit)] += deviation.y;
    moments[cell(side.products + side.units + unit)] += deviation.y * deviation.x;
    moments[cell(side.products + 2 * side.units + unit)] += deviation.y * deviation.y;
  }
}
