import type { FitOptions } from '../../src/index.js';

/** The options of each entry in examples/medical-exact.json. */
export const MEDICAL_CASES: readonly FitOptions[] = [
  { model: 'gcm1', baseRate: 0.5 },
  { model: 'gcm2d', baseRate: 0.5 },
  { model: 'gcm2g', baseRate: 0.5 },
  { model: 'gcm3', baseRate: 0.5 },
  { model: 'gcm3' },
  { baseRate: 0.5, anchor: 'item1' },
  { baseRate: 0.5, anchor: 'item1', difficultyPrior: [15, 15] },
  {
    ...{ model: 'gcm2d', baseRate: 0.5 },
    ...{ order: ['professor', 'actor', 'student'], fixBias: ['professor', 'actor'] },
  },
];
