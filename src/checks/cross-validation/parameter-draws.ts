/** The picked draws, read one parameter at a time. */
import { NO, offers, YES } from '../../data/responses.js';
import type { ScalarKind } from '../../models/draws.js';
import type { GcmConstraints } from '../../models/gcm/constraints.js';
import type { Place } from '../layout.js';
import { locateDraw, type PickedDraws } from '../subsample.js';

export interface ParameterSetup extends PickedDraws {
  readonly fixedBaseRate: number | null;
  readonly constraints: GcmConstraints;
}

export interface RespondentDraws {
  readonly abilityOdds: Float32Array;
  readonly culture: Uint8Array;
  /** By kind of response: 1 over its chance from one who does not know, were every label offered. */
  readonly guessRarity: readonly Float32Array[];
}

interface Location {
  readonly source: Float32Array | Uint8Array;
  readonly start: number;
  readonly stride: number;
}

/** Draws lie scattered, so a respondent's are kept for their next response, in up to this much. */
const CACHE_BYTES = 2 ** 25;

export class ParameterDraws {
  readonly count: number;
  private readonly locations: Record<ScalarKind, Location[]>;
  private readonly values: Float64Array;
  private readonly narrowed: Float32Array;
  /** By label. */
  private readonly logBaseRates: Float64Array[];
  /** A respondent's slot is their index, modulo the number of slots. */
  private readonly cache = new Map<number, { respondent: number } & RespondentDraws>();
  private readonly slots: number;

  constructor(private readonly setup: ParameterSetup) {
    const { blocks, picks, layout, fixedBaseRate } = setup;
    const locate = (kind: ScalarKind): Location[] =>
      picks.map((pick) => locateDraw(blocks, kind, pick));
    this.count = picks.length;
    this.locations = { reals: locate('reals'), categories: locate('categories') };
    this.values = new Float64Array(this.count);
    this.narrowed = new Float32Array(this.count);
    const bytesPerDraw = 1 + (1 + layout.kinds) * Float32Array.BYTES_PER_ELEMENT;
    this.slots = Math.ceil(CACHE_BYTES / (bytesPerDraw * this.count));
    this.logBaseRates = Array.from({ length: layout.labels }, (_, label) =>
      this.readByLabel(layout.reals.baseRate, 1, 0, label).map((rate) =>
        Math.log(fixedBaseRate === null ? rate : chanceOf(label, fixedBaseRate)),
      ),
    );
  }

  /** The log of a label's prior weight as an item's key. It may be minus infinity. */
  readKeyPrior(item: number, label: number, target: Float64Array): void {
    const { layout, constraints } = this.setup;
    const [known, yes] = [constraints.known[item], constraints.keyPriors[item]];
    if (!offers(layout, item, label)) target.fill(-Infinity);
    else if (known !== undefined) target.fill(Math.log(Number(label === known)));
    else if (yes !== undefined) target.fill(Math.log(chanceOf(label, yes)));
    else
      for (let at = 0; at < target.length; at += this.count)
        target.set(this.logBaseRates[label], at);
  }

  /** `[culture][draw]`. An item's ease is 1 over the odds of its difficulty. */
  readEase(item: number, target: Float64Array): void {
    const { count } = this;
    const { cultures, items, reals } = this.setup.layout;
    for (let culture = 0; culture < cultures; culture++) {
      const difficulty = this.read('reals', reals.difficulty, culture * items + item, 0.5);
      for (let draw = 0; draw < count; draw++)
        target[culture * count + draw] = (1 - difficulty[draw]) / difficulty[draw];
    }
  }

  /** `[culture][draw]`. */
  readKeys(item: number, target: Uint8Array): void {
    const { cultures, items, categories } = this.setup.layout;
    for (let culture = 0; culture < cultures; culture++)
      target.set(
        this.read('categories', categories.key, culture * items + item, NO),
        culture * this.count,
      );
  }

  /** Good until the next call. */
  ofRespondent(respondent: number): RespondentDraws {
    const slot = respondent % this.slots;
    const cached = this.cache.get(slot);
    if (cached?.respondent === respondent) return cached;

    const { reals, categories, groups, kinds } = this.setup.layout;
    const { abilityOdds, culture, guessRarity } = cached ?? {
      abilityOdds: new Float32Array(this.count),
      culture: new Uint8Array(this.count),
      guessRarity: Array.from({ length: kinds }, () => new Float32Array(this.count)),
    };
    const ability = this.read('reals', reals.ability, respondent, NaN);
    for (let draw = 0; draw < ability.length; draw++)
      abilityOdds[draw] = ability[draw] / (1 - ability[draw]);
    culture.set(this.read('categories', categories.culture, respondent, groups?.[respondent] ?? 0));
    this.readRarities(respondent, guessRarity);
    const entry = { respondent, abilityOdds, culture, guessRarity };
    this.cache.set(slot, entry);
    return entry;
  }

  /** The rarity of a guess among the item's own choices. Good until the next call. */
  rarityAt({ guessRarity }: RespondentDraws, item: number, kind: number): Float32Array {
    const { narrowed, values } = this;
    const { layout } = this.setup;
    if (layout.choices === undefined || kind === layout.labels) return guessRarity[kind];
    const all = values.fill(0);
    narrowed.fill(0);
    for (let label = 0; label < layout.labels; label++) {
      const [rarity, isOffered] = [guessRarity[label], Number(offers(layout, item, label))];
      for (let draw = 0; draw < all.length; draw++) {
        all[draw] += 1 / rarity[draw];
        narrowed[draw] += isOffered / rarity[draw];
      }
    }
    for (let draw = 0; draw < all.length; draw++)
      narrowed[draw] *= guessRarity[kind][draw] / all[draw];
    return narrowed;
  }

  private readRarities(respondent: number, rarities: readonly Float32Array[]): void {
    const { respondents, labels, kinds, reals } = this.setup.layout;
    for (let label = 0; label < labels; label++) {
      const [bias, rarity] = [
        this.readByLabel(reals.bias, respondents, respondent, label),
        rarities[label],
      ];
      for (let draw = 0; draw < bias.length; draw++) rarity[draw] = 1 / bias[draw];
    }
    if (kinds === labels) return;
    const rate = this.read('reals', reals.guessRate, respondent, 1);
    for (let draw = 0; draw < rate.length; draw++) {
      for (let label = 0; label < labels; label++) rarities[label][draw] /= rate[draw];
      rarities[labels][draw] = 1 / (1 - rate[draw]);
    }
  }

  /** A label's chance, from a variable that holds every label's, or Yes's alone, or none. */
  private readByLabel(place: Place, units: number, unit: number, label: number): Float64Array {
    const even = 1 / this.setup.layout.labels;
    if (place.size !== units) return this.read('reals', place, label * units + unit, even);
    const chances = this.read('reals', place, unit, even);
    for (let draw = 0; draw < chances.length; draw++)
      chances[draw] = chanceOf(label, chances[draw]);
    return chances;
  }

  /** One scalar in every draw, good until the next call. */
  private read(
    kind: ScalarKind,
    { offset, size }: Place,
    unit: number,
    ifFixed: number,
  ): Float64Array {
    const { values } = this;
    if (size === 0) return values.fill(ifFixed);
    const locations = this.locations[kind];
    for (let draw = 0; draw < values.length; draw++) {
      const { source, start, stride } = locations[draw];
      values[draw] = source[start + (offset + unit) * stride];
    }
    return values;
  }
}

function chanceOf(label: number, yes: number): number {
  return label === YES ? yes : 1 - yes;
}
