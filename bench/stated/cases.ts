/** Every model that `study.ts` tests. A new one needs only a line here. */
import type { Case } from './case.js';
import { classCase } from './classes.js';
import { GCM_CASE } from './covariates.js';
import { factorCase } from './factor.js';
import { itemResponseCase } from './item-response.js';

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
  'latent-class': classCase(false),
  gom: classCase(true),
  exploratory: factorCase(false),
  confirmatory: factorCase(true),
};
