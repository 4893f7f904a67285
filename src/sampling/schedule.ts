/** Warm-up as a series of windows, after each of which the proposals are fitted again. */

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
 * A learned base rate is held for the first third. Freed at once, it can run away to a constant
 * key before the abilities have found a real one.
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

/** Among this many respondents and items, some are always far out in a tail. */
const MANY_UNITS = { count: 2000, walkPeriod: 4 };

/**
 * The independence proposal mixes best for a typical unit, and the random walk frees one that is
 * stuck in a tail. The worst unit decides when a run stops, so with many, walks are more frequent.
 */
export function walkPeriodFor({ groups }: Pick<Model, 'groups'>): number | undefined {
  const units = groups.reduce((sum, group) => sum + group.units, 0);
  return units > MANY_UNITS.count ? MANY_UNITS.walkPeriod : undefined;
}
