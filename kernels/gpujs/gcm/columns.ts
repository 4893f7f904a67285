/**
 * The passes down an item's column, in the notation of cells.ts. G(x) cancels from every result.
 * No factor is under 1, and `run` of them multiply to less than 1 / `shrink`.
 */
import type { LineContext, Plane, Planes } from '../context.js';

/**
 * The log-likelihood ratio of a Yes key to a No key; then that of the proposed difficulty to the
 * current one, under a No key and under a Yes key.
 *
 * @param eases The current plane, then the proposed.
 */
export function columnRatios(
  this: LineContext,
  noOdds: Plane,
  yesOdds: Plane,
  abilities: Plane,
  eases: Planes,
  run: number,
): number[] {
  const chain = this.thread.x;
  const item = this.constants.segments[this.thread.y][0];
  const ease = eases[0][item][chain];
  const newEase = eases[1][item][chain];

  // Π (1 + a·e), over all responses.
  let total = 1;
  let totalExponent = 0;
  let newTotal = 1;
  let newTotalExponent = 0;
  // Π (1 + r·e), over one label's responses: the numerator if that label is the key.
  let match = 1;
  let matchExponent = 0;
  let newMatch = 1;
  let newMatchExponent = 0;
  // The same for No, set aside while Yes is multiplied.
  let noMatch = 1;
  let noExponent = 0;
  let noChange = 0;

  let entry = this.output.x; // The only start that leaves a local an integer.
  entry = this.constants.segments[this.thread.y][1];
  for (let label = 0; label < 2; label++) {
    if (label === 1) {
      noMatch = match;
      noExponent = matchExponent;
      noChange =
        Math.log(newMatch / match) + (newMatchExponent - matchExponent) * this.constants.logStep;
      match = 1;
      matchExponent = 0;
      newMatch = 1;
      newMatchExponent = 0;
    }
    const end = this.constants.segments[this.thread.y][label + 2];
    while (entry < end) {
      const pause = Math.min(end, entry + run);
      while (entry < pause) {
        const at = this.constants.others[entry] * this.output.x + chain;
        const odds = label === 0 ? noOdds[at] : yesOdds[at];
        const ability = abilities[at];
        match *= 1 + odds * ease;
        newMatch *= 1 + odds * newEase;
        total *= 1 + ability * ease;
        newTotal *= 1 + ability * newEase;
        entry++;
      }
      matchExponent += match > 1 ? 1 : 0;
      match *= match > 1 ? this.constants.shrink : 1;
      newMatchExponent += newMatch > 1 ? 1 : 0;
      newMatch *= newMatch > 1 ? this.constants.shrink : 1;
      totalExponent += total > 1 ? 1 : 0;
      total *= total > 1 ? this.constants.shrink : 1;
      newTotalExponent += newTotal > 1 ? 1 : 0;
      newTotal *= newTotal > 1 ? this.constants.shrink : 1;
    }
  }

  const evidence =
    Math.log(match / noMatch) + (matchExponent - noExponent) * this.constants.logStep;
  const yesChange =
    Math.log(newMatch / match) + (newMatchExponent - matchExponent) * this.constants.logStep;
  const totalChange =
    Math.log(newTotal / total) + (newTotalExponent - totalExponent) * this.constants.logStep;
  return [evidence, noChange - totalChange, yesChange - totalChange];
}

/** Where difficulty is fixed (e = 1): the log-likelihood ratio of a Yes key to a No key. */
export function columnEvidence(
  this: LineContext,
  noOdds: Plane,
  yesOdds: Plane,
  run: number,
): number {
  const chain = this.thread.x;
  let match = 1;
  let noMatch = 1;
  let exponent = 0;

  let entry = this.output.x; // The only start that leaves a local an integer.
  entry = this.constants.segments[this.thread.y][1];
  for (let label = 0; label < 2; label++) {
    if (label === 1) {
      noMatch = match;
      match = 1;
      exponent = -exponent;
    }
    const end = this.constants.segments[this.thread.y][label + 2];
    while (entry < end) {
      const pause = Math.min(end, entry + run);
      while (entry < pause) {
        const at = this.constants.others[entry] * this.output.x + chain;
        match *= 1 + (label === 0 ? noOdds[at] : yesOdds[at]);
        entry++;
      }
      exponent += match > 1 ? 1 : 0;
      match *= match > 1 ? this.constants.shrink : 1;
    }
  }
  return Math.log(match / noMatch) + exponent * this.constants.logStep;
}
