/** The options of the item response and factor models. */
import type { QMatrixSource } from '../data/q-matrix.js';
import { ROTATIONS, type Rotation } from '../models/factor/specification.js';
import {
  FILE_OR_OBJECT,
  isListOf,
  oneOf,
  wholeNumber,
  type Rule,
  type Rules,
} from '../platform/option-rules.js';
import { BETA_SHAPES, type BetaShapes } from './model.js';

/** A mean and a standard deviation. */
type NormalPrior = readonly [number, number];

export interface ItemResponseOptions {
  /** Default: `[0, 2]`; for `3pl`, `[1, 1]`. */
  readonly discriminationPrior?: NormalPrior;
  /** Of an item's log odds at an ability of 0. Default: `[0, 3]`. */
  readonly interceptPrior?: NormalPrior;
  /** Default: `[5, 17]`; for a diagnosis model `[2, 8]`, or for `rrum`'s penalties `[1.5, 2]`. */
  readonly guessingPrior?: BetaShapes;
  /** Default: `[2, 6]`, of a slip as a share of 1 − guess; for `rrum`, `[2, 8]`, of the slip. */
  readonly slipPrior?: BetaShapes;
  /** Default: 1. */
  readonly factors?: number;
  /** `oblimin` lets the factors correlate. Default: `varimax`. */
  readonly rotation?: Rotation;
  /** Default: 2. */
  readonly classes?: number;
  /** Each label's shape in the Dirichlet prior of a class's profile. Default: 1. */
  readonly profilePrior?: number;
  /** Each class's shape in the prior of the shares. Default: 1. */
  readonly sharePrior?: number;
  /** Which skills each item needs, or which factors it loads on. */
  readonly qMatrix?: QMatrixSource;
}

export const MOST_FACTORS = 12;
const MOST_CLASSES = 32;

const SHAPE: Rule = [
  (value) => typeof value === 'number' && value >= 0.25 && value <= 1000,
  'a number from 0.25 to 1000',
];

export const NORMAL_PRIOR: Rule = [
  (value) => {
    const [mean, sd] = isListOf(Number.isFinite, 2, 2)(value) ? (value as NormalPrior) : [0, 0];
    return Math.abs(mean) <= 10 && sd >= 0.01 && sd <= 1e6;
  },
  'a mean from -10 to 10 and a standard deviation from 0.01 to 1000000, such as 0,2',
];

export const ITEM_RESPONSE_RULES: Rules<ItemResponseOptions> = {
  discriminationPrior: NORMAL_PRIOR,
  interceptPrior: NORMAL_PRIOR,
  guessingPrior: BETA_SHAPES,
  slipPrior: BETA_SHAPES,
  factors: wholeNumber(1, MOST_FACTORS),
  rotation: oneOf(ROTATIONS),
  classes: wholeNumber(1, MOST_CLASSES),
  profilePrior: SHAPE,
  sharePrior: SHAPE,
  qMatrix: [
    (value) => FILE_OR_OBJECT[0](value) || Array.isArray(value),
    'a file, rows or an object',
  ],
};
