/**
 * The passes along a respondent's row, in the notation of cells.ts. They leave out Π G(x), which
 * the host gets from the row's counts of Yes and No.
 */
import type { LineContext, Plane, Planes } from '../context.js';

/**
 * The row's log-likelihood, then its change under the proposal, each as a logarithm and an
 * exponent: Π G(x) may cancel most of their sum, so the host adds them in float64.
 * No factor is under 1, and `run` of them multiply to less than 1 / `shrink`.
 */
export function rowLikelihoods(
  this: LineContext,
  current: Planes,
  proposed: Planes,
  signedEases: Plane,
  run: number,
): number[] {
  const chain = this.thread.x;
  const respondent = this.constants.segments[this.thread.y][0];
  const ability = current[2][respondent][chain];
  const newAbility = proposed[2][respondent][chain];

  // The likelihood is Π (1 + r·e·[x = z]) over Π (1 + a·e).
  let match = 1;
  let total = 1;
  let exponent = 0;
  let newMatch = 1;
  let newTotal = 1;
  let newExponent = 0;

  let entry = this.output.x; // The only start that leaves a local an integer.
  entry = this.constants.segments[this.thread.y][1];
  for (let label = 0; label < 2; label++) {
    const halfOdds = 0.5 * current[label][respondent][chain];
    const newHalfOdds = 0.5 * proposed[label][respondent][chain];
    const sign = label === 0 ? -1 : 1;
    const end = this.constants.segments[this.thread.y][label + 2];
    while (entry < end) {
      const pause = Math.min(end, entry + run);
      while (entry < pause) {
        const at = this.constants.others[entry] * this.output.x + chain;
        const signedEase = signedEases[at];
        const ease = Math.abs(signedEase);
        const twiceEaseIfKey = ease + sign * signedEase;
        match *= 1 + halfOdds * twiceEaseIfKey;
        newMatch *= 1 + newHalfOdds * twiceEaseIfKey;
        total *= 1 + ability * ease;
        newTotal *= 1 + newAbility * ease;
        entry++;
      }
      exponent += match > 1 ? 1 : 0;
      match *= match > 1 ? this.constants.shrink : 1;
      exponent -= total > 1 ? 1 : 0;
      total *= total > 1 ? this.constants.shrink : 1;
      newExponent += newMatch > 1 ? 1 : 0;
      newMatch *= newMatch > 1 ? this.constants.shrink : 1;
      newExponent -= newTotal > 1 ? 1 : 0;
      newTotal *= newTotal > 1 ? this.constants.shrink : 1;
    }
  }

  const logarithm = Math.log(match / total);
  return [logarithm, exponent, Math.log(newMatch / newTotal) - logarithm, newExponent - exponent];
}

/** Where difficulty is fixed: how many of the row's Nos, and of its Yeses, agree with the key. */
export function rowAgreements(this: LineContext, keys: Plane): number[] {
  const chain = this.thread.x;
  let nos = 0;
  let yeses = 0;

  let entry = this.output.x; // The only start that leaves a local an integer.
  entry = this.constants.segments[this.thread.y][1];
  const firstYes = this.constants.segments[this.thread.y][2];
  const end = this.constants.segments[this.thread.y][3];
  while (entry < firstYes) {
    const at = this.constants.others[entry] * this.output.x + chain;
    nos += 1 - keys[at];
    entry++;
  }
  while (entry < end) {
    const at = this.constants.others[entry] * this.output.x + chain;
    yeses += keys[at];
    entry++;
  }
  return [nos, yeses];
}
