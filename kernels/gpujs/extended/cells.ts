/**
 * The extended model's kernels, in the notation of ../gcm/cells.ts. G(x) is now the chance that a
 * respondent who does not know gives x, be it one of the item's choices or "don't know".
 *
 * A line here is a cell: the responses of one row or column that share a label. In a row they also
 * share their choices, and so G(x) and r(x). Where cultures are latent, `thread.x` runs over
 * `[culture][chain]`. No factor is under 1, and `run` of them multiply to less than 1 / `shrink`.
 */
import type { LineContext, Plane } from '../context.js';

type CellContext<Constants> = LineContext & { readonly constants: Constants };

/** log Π (1 + r·e·[x = z]) / (1 + a·e): the log-likelihood of a row's cell, but for Π G(x). */
export function rowCellLikelihood(
  this: CellContext<{ readonly labels: readonly number[] }>,
  odds: Plane,
  abilities: Plane,
  eases: Plane,
  keys: Plane,
  run: number,
): number {
  const lane = this.thread.x;
  const cell = this.constants.segments[this.thread.y][0];
  const label = this.constants.labels[cell];
  const ownOdds = odds[cell * this.output.x + lane];
  const ability = abilities[cell * this.output.x + lane];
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
      const ease = eases[at];
      // Labels are whole numbers, so this is 1 if they are the same, and else 0.
      const isKey = 1 - Math.min(1, Math.abs(keys[at] - label));
      match *= 1 + ownOdds * ease * isKey;
      total *= 1 + ability * ease;
      entry++;
    }
    exponent += match > 1 ? 1 : 0;
    match *= match > 1 ? this.constants.shrink : 1;
    exponent -= total > 1 ? 1 : 0;
    total *= total > 1 ? this.constants.shrink : 1;
  }
  return Math.log(match / total) + exponent * this.constants.logStep;
}

/**
 * For a column's cell: log Π (1 + r·e), which counts if its label is the key, and log Π (1 + a·e).
 * `others` holds each response's row cell, whose r and a are 0 outside the respondent's culture.
 */
export function columnCellProducts(
  this: CellContext<{ readonly columns: readonly number[] }>,
  odds: Plane,
  abilities: Plane,
  eases: Plane,
  run: number,
): number[] {
  const lane = this.thread.x;
  const cell = this.constants.segments[this.thread.y][0];
  const column = this.constants.columns[cell];
  const ease = eases[column * this.output.x + lane];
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
  return [
    Math.log(match) + matchExponent * this.constants.logStep,
    Math.log(total) + totalExponent * this.constants.logStep,
  ];
}
