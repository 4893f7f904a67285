/** Every model that `study.ts` tests. A new one needs only a line here. */
import type { Case } from './case.js';
import { classCase } from './classes.js';
import { GCM_CASE } from './covariates.js';
import { diagnosisCase, FEW_SKILLS, MANY_SKILLS } from './diagnosis.js';
import { factorCase } from './factor.js';
import { itemResponseCase } from './item-response.js';
import { ratingCase } from './ratings.js';

/** A 2PL this long takes no Hamiltonian step, which could hide an error in the others. */
const LONGER = 10;

export const CASES: Readonly<Record<string, Case>> = {
  ...Object.fromEntries(
    (['rasch', '2pl', '3pl', 'graded', 'gpcm'] as const).flatMap((name) => [
      [name, itemResponseCase(name)],
      [`${name}-groups`, itemResponseCase(name, { groups: 2, length: LONGER })],
    ]),
  ),
  '2pl-covariates': itemResponseCase('2pl', { hasCovariates: true, length: LONGER }),
  'gcm3-covariates': GCM_CASE,
  ...Object.fromEntries(
    (['dina', 'dino', 'nida', 'rrum'] as const).flatMap((name) => [
      [name, diagnosisCase(name, FEW_SKILLS)],
      [`${name}-trait`, diagnosisCase(name, MANY_SKILLS)],
    ]),
  ),
  ltrm: ratingCase('ltrm', { items: 12 }),
  'ltrm-hierarchical': ratingCase('ltrm', { items: 6, hierarchical: true, groups: 2 }),
  crm: ratingCase('crm', { items: 12 }),
  'crm-sliders': ratingCase('crm', { items: 12, isSlider: true, hierarchical: true }),
  'crm-cultures': ratingCase('crm', { items: 4, cultures: 2 }),
  ranking: ratingCase('ranking', { items: 6 }),
  'ranking-ties': ratingCase('ranking', { items: 10, ties: [1, 3, 2, 4], groups: 2 }),
  'ranking-cultures': ratingCase('ranking', { items: 4, ties: [2], cultures: 2 }),
  'latent-class': classCase(false, 1.5),
  gom: classCase(true, 4),
  // JAGS's Dirichlet draws underflow at such concentrations.
  'gom-corners': { ...classCase(true, 0.5), isBeyondJags: true },
  exploratory: factorCase(false),
  confirmatory: factorCase(true),
};
