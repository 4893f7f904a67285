/** The figures of Karabatsos & Batchelder (2003), Psychometrika 68, and the options of its models. */
import type { FitOptions } from '../../src/index.js';

export interface PrintedModel {
  readonly name: string;
  readonly options: FitOptions;
  /** Deviance at the estimate, mean deviance, penalty, DIC and the global p-value. */
  readonly table2: readonly number[];
}

/** The paper does not say which item it pinned. */
const ANCHOR = 'item1';

export const MODELS: readonly PrintedModel[] = [
  { name: 'GCM2δ', options: { model: 'gcm2d' }, table2: [79.4, 88.4, 9.0, 97.4, 0.49] },
  {
    name: 'GCM3p15',
    options: { model: 'gcm3', anchor: ANCHOR, difficultyPrior: [15, 15] },
    table2: [78.5, 88.5, 10.0, 98.4, 0.46],
  },
  {
    name: 'GCM3',
    options: { model: 'gcm3', anchor: ANCHOR },
    table2: [71.7, 85.9, 14.2, 100.1, 0.42],
  },
  {
    name: 'GCM-ORD',
    options: {
      model: 'gcm2d',
      order: ['professor', 'actor', 'student'],
      fixBias: ['professor', 'actor'],
    },
    table2: [90.1, 95.2, 5.1, 100.3, 0.51],
  },
  { name: 'GCM1', options: { model: 'gcm1' }, table2: [89.5, 99.3, 9.8, 109.0, 0.5] },
  {
    name: 'GCM2g',
    options: { model: 'gcm2g', anchor: ANCHOR },
    table2: [82.2, 99.6, 17.3, 116.9, 0.38],
  },
];

/** For each judge under GCM2δ: the mean, the 2.5% and the 97.5% quantile; and the p-value. */
export const TABLE_3 = [
  { ability: [0.44, 0.05, 0.87], bias: [0.36, 0.07, 0.66], pValue: 0.39 },
  { ability: [0.64, 0.12, 0.96], bias: [0.69, 0.48, 0.97], pValue: 0.57 },
  { ability: [0.43, 0.05, 0.9], bias: [0.79, 0.21, 0.96], pValue: 0.39 },
] as const;

/** For each item under GCM2δ: the key, its probability, and the p-value. */
// prettier-ignore
export const TABLE_4 = [
  [1, 0.99, 0.95], [1, 0.88, 0.52], [1, 0.99, 0.95], [1, 1.0, 0.96], [1, 0.99, 0.95],
  [1, 0.99, 0.95], [1, 0.99, 0.96], [1, 0.99, 0.96], [1, 0.88, 0.5], [1, 0.99, 0.96],
  [1, 0.99, 0.96], [1, 0.72, 0.24], [0, 0.6, 0.25], [1, 0.99, 0.96], [1, 0.99, 0.96],
  [1, 0.88, 0.52], [1, 0.87, 0.51], [0, 0.8, 0.55], [1, 0.56, 0.21], [0, 0.6, 0.27],
  [1, 0.88, 0.52], [0, 0.7, 0.35], [0, 0.82, 0.57], [0, 0.82, 0.56], [1, 0.99, 0.95],
  [0, 0.81, 0.56], [0, 0.92, 0.72], [0, 0.92, 0.72], [1, 0.99, 0.95], [1, 0.99, 0.95],
  [1, 0.87, 0.51], [1, 0.86, 0.51], [1, 0.88, 0.52],
] as const;

export const PRINTED_PROBABILITIES_YES = TABLE_4.map(([key, probability]) =>
  key === 1 ? probability : 1 - probability,
);

/** The means under GCM-ORD, from the text: the three abilities, and the student's bias. */
export const ORDERED_MEANS = [0.69, 0.47, 0.24, 0.83] as const;

/** The mean absolute error, its standard deviation, and the misses of the 95% and "99%" intervals. */
type Recovery = readonly [number, number, number, number];

export interface Condition {
  readonly respondents: number;
  readonly items: number;
  /** Table 5: of ability, bias and difficulty. */
  readonly recovery: readonly [Recovery, Recovery, Recovery];
  /** Table 6a. */
  readonly rightKeys: number;
}

// prettier-ignore
export const CONDITIONS: readonly Condition[] = [
  { respondents: 3, items: 15, rightKeys: 15, recovery: [[0.15, 0.12, 0, 0], [0.24, 0.13, 0, 0], [0.25, 0.13, 0, 0]] },
  { respondents: 3, items: 31, rightKeys: 27, recovery: [[0.04, 0.02, 0, 0], [0.16, 0.03, 0, 0], [0.19, 0.14, 0, 0]] },
  { respondents: 3, items: 61, rightKeys: 54, recovery: [[0.12, 0.11, 0, 0], [0.11, 0.04, 0, 0], [0.25, 0.15, 1, 0]] },
  { respondents: 7, items: 15, rightKeys: 15, recovery: [[0.12, 0.06, 1, 0], [0.11, 0.1, 0, 0], [0.24, 0.12, 0, 0]] },
  { respondents: 7, items: 31, rightKeys: 30, recovery: [[0.15, 0.14, 1, 1], [0.15, 0.15, 0, 0], [0.19, 0.1, 0, 0]] },
  { respondents: 7, items: 61, rightKeys: 57, recovery: [[0.09, 0.08, 0, 0], [0.07, 0.06, 0, 0], [0.18, 0.13, 1, 0]] },
  { respondents: 15, items: 15, rightKeys: 14, recovery: [[0.19, 0.14, 0, 0], [0.17, 0.1, 0, 0], [0.14, 0.1, 0, 0]] },
  { respondents: 15, items: 31, rightKeys: 31, recovery: [[0.11, 0.09, 0, 0], [0.09, 0.07, 0, 0], [0.13, 0.11, 0, 0]] },
  { respondents: 15, items: 61, rightKeys: 61, recovery: [[0.06, 0.04, 0, 0], [0.07, 0.07, 0, 0], [0.13, 0.09, 0, 0]] },
  { respondents: 25, items: 15, rightKeys: 14, recovery: [[0.15, 0.11, 1, 0], [0.09, 0.08, 0, 0], [0.1, 0.06, 0, 0]] },
  { respondents: 25, items: 31, rightKeys: 31, recovery: [[0.1, 0.1, 1, 0], [0.11, 0.11, 0, 0], [0.11, 0.09, 0, 0]] },
  { respondents: 25, items: 61, rightKeys: 60, recovery: [[0.07, 0.05, 0, 0], [0.1, 0.12, 2, 0], [0.1, 0.08, 1, 0]] },
];

/** Table 6b, by respondents: the mean probability of the true key in each tenth of difficulty. */
export const TABLE_6B: ReadonlyMap<number, readonly number[]> = new Map([
  [3, [0.97, 0.88, 0.91, 0.89, 0.94, 0.87, 0.77, 0.8, 0.58, 0.7]],
  [7, [1, 0.99, 0.98, 0.96, 0.97, 0.95, 0.95, 0.95, 0.84, 0.95]],
  [15, [1, 1, 1, 1, 1, 1, 1, 0.96, 0.96, 0.9]],
  [25, [1, 1, 1, 1, 1, 1, 1, 0.99, 0.97, 0.84]],
]);
