// `Engine.evaluate`: the sweep's own scans, on proposals that the host gives. Each probe is a chain.

@compute @workgroup_size(WORKGROUP_SIZE)
fn probeItems(thread: Thread) {
  let index = takeTask(thread);
  if !hasTask(index) {
    return;
  }
  let task = readTask(index);
  let item = task.line;
  var difficulty = vec2f(0);
  if FREE_DIFFICULTY {
    difficulty = vec2f(load(items.logits + item), load(rows.proposedDifficulty + item));
  }
  var sums = columnSums(task, difficulty.x, difficulty.y);
  if completeSums(task, &sums) {
    let column = judgeColumn(sums);
    store(rows.keyLogOdds + item, column.keyLogOdds.x);
    store(rows.columnLogRatio + item, select(0, column.logRatio, FREE_DIFFICULTY));
    // The host has set only the sign.
    storeSignedEase(item, difficulty.x, keyIsYes(item));
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn probeRespondents(thread: Thread) {
  let index = takeTask(thread);
  if !hasTask(index) {
    return;
  }
  let task = readTask(index);
  let current = loadLogits(respondents.logits, respondents, FREE_BIAS, task.line);
  let proposed = loadLogits(rows.proposedRespondents, respondents, FREE_BIAS, task.line);
  var sums = rowSums(task, current, proposed);
  if completeSums(task, &sums) {
    let row = judgeRow(sums, current, proposed);
    store(rows.logLikelihood + task.line, row.logLikelihood.x);
    store(rows.rowLogRatio + task.line, row.logRatio);
  }
}
