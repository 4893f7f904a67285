/** All that a statement can draw from. */
export * from './distributions/chances.js';
export * from './distributions/discrete.js';
export { ordered, vector } from './distributions/distribution.js';
export type {
  ByUnit,
  Distribution,
  OverLabels,
  OverNumbers,
} from './distributions/distribution.js';
export * from './distributions/reals.js';
