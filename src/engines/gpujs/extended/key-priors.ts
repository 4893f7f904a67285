/** The keys' chances before their responses are seen, and the base rate's own step. */
import { NO, offers, YES } from '../../../data/responses.js';
import { drawLogGamma, type Random } from '../../../math/random.js';
import { LOGIT_BOUND } from '../../../models/beta-prior.js';
import { constraintsOf } from '../../../models/gcm/constraints.js';
import type { Streams } from '../host/streams.js';
import type { Step } from '../sampler.js';
import type { CohortState, Model } from './state.js';

/** Among many labels, it is a rate that is still a float32. */
export function leastBaseRate({ labels }: Model): number {
  return Math.exp(labels > 2 ? -80 : -LOGIT_BOUND);
}

/** Items whose keys have one prior. */
export interface KeyKind {
  readonly offered: readonly number[];
  /** By label: the keys' chances, if they are known or have a prior of their own. */
  readonly own: readonly number[] | null;
  /** How many of an item's keys are draws at the base rate. A known answer is one for all cultures. */
  readonly drawsPerItem: number;
}

export interface KeyKinds {
  readonly kinds: readonly KeyKind[];
  readonly ofItem: Uint32Array;
}

export function sortKeys({ data, labels, specification }: Model): KeyKinds {
  const { known, keyPriors } = constraintsOf(specification);
  const all = Array.from({ length: labels }, (_, label) => label);
  const describe = (item: number): KeyKind => {
    const offered = all.filter((label) => offers(data, item, label));
    const [answer, yes] = [known[item], keyPriors[item]];
    if (answer !== undefined)
      return { offered, own: all.map((label) => Number(label === answer)), drawsPerItem: 1 };
    if (yes !== undefined) return { offered, own: [1 - yes, yes], drawsPerItem: 0 };
    return { offered, own: null, drawsPerItem: specification.cultures };
  };

  const kinds: KeyKind[] = [];
  const places = new Map<string, number>();
  const ofItem = new Uint32Array(data.byItem.count).map((_, item) => {
    const name = [data.choices?.[item], known[item], keyPriors[item]].join();
    const place = places.get(name) ?? kinds.push(describe(item)) - 1;
    places.set(name, place);
    return place;
  });
  return { kinds, ofItem };
}

export class KeyPriors {
  /** `[kind][label][culture][chain]`, as of the last `update`. "Don't know" has a place, and no chance. */
  readonly chances: Float64Array;

  constructor(
    private readonly state: CohortState,
    readonly sorted: KeyKinds,
  ) {
    this.chances = new Float64Array(this.firstOf(sorted.kinds.length));
  }

  /** Where a kind's chances begin. */
  firstOf(kind: number): number {
    return kind * (this.state.model.labels + 1) * this.state.shares.length;
  }

  update(): void {
    const { chains, shares, baseRates } = this.state;
    const lanes = shares.length;
    this.sorted.kinds.forEach(({ offered, own }, kind) => {
      for (let chain = 0; chain < chains; chain++) {
        const total = this.offeredRate(offered, chain);
        for (const label of offered) {
          const first = this.firstOf(kind) + label * lanes;
          const chance = own ? own[label] : baseRates[label * chains + chain] / total;
          for (let lane = chain; lane < lanes; lane += chains) this.chances[first + lane] = chance;
        }
      }
    });
  }

  /** The base rates' total over some labels. */
  offeredRate(offered: readonly number[], chain: number): number {
    const { chains, baseRates } = this.state;
    let total = 0;
    for (const label of offered) total += baseRates[label * chains + chain];
    return total;
  }

  /** `[kind][label][chain]`: how many keys there are, with a known answer counted once. */
  countKeys(): Uint32Array {
    const { chains, model, keys } = this.state;
    const { kinds, ofItem } = this.sorted;
    const { cultures } = model.specification;
    const counts = new Uint32Array(kinds.length * model.labels * chains);
    for (let item = 0; item < ofItem.length; item++) {
      const first = ofItem[item] * model.labels;
      for (let culture = 0; culture < (kinds[ofItem[item]].drawsPerItem || cultures); culture++) {
        for (let chain = 0, slot = (item * cultures + culture) * chains; chain < chains; chain++)
          counts[(first + keys[slot + chain]) * chains + chain]++;
      }
    }
    return counts;
  }
}

/** The base rate's Dirichlet prior, by label. */
export function baseRateShapes({ labels, specification }: Model): number[] {
  const { alpha, beta } = specification.priors.baseRate;
  const shapes = new Array<number>(labels).fill(alpha);
  [shapes[NO], shapes[YES]] = [beta, alpha];
  return shapes;
}

/**
 * A key's chance is its rate over those of its item's choices, which a Dirichlet is not conjugate
 * to. So the rates are scaled to independent Gammas, and each key gets an exponential waiting time
 * at its choices' total rate; given those, the rates are Gammas again.
 */
export function baseRateStep(state: CohortState, priors: KeyPriors, streams: Streams): Step {
  const { chains, model, baseRates } = state;
  const shapes = baseRateShapes(model);
  const least = leastBaseRate(model);
  const drawGamma = (random: Random, shape: number): number =>
    Math.exp(drawLogGamma(random, shape));

  const redraw = (chain: number, counts: Uint32Array): void => {
    const random = streams.of(chain);
    const rates = shapes.map((_, label) => baseRates[label * chains + chain]);
    for (const linked of model.linkedLabels) {
      const shape = linked.reduce((sum, label) => sum + shapes[label], 0);
      const scale = drawGamma(random, shape) / priors.offeredRate(linked, chain);
      for (const label of linked) rates[label] *= scale;
    }

    const [seen, waited] = [[...shapes], shapes.map(() => 1)];
    priors.sorted.kinds.forEach(({ offered, drawsPerItem }, kind) => {
      if (drawsPerItem === 0) return;
      let [keys, rate] = [0, 0];
      for (const label of offered) {
        const count = counts[(kind * model.labels + label) * chains + chain];
        seen[label] += count;
        keys += count;
        rate += rates[label];
      }
      const wait = drawGamma(random, keys) / rate;
      for (const label of offered) waited[label] += wait;
    });

    const drawn = seen.map((shape, label) => drawGamma(random, shape) / waited[label]);
    const total = drawn.reduce((sum, rate) => sum + rate);
    if (!(Math.min(...drawn) / total >= least)) return;
    drawn.forEach((rate, label) => (baseRates[label * chains + chain] = rate / total));
  };

  return ({ holdPopulation }) => {
    if (holdPopulation) return;
    const counts = priors.countKeys();
    for (let chain = 0; chain < chains; chain++) redraw(chain, counts);
  };
}
