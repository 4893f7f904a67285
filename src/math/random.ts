/** Random streams. Each is named by the run's seed and its purpose, and depends on nothing else. */
import seedrandom from 'seedrandom';
import { normalize } from './special.js';

/** Gives numbers strictly between 0 and 1. */
export type Random = () => number;

const TWO_TO_32 = 2 ** 32;

/**
 * 128 well-mixed bits from which to start the stream `name`, such as `chain 7`. They come from
 * seedrandom's default generator, which is slow but keeps similar names unrelated.
 */
function streamKey(seed: string, name: string): Uint32Array {
  const mixer = seedrandom(`${name}\0${seed}\0`);
  return Uint32Array.from({ length: 4 }, () => mixer.int32());
}

/** The key of a chain's stream, on every engine. Chains count from 0 over the whole run. */
export function chainKey(seed: string, chain: number): Uint32Array {
  return streamKey(seed, `chain ${chain}`);
}

export function randomStream(seed: string, name: string): Random {
  const generator = seedrandom.alea(streamKey(seed, name).join());
  return () => generator() + 0.5 / TWO_TO_32;
}

/** A seed for a run that was given none: short enough to type again. */
export function pickSeed(): string {
  return String(crypto.getRandomValues(new Uint32Array(1))[0] % 1e9);
}

export function drawNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

/** The logarithm of a Gamma(shape, 1) draw (Marsaglia & Tsang 2000). Small shapes would underflow. */
export function drawLogGamma(random: Random, shape: number): number {
  if (shape < 1) return drawLogGamma(random, shape + 1) + Math.log(random()) / shape;
  const centre = shape - 1 / 3;
  for (;;) {
    const normal = drawNormal(random);
    const cube = (1 + normal / Math.sqrt(9 * centre)) ** 3;
    if (
      cube > 0 &&
      Math.log(random()) < 0.5 * normal * normal + centre * (1 - cube + Math.log(cube))
    ) {
      return Math.log(centre * cube);
    }
  }
}

/** The logit of a Beta(alpha, beta) draw. */
export function drawBetaLogit(random: Random, alpha: number, beta: number): number {
  return drawLogGamma(random, alpha) - drawLogGamma(random, beta);
}

export function drawDirichlet(random: Random, shapes: readonly number[]): number[] {
  return normalize(shapes.map((shape) => drawLogGamma(random, shape))).weights;
}

/** An index, with a chance in proportion to its weight. */
export function drawCategory(random: Random, weights: readonly number[]): number {
  let rest = random() * weights.reduce((sum, weight) => sum + weight);
  return weights.findIndex((weight) => (rest -= weight) < 0);
}
