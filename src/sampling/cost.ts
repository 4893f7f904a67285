import type { Responses } from '../data/responses.js';

/** Proposing for a respondent or an item takes about as long as this many responses. */
const RESPONSES_PER_LINE = 25;

/** The work in one sweep of one chain, counted in responses. Defaults follow it, never a clock. */
export function sweepCost(data: Responses): number {
  return data.count + RESPONSES_PER_LINE * (data.respondents.length + data.items.length);
}
