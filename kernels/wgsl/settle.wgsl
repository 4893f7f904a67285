// Ends a sweep: applies the shift, and works out what the next sweep's columns need of each
// respondent. It also runs whenever the host has set the logits.

fn settleRespondent(respondent: u32, shift: f32) {
  let logits = loadLogits(respondents.logits, respondents, FREE_BIAS, respondent) + vec2f(shift, 0);
  let ability = preciseExp(logits.x);
  let overGuess = ability * inverseGuesses(logits.y);
  if FREE_DIFFICULTY {
    store(respondents.logits + respondent, logits.x);
    odds[cell(respondent)] = vec2f(ability, overGuess[NO]);
    odds[cell(respondents.units + respondent)] = vec2f(ability, overGuess[YES]);
  } else {
    let weights = vec4u(round(preciseLog(1 + overGuess.xyxy) * ((1 << WEIGHT_BITS) / LN_2)));
    storeWord(rows.weights + respondent, weights[NO]);
    storeWord(rows.weights + respondents.units + respondent, weights[YES]);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn settle(thread: Thread) {
  let first = takeTask(thread);
  if chain >= job.chains {
    return;
  }
  let shift = load(rows.shift);
  for (var respondent = first; respondent < respondents.units; respondent += tasksAtOnce(thread)) {
    settleRespondent(respondent, shift);
  }
  if FREE_DIFFICULTY && shift != 0 {
    for (var item = first; item < items.units; item += tasksAtOnce(thread)) {
      store(items.logits + item, load(items.logits + item) + shift);
    }
  }
}
