/**
 * With a the odds of an ability, G(x) the chance of guessing x, and "ease" e = 1 / b the inverse
 * odds of a difficulty, every kernel here uses
 *
 *     P(response x | key z) = G(x) · (1 + r(x)·e·[x = z]) / (1 + a·e),    r(x) = a / G(x).
 *
 * A respondent's planes are r(No), r(Yes) and a. An item's signed ease is −e where its key is No.
 */
import type { CellContext, Planes } from '../context.js';

/** The probability of the response that was given. */
export function cellProbability(
  this: CellContext,
  respondents: Planes,
  signedEases: Planes,
): number {
  const chain = this.thread.x;
  const respondent = this.constants.cells[this.thread.y][0];
  const item = this.constants.cells[this.thread.y][1];
  const label = this.constants.cells[this.thread.y][2];

  const ability = respondents[2][respondent][chain];
  const guess = ability / respondents[label][respondent][chain];
  const signedEase = signedEases[0][item][chain];
  const agreeingEase = Math.max(0, label === 0 ? -signedEase : signedEase);
  return (guess + ability * agreeingEase) / (1 + ability * Math.abs(signedEase));
}
