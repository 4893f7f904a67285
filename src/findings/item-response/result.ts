/** What the item response models add to a result. These names are a promise. */
import type { Band } from '../../checks/scale/item-fit.js';
import type { SumScoreFit } from '../../checks/scale/sum-scores.js';
import type { Estimate, Figure, ModelItem, ModelRespondent, ModelResult } from '../result.js';

/** Of `rasch`, `2pl`, `3pl`, `graded` and `gpcm`. */
export interface ItemResponseResult extends ModelResult {
  items: ItemResponseItem[];
  respondents: ItemResponseRespondent[];
  /** Their names, in the order of `parameters.abilityMean`, `abilitySd` and `dif.shifts`. */
  groups: string[] | null;
  /** `null` with `checks: false`, and by `jml` or `anneal`, whose estimates are too biased to check. */
  test: TestFit | null;
}

/** Each model has only some of these parameters. */
export interface ItemResponseItem extends ModelItem {
  discrimination?: Estimate | null;
  /** The log odds at an ability of 0: −discrimination × difficulty. */
  intercept?: Estimate | null;
  guessing?: Estimate | null;
  /** One for each step from a level to the next. */
  thresholds?: (Estimate | null)[];
  intercepts?: (Estimate | null)[];
  fit: ItemFit | null;
}

export interface ItemResponseRespondent extends ModelRespondent {
  /** An item's levels count from 0. */
  sumScore: number;
  /** Person fit, as lz*: about standard normal, and low for aberrant responses. */
  lz: Figure;
}

export interface ItemFit {
  meanScore: Figure;
  /** With the ability that the other items give. */
  correlation: Figure;
  /** Mean squares of the residuals, averaged over each ability's posterior. 1 is as expected. */
  infit: Figure;
  outfit: Figure;
  sx2: SumScoreFit | null;
  /** By level, its chance at each of `test.abilities`. */
  curves: number[][];
  /** By level, the shares that were observed and expected, in bands of ability; and the test of their gaps. */
  bands: Band[];
  bandsPValue: Figure;
  /** With groups: how much easier the item is for each, in log odds, and the test that it works alike in all. */
  dif: { shifts: Figure[]; pValue: number } | null;
  /** With `key`: the right choice, the one that looks right if that is another, and who made each. */
  key: string | null;
  likelyKey: string | null;
  choices: { choice: string; share: number; meanAbility: number; correlation: Figure }[] | null;
}

export interface TestFit {
  /** The share of the abilities' variance that their estimates have. */
  reliability: number;
  /** Of all the items, at each of these abilities. */
  information: number[];
  abilities: number[];
  /** The respondents behind the items' figures, but for `sx2`. Of many, it is an even sample. */
  examined: number;
  /** Whether the responses to different items go together more than by chance. */
  isInformative: boolean;
  pairsTested: number;
  /** Those that have more in common than the ability, strongest first. `correlation` is of their residuals. */
  dependentPairs: { items: [string, string]; shared: number; correlation: number }[];
  /** Where the residuals show one: their first eigenvalue, and the items at its two poles. */
  secondDimension: { eigenvalue: number; items: [string[], string[]] } | null;
}
