/** What the responses alone say against a single key. It needs no fit. */
import { partOf } from '../../data/part.js';
import type { Responses } from '../../data/responses.js';
import { leastZ, Residuals, zOf } from '../../estimators/screen/agreement.js';
import { Screen } from '../../estimators/screen/screen.js';
import { findCamps } from './camps.js';
import { lookLikeGrades } from './grades.js';
import { findOrder } from './order.js';
import { lookLikeMarks } from './scores.js';

export type Pattern =
  /** Respondents agree no more than guessers do; or clearly less. */
  | { readonly kind: 'guessing' | 'opposed' | 'marks' | 'grades' }
  | { readonly kind: 'ratings'; readonly order: readonly number[] }
  /** By respondent, 0 or 1. */
  | { readonly kind: 'camps'; readonly camps: Uint8Array };

/** Responses. Each pattern is found as surely among a tenth as many. */
const ENOUGH = 2 ** 16;

/** A part of a large table shows the kind of its responses. Only the whole can show that they have no key, or name the camps. */
export function findPattern(whole: Responses): Pattern | null {
  const { data } = partOf(whole, ENOUGH);
  const pattern = patternIn(data, whole);
  const isSettled = pattern === null || ['marks', 'grades', 'ratings'].includes(pattern.kind);
  return isSettled || data === whole ? pattern : patternIn(whole, whole);
}

/** Whether they look like the marks or the grades of a test. */
export function lookLikeScores(whole: Responses): boolean {
  const { data } = partOf(whole, ENOUGH);
  return lookLikeMarks(new Screen(data), whole) || lookLikeGrades(data, whole);
}

function patternIn(data: Responses, whole: Responses): Pattern | null {
  const residuals = new Residuals(data);
  const moments = residuals.moments();
  const [z, least] = [zOf(moments), leastZ(moments)];
  const order = z > least && findOrder(data);
  if (order) return { kind: 'ratings', order };
  // Camps with opposite keys cancel out, and would pass for guessers.
  const camps = findCamps(residuals);
  if (camps) return { kind: 'camps', camps };
  if (lookLikeGrades(data, whole)) return { kind: 'grades' };
  if (z > least && lookLikeMarks(residuals, whole)) return { kind: 'marks' };
  return z > least ? null : { kind: z < -least ? 'opposed' : 'guessing' };
}
