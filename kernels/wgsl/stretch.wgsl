// Streams the state, as a draw, into the moments of a stretch of draws, which stay on the device.
//
// The host derives a kept draw's log posterior. A streamed one needs its own, so two kernels add up
// the units' log priors first, in the tree of tallies that the sweep has finished with.

// [entry][scalar][chain]
@group(1) @binding(0) var<storage, read_write> stretch: array<f32>;

const LOG_PRIOR = 0;

// On the probability scale, and of the value that a draw holds.
fn logPrior(alpha: f32, beta: f32, logBeta: f32, scalar: u32) -> f32 {
  let probability = drawnReal(scalar);
  let logs = preciseLog(vec2f(probability, 1 - probability).xyxy);
  return dot(vec2f(alpha, beta) - 1, logs.xy) - logBeta;
}

fn respondentLogPrior(respondent: u32) -> f32 {
  let scalar = respondents.logits + respondent;
  var sum = logPrior(respondents.alpha, respondents.beta, respondents.logBeta, scalar);
  if FREE_BIAS {
    sum += logPrior(job.biasAlpha, job.biasBeta, job.biasLogBeta, scalar + respondents.units);
  }
  return sum;
}

fn itemLogPrior(item: u32) -> f32 {
  let yes = f32(keyIsYes(item));
  var sum = logitLogDensity(yes, 1 - yes, load(rows.baseRate));
  if FREE_DIFFICULTY {
    sum += logPrior(items.alpha, items.beta, items.logBeta, items.logits + item);
  }
  return sum;
}

fn tallyLogPriors(thread: Thread, side: Side, ofItems: bool) {
  let index = takeTask(thread);
  let end = min(side.units, (index + 1) * FAN_IN);
  if chain >= job.chains || index * FAN_IN >= end {
    return;
  }
  var tally = vec4f(0);
  for (var unit = index * FAN_IN; unit < end; unit++) {
    if ofItems {
      tally[LOG_PRIOR] += itemLogPrior(unit);
    } else {
      tally[LOG_PRIOR] += respondentLogPrior(unit);
    }
  }
  storeTally(side.firstTallies, index, tally);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tallyItemPriors(thread: Thread) {
  tallyLogPriors(thread, items, true);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tallyRespondentPriors(thread: Thread) {
  tallyLogPriors(thread, respondents, false);
}

fn logPosterior() -> f32 {
  var sum = total(respondents)[LOG_PRIOR] + total(items)[LOG_PRIOR];
  // A fixed base rate is not among the reals: the deviance has its place.
  if rows.baseRate < job.devianceScalar {
    sum += logPrior(job.baseRateAlpha, job.baseRateBeta, job.baseRateLogBeta, rows.baseRate);
  }
  return sum - load(rows.deviance) / 2;
}

// Welford's update, of distances from the stretch's first draw. A mean of the values themselves
// would stop moving in float32 once a draw's share of it fell under its last bit.
fn addToStretch(scalar: u32, value: f32, drawsBefore: u32) {
  let origin = cell(STRETCH_ORIGINS * job.reals + scalar);
  let mean = cell(STRETCH_MEANS * job.reals + scalar);
  let squares = cell(STRETCH_SQUARES * job.reals + scalar);
  if drawsBefore == 0 {
    stretch[origin] = value;
    stretch[mean] = 0;
    stretch[squares] = 0;
    return;
  }
  let distance = (value - stretch[origin]) - stretch[mean];
  let step = distance / f32(drawsBefore + 1);
  stretch[mean] += step;
  stretch[squares] += f32(drawsBefore) * step * distance;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn accumulate(thread: Thread) {
  let first = takeTask(thread);
  if chain >= job.chains {
    return;
  }
  let drawsBefore = block.drawsStreamed + drawNumber(block.firstStreamed, block.streamEvery);
  for (var scalar = first; scalar < job.reals; scalar += tasksAtOnce(thread)) {
    if scalar <= job.devianceScalar {
      addToStretch(scalar, drawnReal(scalar), drawsBefore);
    } else {
      addToStretch(scalar, logPosterior(), drawsBefore);
    }
  }
}
