/** Runs the sweep's likelihood passes on given proposals and keys, so that they can be checked. */
import {
  compareDifficulties,
  keyLogOdds,
  tabulateItem,
  tabulateRespondents,
  weighVotes,
} from './columns';
import { exp, log } from './elementary';
import { add, all, read, write } from './lanes';
import { likelihoodFactor, likelihoodLogRatio, proposedOdds, TILE } from './metropolis';
import { compareRespondents, rowLogLikelihood } from './rows';
import { items, respondents, Side } from './state';

function loadProposals(side: Side, logits: usize, first: i32, count: i32): void {
  for (let dimension = 0; dimension < side.dimensions; dimension++) {
    for (let unit = 0; unit < count; unit++) {
      write(
        proposedOdds,
        dimension * TILE + unit,
        exp(read(side.plane(logits, dimension, first), unit)),
      );
    }
  }
}

function totalLogRatio(unit: i32): v128 {
  return add(read(likelihoodLogRatio, unit), log(read(likelihoodFactor, unit)));
}

/** Writes `[key log odds, log ratio][item]`. */
export function probeItems(proposedLogits: usize, results: usize): void {
  tabulateRespondents();
  for (let first = 0; first < items.units; first += TILE) {
    const count = min(TILE, items.units - first);
    loadProposals(items, proposedLogits, first, count);
    if (items.dimensions > 0) compareDifficulties(first, count);
    else weighVotes(first, count);
    for (let unit = 0; unit < count; unit++) {
      write(items.plane(results, 0, first), unit, read(keyLogOdds, unit));
      write(
        items.plane(results, 1, first),
        unit,
        items.dimensions > 0 ? totalLogRatio(unit) : all(0),
      );
    }
  }
}

/** Writes `[log-likelihood, log ratio][respondent]`. Keys are floats, 0 or 1. */
export function probeRespondents(proposedLogits: usize, keys: usize, results: usize): void {
  for (let item = 0; item < items.units; item++)
    tabulateItem(item, f32x4.gt(read(keys, item), all(0)));
  for (let first = 0; first < respondents.units; first += TILE) {
    const count = min(TILE, respondents.units - first);
    loadProposals(respondents, proposedLogits, first, count);
    compareRespondents(first, count);
    for (let unit = 0; unit < count; unit++) {
      write(respondents.plane(results, 0, first), unit, read(rowLogLikelihood, unit));
      write(respondents.plane(results, 1, first), unit, totalLogRatio(unit));
    }
  }
}
