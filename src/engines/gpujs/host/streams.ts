import seedrandom from 'seedrandom';
import { chainKey, type Random } from '../../../math/random.js';

/** Alea gives multiples of 2⁻³², from 0. Half a step keeps them strictly between 0 and 1. */
const HALF_STEP = 2 ** -33;

const FIELDS = ['c', 's0', 's1', 's2'] as const;

/** One seedrandom stream for each of some consecutive chains, with a state that can be saved. */
export class Streams {
  private generators: seedrandom.StatefulPRNG<seedrandom.State.Alea>[];

  /** @param firstChain Counted over the whole run. */
  constructor(seed: string, firstChain: number, chains: number) {
    this.generators = Array.from({ length: chains }, (_, chain) =>
      seedrandom.alea(chainKey(seed, firstChain + chain).join(), { state: true }),
    );
  }

  uniform(chain: number): number {
    return this.generators[chain]() + HALF_STEP;
  }

  of(chain: number): Random {
    return () => this.uniform(chain);
  }

  /** Draws a category for each slot of `target`, from chances given as `[category][slot]`. */
  drawCategories(chances: Float64Array, target: Float64Array): void {
    const [chains, slots] = [this.generators.length, target.length];
    for (let first = 0; first < slots; first += chains) {
      for (let chain = 0; chain < chains; chain++) {
        let rest = this.uniform(chain);
        let category = 0;
        for (let at = first + chain; at < chances.length - slots; at += slots)
          category += Number((rest -= chances[at]) > 0);
        target[first + chain] = category;
      }
    }
  }

  /** `[entry][chain]`. */
  save(): Float64Array {
    const states = this.generators.map((generator) => generator.state());
    return Float64Array.from(FIELDS.flatMap((field) => states.map((state) => state[field])));
  }

  restore(saved: Float64Array): void {
    const chains = this.generators.length;
    this.generators = this.generators.map((_, chain) => {
      const [c, s0, s1, s2] = FIELDS.map((_, entry) => saved[entry * chains + chain]);
      return seedrandom.alea('', { state: { c, s0, s1, s2 } });
    });
  }
}
