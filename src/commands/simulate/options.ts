/** What `simulate` takes. These names are a promise. */
import type { FitResult, Population } from '../../findings/result.js';
import type { GcmName } from '../../models/gcm/specification.js';
import type { ItemResponseOptions } from '../../options/item-response.js';
import type { ModelChoice, ModelOptions } from '../../options/model.js';
import type { SimulateResult } from './result.js';

export interface SimulateOptions extends ModelOptions {
  /** Each has its own key and difficulties. Default: 1, or 2 with `group`. */
  readonly cultures?: number;
  /** Draws the distributions of ability, bias and difficulty, in place of their Beta priors. */
  readonly hierarchical?: boolean;
  /** For `crm`: the ends of a slider. */
  readonly bounds?: readonly [number, number] | 'none';
  /** The name of a column to write each respondent's culture in. */
  readonly group?: string;
  readonly multipleChoice?: boolean;
  /** How many there are, written from 0. It implies `multipleChoice`, and with that the default is 4. */
  readonly labels?: number;
  /** The response of one who does not know, and does not guess. */
  readonly dontKnow?: string;
  /** Each is required, unless `parameters` lists them. */
  readonly respondents?: number;
  readonly items?: number;
  /** True values to use: given outright, as a result of `fit` or `simulate`, or in a JSON file. */
  readonly parameters?: string | GivenParameters | FitResult | SimulateResult;
  /** The chance that a respondent answers an item. Default: 1. */
  readonly density?: number;
  /** `learn` draws it from its prior. Default: equal for all labels, or `learn` if `baseRatePrior` is given. */
  readonly baseRate?: 'learn' | number;
  /** A CSV file for the responses: wide, or long when `density` is under 1. `-` is standard output. */
  readonly out?: string;
  /** A CSV file for the true answers. */
  readonly truth?: string;
  /** Replaces a file at `out` or `truth`. */
  readonly force?: boolean;
  /** Default: a new one, which the result reports. */
  readonly seed?: string | number;
  /** Stops the simulation, which then leaves no file and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { phase: 'simulating'; fraction: number }) => void;
}

/** For any model. Its parameters are given by the names of its variables. */
export interface ModelSimulateOptions
  extends Omit<SimulateOptions, 'model' | 'parameters'>, ItemResponseOptions {
  readonly model?: ModelChoice;
  readonly parameters?: string | object;
}

/** One value for all, or one each, in order. What is `null`, or past the list's end, is drawn. */
type GivenValues = number | readonly (number | null)[] | null;

/** A number for each label, in order. */
type ByLabel = readonly number[];

/** True values to simulate from. Whatever is left out is drawn from its prior. */
export interface GivenParameters extends GivenKey {
  readonly model?: GcmName;
  /** How many there are, for multiple choice. */
  readonly labels?: number | null;
  readonly dontKnow?: string | null;
  readonly baseRate?: number | null;
  readonly baseRateByLabel?: ByLabel | null;
  /** Their ids. */
  readonly respondents?: readonly string[];
  readonly ability?: GivenValues;
  readonly bias?: GivenValues;
  /** One list for all, or one each. */
  readonly biasByLabel?: ByLabel | readonly (ByLabel | null)[] | null;
  readonly guessRate?: GivenValues;
  /** From 1. */
  readonly culture?: GivenValues;
  /** Their ids. */
  readonly items?: readonly string[];
  /** For each item, the labels that it offers; `null` is all. */
  readonly choices?: readonly (readonly number[] | null)[] | null;
  /** What one leaves out comes from `key` and `difficulty`. Shares are equal by default. */
  readonly cultures?: readonly GivenCulture[] | null;
  /** It makes the model hierarchical. */
  readonly population?: GivenPopulation | null;
}

interface GivenKey {
  readonly difficulty?: GivenValues;
  /** 1 for Yes and 0 for No; with multiple choice, a label from 0. */
  readonly key?: GivenValues;
}

interface GivenCulture extends GivenKey {
  readonly share?: number | null;
}

type GivenPopulation = Partial<
  Omit<Population<number | null>, 'abilityLocation' | 'biasLocationByLabel'>
> & {
  /** One for all cultures, or one each. */
  readonly abilityLocation?: number | readonly number[] | null;
  readonly biasLocationByLabel?: ByLabel | null;
};
