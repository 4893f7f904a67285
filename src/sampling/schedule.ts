/** Warm-up as a series of windows, after each of which the proposals are fitted again. */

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
