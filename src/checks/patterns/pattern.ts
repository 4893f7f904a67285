/** What the responses alone say against a single key. It needs no fit, and grows as the responses do. */
import type { Responses } from '../../data/responses.js';
import { leastZ, momentsOf, Residuals, zOf } from './agreement.js';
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

export function findPattern(data: Responses): Pattern | null {
  const residuals = new Residuals(data);
  const moments = momentsOf(residuals);
  const [z, least] = [zOf(moments), leastZ(moments)];
  const order = z > least && findOrder(data);
  if (order) return { kind: 'ratings', order };
  // Camps with opposite keys cancel out, and would pass for guessers.
  const camps = findCamps(residuals);
  if (camps) return { kind: 'camps', camps };
  if (lookLikeGrades(data)) return { kind: 'grades' };
  if (z > least && lookLikeMarks(data)) return { kind: 'marks' };
  return z > least ? null : { kind: z < -least ? 'opposed' : 'guessing' };
}
