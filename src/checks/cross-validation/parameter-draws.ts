/** The picked draws, read one parameter at a time. */
import { NO, YES } from '../../data/responses.js';
import { logit } from '../../math/special.js';
import type { DrawBlock } from '../../models/draws.js';
import { ownKeyLogOdds, type GcmConstraints } from '../../models/gcm/constraints.js';
import { variableNamed } from '../../models/model.js';
import { locateDraw, type DrawIndex, type StateLayout } from '../subsample.js';

export interface PickedDraws extends StateLayout {
  readonly blocks: readonly DrawBlock[];
  readonly picks: readonly DrawIndex[];
  readonly constraints: GcmConstraints;
}

export interface RespondentDraws {
  readonly abilityOdds: Float32Array;
  /** By label: 1 over the chance of guessing it. */
  readonly guessRarity: readonly Float32Array[];
}

/** Draws lie scattered, so a respondent's are kept for their next response, in up to this much. */
const CACHE_BYTES = 2 ** 25;
const CACHED_BYTES_PER_DRAW = 3 * Float32Array.BYTES_PER_ELEMENT;

export class ParameterDraws {
  readonly count: number;
  private readonly places: { source: Float32Array; start: number; stride: number }[];
  private readonly values: Float64Array;
  private readonly baseRateLogOdds: Float64Array;
  /** A respondent's slot is their index, modulo the number of slots. */
  private readonly cache = new Map<number, { respondent: number } & RespondentDraws>();
  private readonly slots: number;

  constructor(private readonly picked: PickedDraws) {
    const { blocks, picks, fixedBaseRate } = picked;
    this.count = picks.length;
    this.places = picks.map((pick) => locateDraw(blocks, 'reals', pick));
    this.values = new Float64Array(this.count);
    this.slots = Math.ceil(CACHE_BYTES / (CACHED_BYTES_PER_DRAW * this.count));
    this.baseRateLogOdds = this.read('baseRate', 0).map((rate) => logit(fixedBaseRate ?? rate));
  }

  /** The prior log odds that an item's key is Yes. They may be infinite. */
  readKeyPrior(item: number, target: Float64Array): void {
    const own = ownKeyLogOdds(this.picked.constraints, item);
    if (own === null) target.set(this.baseRateLogOdds);
    else target.fill(own);
  }

  /** An item's ease is 1 over the odds of its difficulty. */
  readEase(item: number, target: Float64Array): void {
    const difficulty = this.read('difficulty', item);
    for (let draw = 0; draw < target.length; draw++)
      target[draw] = (1 - difficulty[draw]) / difficulty[draw];
  }

  /** Good until the next call. */
  ofRespondent(respondent: number): RespondentDraws {
    const slot = respondent % this.slots;
    const cached = this.cache.get(slot);
    if (cached?.respondent === respondent) return cached;

    const { abilityOdds, guessRarity } = cached ?? {
      abilityOdds: new Float32Array(this.count),
      guessRarity: [NO, YES].map(() => new Float32Array(this.count)),
    };
    const ability = this.read('ability', respondent);
    for (let draw = 0; draw < ability.length; draw++)
      abilityOdds[draw] = ability[draw] / (1 - ability[draw]);
    const bias = this.read('bias', respondent);
    for (let draw = 0; draw < bias.length; draw++) {
      guessRarity[NO][draw] = 1 / (1 - bias[draw]);
      guessRarity[YES][draw] = 1 / bias[draw];
    }
    const entry = { respondent, abilityOdds, guessRarity };
    this.cache.set(slot, entry);
    return entry;
  }

  /** One scalar in every draw, good until the next call. What the variant fixes is ½. */
  private read(name: string, unit: number): Float64Array {
    const { places, values } = this;
    const { offset, size } = variableNamed(this.picked.reals, name);
    if (size === 0) return values.fill(0.5);
    for (let draw = 0; draw < values.length; draw++) {
      const { source, start, stride } = places[draw];
      values[draw] = source[start + (offset + unit) * stride];
    }
    return values;
  }
}
