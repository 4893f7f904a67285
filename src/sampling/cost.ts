import type { Responses } from '../data/responses.js';
import type { Model } from '../models/model.js';

/** What a plain yes/no model takes for a response. */
export const OPERATIONS_PER_RESPONSE = 30;

/** Proposing for a respondent or an item takes about as long as this many responses. */
const RESPONSES_PER_LINE = 25;

/** The work in one sweep of one chain, counted in responses. Defaults follow it, never a clock. */
export function sweepCost(data: Responses): number {
  return data.count + RESPONSES_PER_LINE * (data.respondents.length + data.items.length);
}

/** How many times `sweepCost` a model's sweep is. It is whole, and 1 for the paper's models. */
export function relativeCost(model: Model): number {
  const responses = model.operations() / OPERATIONS_PER_RESPONSE;
  return Math.max(1, Math.round(responses / sweepCost(model.data)));
}

/** With fewer units than this, a whole assessment is cheap enough. */
const FEWEST_TO_PILOT = 2000;

/** Whether the data are sparse and large enough for pilot.ts to size a run. */
export function isPiloted({ posterior, data }: Model): boolean {
  const units = Math.max(data.respondents.length, data.items.length);
  return posterior.busySide !== null && units >= FEWEST_TO_PILOT;
}
