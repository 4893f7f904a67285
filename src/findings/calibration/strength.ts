/** Up to this misfit z nothing is adjusted, and from twice this on, all is. */
export const TOLERATED_MISFIT = 2;

export function strengthAt(z: number): number {
  return Math.max(0, Math.min(1, z / TOLERATED_MISFIT - 1));
}
