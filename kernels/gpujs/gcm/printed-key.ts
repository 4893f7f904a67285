/** Eq. 12 as printed, in the notation of cells.ts. docs/paper.md says why it is not a Gibbs step. */
import type { LineContext, Plane } from '../context.js';

/**
 * Σ ±logit p down an item's column: plus for a Yes, minus for a No. Here p is the chance of a right
 * response if the key stays as it is, z, so that p / (1 − p) = (e + 1 / r(z)) · r(1 − z).
 */
export function printedEvidence(
  this: LineContext,
  noOdds: Plane,
  yesOdds: Plane,
  signedEases: Plane,
): number {
  const chain = this.thread.x;
  let item = this.output.x; // The only start that leaves a local an integer.
  item = this.constants.segments[this.thread.y][0];
  const signedEase = signedEases[item * this.output.x + chain];
  const ease = Math.abs(signedEase);
  let evidence = 0;

  let entry = this.output.x;
  entry = this.constants.segments[this.thread.y][1];
  for (let label = 0; label < 2; label++) {
    const sign = label === 0 ? -1 : 1;
    const end = this.constants.segments[this.thread.y][label + 2];
    while (entry < end) {
      const at = this.constants.others[entry] * this.output.x + chain;
      const keyOdds = signedEase > 0 ? yesOdds[at] : noOdds[at];
      const otherOdds = signedEase > 0 ? noOdds[at] : yesOdds[at];
      evidence += sign * Math.log((ease + 1 / keyOdds) * otherOdds);
      entry++;
    }
  }
  return evidence;
}
