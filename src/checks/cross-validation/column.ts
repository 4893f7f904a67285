/**
 * The pointwise term, p(response | the other responses, parameters), with the item's keys summed
 * out, and so too the respondent's culture if that is not known.
 */
import { forEachInLine, type Lines } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import type { Layout } from '../layout.js';
import type { ParameterDraws } from './parameter-draws.js';

/**
 * One response multiplies a key's weight by under 1e27 if it is yes or no, and else by under 1e55,
 * so this many fit in a float64.
 */
const FACTORS_PER_LOGARITHM = { yesOrNo: 11, other: 5 };

/**
 * One item in every draw. With `knowing` the odds of knowing it (eq. 7), a label is
 * `support` = 1 + knowing × rarity times as likely when it is the key as when it is not.
 *
 * Arrays are `[culture][draw]`.
 */
export class Column {
  private item = 0;
  private readonly ease: Float64Array;
  private readonly scratch: Float64Array[];
  /** By kind: the probabilities that it is the key and that it is not, given all the responses. */
  private readonly isKey: Float64Array[];
  private readonly isNotKey: Float64Array[];
  private readonly drawnKeys: Uint8Array;
  /** Those who answered the item more than once. */
  private readonly repeaters = new Set<number>();

  /** @param memberships From `findMemberships`; `null` unless cultures are latent. */
  constructor(
    private readonly byItem: Lines,
    private readonly layout: Layout,
    private readonly draws: ParameterDraws,
    private readonly memberships: Float32Array | null,
  ) {
    const length = layout.cultures * draws.count;
    const arrays = (count: number, value: number): Float64Array[] =>
      Array.from({ length: count }, () => new Float64Array(length).fill(value));
    this.ease = new Float64Array(length);
    this.scratch = arrays(2, 0);
    // "Don't know" keeps these values.
    this.isKey = arrays(layout.kinds, 0);
    this.isNotKey = arrays(layout.kinds, 1);
    this.drawnKeys = new Uint8Array(length);
  }

  moveTo(item: number): void {
    const { draws } = this;
    this.item = item;
    draws.readEase(item, this.ease);
    for (let label = 0; label < this.layout.labels; label++) {
      draws.readKeyPrior(item, label, this.isKey[label]);
      this.addEvidence(label, this.isKey[label]);
    }
    this.normalize();
    if (this.memberships === null) return;

    draws.readKeys(item, this.drawnKeys);
    const seen = new Set<number>();
    this.repeaters.clear();
    forEachInLine(this.byItem, item, (respondent) =>
      (seen.has(respondent) ? this.repeaters : seen).add(respondent),
    );
  }

  /** The reciprocal of a response's pointwise term, which is the importance ratio for leaving it out. */
  fillRatios(respondent: number, kind: number, ratios: Float64Array): void {
    const { ease, draws, memberships } = this;
    const own = draws.ofRespondent(respondent);
    const { abilityOdds, culture } = own;
    const rarity = draws.rarityAt(own, this.item, kind);
    const [isKey, isNotKey] = [this.isKey[kind], this.isNotKey[kind]];
    // In the drawn culture: the mean of 1 / P(response | key) over the key, given all responses.
    for (let draw = 0; draw < ratios.length; draw++) {
      const cell = culture[draw] * ratios.length + draw;
      const knowing = abilityOdds[draw] * ease[cell];
      const support = 1 + knowing * rarity[draw];
      ratios[draw] = (1 + knowing) * rarity[draw] * (isNotKey[cell] + isKey[cell] / support);
    }
    // That ratio is valid as it is, only noisier. A repeat would have to change cultures with it.
    if (memberships && !this.repeaters.has(respondent))
      this.sumOutCulture(respondent, kind, rarity, memberships, ratios);
  }

  /** Averages each culture's prediction, by its probability given the respondent's other responses. */
  private sumOutCulture(
    respondent: number,
    kind: number,
    rarity: Float32Array,
    memberships: Float32Array,
    ratios: Float64Array,
  ): void {
    const { ease, drawnKeys } = this;
    const { abilityOdds, culture: drawnCulture } = this.draws.ofRespondent(respondent);
    const [isKey, isNotKey] = [this.isKey[kind], this.isNotKey[kind]];
    const first = respondent * ease.length;
    for (let draw = 0; draw < ratios.length; draw++) {
      let weights = 0;
      let predicted = 0;
      for (let culture = 0, cell = draw; cell < ease.length; culture++, cell += ratios.length) {
        const knowing = abilityOdds[draw] * ease[cell];
        const support = 1 + knowing * rarity[draw];
        const unlessKey = 1 / ((1 + knowing) * rarity[draw]);
        const asDrawn = drawnKeys[cell] === kind ? unlessKey * support : unlessKey;
        const weight = memberships[first + cell] / asDrawn;
        weights += weight;
        // Another culture's key has not seen this response.
        predicted +=
          culture === drawnCulture[draw]
            ? weight / ratios[draw]
            : weight * unlessKey * (isNotKey[cell] + isKey[cell] * support);
      }
      ratios[draw] = weights / predicted;
    }
  }

  /** Adds the log support of all who gave `label`, each in their own culture. */
  private addEvidence(label: number, logWeights: Float64Array): void {
    const [products] = this.scratch;
    const { starts, others, labels: kinds } = this.byItem;
    const group = this.item * kinds + label;
    const step = FACTORS_PER_LOGARITHM[kinds === 2 ? 'yesOrNo' : 'other'];
    for (let first = starts[group]; first < starts[group + 1]; first += step) {
      const end = Math.min(first + step, starts[group + 1]);
      products.fill(1);
      for (let index = first; index < end; index++) this.multiplyIn(others[index], label, products);
      for (let cell = 0; cell < products.length; cell++) logWeights[cell] += log(products[cell]);
    }
  }

  private multiplyIn(respondent: number, label: number, products: Float64Array): void {
    const { ease, draws } = this;
    const own = draws.ofRespondent(respondent);
    const { abilityOdds, culture } = own;
    const rarity = draws.rarityAt(own, this.item, label);
    for (let draw = 0; draw < culture.length; draw++) {
      const cell = culture[draw] * culture.length + draw;
      products[cell] *= 1 + abilityOdds[draw] * ease[cell] * rarity[draw];
    }
  }

  /** From log weights in `isKey`. Nothing is found by subtraction, which would lose a tiny probability. */
  private normalize(): void {
    const { labels } = this.layout;
    const [largest, sums] = this.scratch;
    largest.set(this.isKey[0]);
    for (const logs of this.isKey.slice(1, labels))
      for (let cell = 0; cell < logs.length; cell++)
        if (logs[cell] > largest[cell]) largest[cell] = logs[cell];

    // A label's rivals are those before it, and then those after it.
    sums.fill(0);
    for (let label = 0; label < labels; label++) {
      const [weights, rivals] = [this.isKey[label], this.isNotKey[label]];
      for (let cell = 0; cell < sums.length; cell++) {
        rivals[cell] = sums[cell];
        sums[cell] += weights[cell] = exp(weights[cell] - largest[cell]);
      }
    }
    const after = largest.fill(0);
    for (let label = labels - 1; label >= 0; label--) {
      const [weights, rivals] = [this.isKey[label], this.isNotKey[label]];
      for (let cell = 0; cell < sums.length; cell++) {
        const scale = 1 / sums[cell];
        rivals[cell] = (rivals[cell] + after[cell]) * scale;
        after[cell] += weights[cell];
        weights[cell] *= scale;
      }
    }
  }
}
