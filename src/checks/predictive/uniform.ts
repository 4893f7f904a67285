/** Random numbers for replicates: a function of the draw and the response, so any thread can make them. */
import { randomStream } from '../../math/random.js';

const TWO_TO_32 = 2 ** 32;

/** Two words for each draw. */
export function createDrawKeys(seed: string, name: string, draws: number): Int32Array {
  const random = randomStream(seed, name);
  return Int32Array.from({ length: 2 * draws }, () => random() * TWO_TO_32);
}

/** MurmurHash3's finaliser: each bit of the word changes each bit of the result half the time. */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Strictly between 0 and 1. */
export function uniformAt(keys: Int32Array, draw: number, response: number): number {
  const word = scramble(scramble((response + keys[2 * draw]) | 0) ^ keys[2 * draw + 1]);
  return (word + 0.5) / TWO_TO_32 + 0.5;
}
