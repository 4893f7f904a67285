/** The state of a group of particles, or of chains. The kernel works on four of them at a time. */
import { LANES } from '../../engines/simd/image.js';
import type { Random } from '../../math/random.js';
import type { Frame } from './frame.js';

/** Where a bundle's vectors lie. The difficulties follow, then the abilities, then the biases. */
export const BASE_RATE = 0;
export const YES_KEYS = 1;
export const DIFFICULTIES = 2;

export const RANDOM_WORDS = 4 * LANES;

const FIRST_CAPACITY = 16;

export class Particles {
  respondents = 0;
  /** Logits, but for the count of Yes keys, as `[bundle][vector][lane]`. */
  values: Float32Array;
  /** A stream belongs to its place, and not to the particle that is there. */
  readonly streams: Uint32Array;
  private capacity = FIRST_CAPACITY;

  /** @param count A multiple of `LANES`. */
  constructor(
    private readonly frame: Frame,
    readonly count: number,
    random: Random,
  ) {
    this.values = new Float32Array(count * this.vectors);
    this.streams = Uint32Array.from({ length: this.bundles * RANDOM_WORDS }, () =>
      Math.floor(random() * 2 ** 32),
    );
  }

  get bundles(): number {
    return this.count / LANES;
  }

  /** The vector that holds one coordinate of a respondent. */
  vectorOf(dimension: number, respondent: number): number {
    const first = DIFFICULTIES + this.frame.difficultyPriors.length;
    return first + dimension * this.capacity + respondent;
  }

  slot(particle: number, vector: number): number {
    const lane = particle % LANES;
    return (particle - lane) * this.vectors + vector * LANES + lane;
  }

  /** Some consecutive vectors of one bundle. */
  run(bundle: number, vector: number, length: number): Float32Array {
    const start = this.slot(bundle * LANES, vector);
    return this.values.subarray(start, start + length * LANES);
  }

  /** Sets one value of every particle. */
  fill(vector: number, valueOf: (particle: number) => number): void {
    for (let particle = 0; particle < this.count; particle++)
      this.values[this.slot(particle, vector)] = valueOf(particle);
  }

  /** Makes room for this many respondents. It does not count them in. */
  reserve(respondents: number): void {
    if (respondents <= this.capacity) return;
    const runs = (): Float32Array[] =>
      Array.from({ length: this.bundles }).flatMap((_, bundle) => [
        this.run(bundle, 0, this.vectorOf(0, this.respondents)),
        this.run(bundle, this.vectorOf(1, 0), (this.frame.dimensions - 1) * this.respondents),
      ]);
    const old = runs();
    this.capacity = Math.max(respondents, 2 * this.capacity);
    this.values = new Float32Array(this.count * this.vectors);
    runs().forEach((run, index) => {
      run.set(old[index]);
    });
  }

  copy(from: number, to: number): void {
    const { values } = this;
    const [source, target] = [this.slot(from, 0), this.slot(to, 0)];
    const end = this.vectors * LANES;
    for (let step = 0; step < end; step += LANES) values[target + step] = values[source + step];
  }

  /** @returns A function that brings back this state, if no respondent has been added since. */
  checkpoint(): () => void {
    const [values, streams] = [this.values.slice(), this.streams.slice()];
    return () => {
      this.values = values;
      this.streams.set(streams);
    };
  }

  /** The logits of these vectors, as `[vector][particle]`. */
  gather(first: number, length: number): Float32Array {
    const logits = new Float32Array(length * this.count);
    for (let particle = 0; particle < this.count; particle++) {
      const start = this.slot(particle, first);
      for (let unit = 0; unit < length; unit++)
        logits[unit * this.count + particle] = this.values[start + unit * LANES];
    }
    return logits;
  }

  private get vectors(): number {
    return this.vectorOf(this.frame.dimensions, 0);
  }
}
