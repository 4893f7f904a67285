/** A replicate's random numbers follow from its draw's keys alone, so any thread can make them. */
import { randomStream } from '../../math/random.js';
import type { Staged } from '../formulas/stage.js';
import type { PickedDraws } from '../subsample.js';

type DrawKeys = readonly [number, number];

/** The draws that are checked, and their random streams. */
export interface Subsample extends PickedDraws {
  readonly distribution: Staged;
  readonly keys: readonly DrawKeys[];
}

export function createDrawKeys(seed: string, name: string, draws: number): DrawKeys[] {
  const random = randomStream(seed, name);
  const word = (): number => (random() * 2 ** 32) | 0;
  return Array.from({ length: draws }, () => [word(), word()]);
}
