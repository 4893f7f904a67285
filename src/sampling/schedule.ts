/** Warm-up as a series of windows, after each of which the proposals are fitted again. */

import { needsLangevin } from '../model/blocks.js';
import type { Model } from '../models/model.js';

export interface WarmupWindow {
  readonly sweeps: number;
  readonly walkOnly: boolean;
  readonly holdPopulation: boolean;
}

/**
 * Short windows come first, while the chains are still travelling: their spread then reflects the
 * distance covered, so steps grow until they arrive. The long last one gives the final proposals.
 *
 * Global variables are held for the first third. Freed at once, they can run away to explain
 * everything alone, before the respondents and items have found their places.
 */
const PLAN = [
  { endsAt: 0.04, walkOnly: true, holdPopulation: true },
  { endsAt: 0.08, walkOnly: true, holdPopulation: true },
  { endsAt: 0.13, walkOnly: true, holdPopulation: true },
  { endsAt: 0.21, walkOnly: false, holdPopulation: true },
  { endsAt: 0.33, walkOnly: false, holdPopulation: true },
  { endsAt: 0.48, walkOnly: false, holdPopulation: false },
  { endsAt: 0.68, walkOnly: false, holdPopulation: false },
  { endsAt: 1, walkOnly: false, holdPopulation: false },
];

/** A shorter window tells nothing about a spread, so it joins the next. */
const SHORTEST_WINDOW = 5;

export function warmupWindows(sweeps: number): WarmupWindow[] {
  const windows: WarmupWindow[] = [];
  let done = 0;
  for (const { endsAt, walkOnly, holdPopulation } of PLAN) {
    const end = Math.round(endsAt * sweeps);
    if (end - done < (endsAt === 1 ? 1 : SHORTEST_WINDOW)) continue;
    windows.push({
      sweeps: end - done,
      walkOnly: walkOnly || windows.length === 0,
      holdPopulation,
    });
    done = end;
  }
  return windows;
}

const WALK_PERIOD = { least: 4, most: 16 };

/**
 * Where lines are long, a unit's conditional is close to its marginal, which the jump fits. Where one
 * side's are short, the other side's conditionals are narrow and wander, and a walk follows them better.
 * So the period is the mean length of the shorter lines, unless a busy side has its own step for that.
 */
export function walkPeriodFor({ data: { count, respondents, items }, posterior }: Model): number {
  if (posterior.blocks.some((block) => needsLangevin(posterior, block))) return WALK_PERIOD.most;
  const length = Math.floor(count / Math.max(respondents.length, items.length));
  return Math.min(WALK_PERIOD.most, Math.max(WALK_PERIOD.least, length));
}
