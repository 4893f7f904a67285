/**
 * Up to this misfit z nothing is adjusted. z is the larger of two standard normals at worst, so a model
 * that fits would pass 2 about one time in twenty.
 */
export const TOLERATED_MISFIT = 2.5;
const FULL_MISFIT = 4;

export function strengthAt(z: number): number {
  return Math.max(0, Math.min(1, (z - TOLERATED_MISFIT) / (FULL_MISFIT - TOLERATED_MISFIT)));
}
