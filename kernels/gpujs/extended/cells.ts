/**
 * The extended model's kernels, in the notation of ../gcm/cells.ts. G(x) is now the chance that a
 * respondent who does not know gives x, be it one of the item's choices or "don't know".
 *
 * A line here is a cell: the responses of one row or column that share a label. In a row they also
 * share their choices, and so G(x) and r(x). `others` holds each response's cell on the other side.
 * A column cell's signed ease is −e unless its label is the key. Where cultures are latent,
 * `thread.x` runs over `[culture][chain]`.
 *
 * No factor is under 1, and `run` of them multiply to less than 1 / `shrink`. Each product comes
 * back as a mantissa and an exponent.
 */
import type { LineContext, Plane } from '../context.js';

/** Π (1 + r·e·[x = z]) / (1 + a·e): the likelihood of a row's cell, but for Π G(x). */
export function rowCellLikelihood(
  this: LineContext,
  odds: Plane,
  abilities: Plane,
  signedEases: Plane,
  run: number,
): number[] {
  const lane = this.thread.x;
  const own = this.constants.segments[this.thread.y][0] * this.output.x + lane;
  const halfOdds = 0.5 * odds[own];
  const ability = abilities[own];
  let match = 1;
  let total = 1;
  let exponent = 0;

  let entry = this.output.x; // The only start that leaves a local an integer.
  entry = this.constants.segments[this.thread.y][1];
  const end = this.constants.segments[this.thread.y][2];
  while (entry < end) {
    const pause = Math.min(end, entry + run);
    while (entry < pause) {
      const at = this.constants.others[entry] * this.output.x + lane;
      const signedEase = signedEases[at];
      const ease = Math.abs(signedEase);
      match *= 1 + halfOdds * (ease + signedEase);
      total *= 1 + ability * ease;
      entry++;
    }
    exponent += match > 1 ? 1 : 0;
    match *= match > 1 ? this.constants.shrink : 1;
    exponent -= total > 1 ? 1 : 0;
    total *= total > 1 ? this.constants.shrink : 1;
  }
  return [match / total, exponent];
}

/**
 * For a column's cell: Π (1 + r·e), which counts if its label is the key, and Π (1 + a·e).
 * Outside a respondent's culture, r and a are 0.
 */
export function columnCellProducts(
  this: LineContext,
  odds: Plane,
  abilities: Plane,
  signedEases: Plane,
  run: number,
): number[] {
  const lane = this.thread.x;
  const own = this.constants.segments[this.thread.y][0] * this.output.x + lane;
  const ease = Math.abs(signedEases[own]);
  let match = 1;
  let matchExponent = 0;
  let total = 1;
  let totalExponent = 0;

  let entry = this.output.x; // The only start that leaves a local an integer.
  entry = this.constants.segments[this.thread.y][1];
  const end = this.constants.segments[this.thread.y][2];
  while (entry < end) {
    const pause = Math.min(end, entry + run);
    while (entry < pause) {
      const at = this.constants.others[entry] * this.output.x + lane;
      match *= 1 + odds[at] * ease;
      total *= 1 + abilities[at] * ease;
      entry++;
    }
    matchExponent += match > 1 ? 1 : 0;
    match *= match > 1 ? this.constants.shrink : 1;
    totalExponent += total > 1 ? 1 : 0;
    total *= total > 1 ? this.constants.shrink : 1;
  }
  return [match, matchExponent, total, totalExponent];
}
