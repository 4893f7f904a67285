/**
 * Two camps of respondents, each with a key of its own. Under one key, two groups agree with each
 * other as far as their agreement within allows: ρ₁₂ = √(ρ₁·ρ₂), whatever their abilities.
 */
import { zOf, type Moments, type Residuals } from '../../estimators/screen/agreement.js';

/** The correlation of the camps' keys, ρ₁₂ / √(ρ₁·ρ₂). Yes/no keys that differ on 30% have this. */
const MOST_LIKENESS = 0.4;
/** Of all the agreement. A smaller camp is outvoted, and its members get flags. */
const LEAST_SHARE = 0.25;
/** Of the items, those on which the camps can be compared. With fewer, they divide a corner of the data. */
const LEAST_SHARED = 0.5;
const LEAST_Z = 2.5;
/** A respondent's residuals add up to 0, so among fewer items one half of them gives away the other. */
const FEWEST_ITEMS = 10;
const MOST_PASSES = 12;

/** The items that are even, that are odd, or all. */
type Fold = 0 | 1 | 2;

/** Each respondent's camp, 0 or 1; `null` if the responses show no such camps. */
export function findCamps(residuals: Residuals): Uint8Array | null {
  const { items, respondents } = residuals.data;
  if (items.length < FEWEST_ITEMS) return null;
  const camps = residuals.put(respondents.map((_, respondent) => respondent % 2));
  // Any split finds some difference on the items that chose it, so it is judged on the others.
  const folds = ([0, 1] as const).map((fold) => {
    sortIntoCamps(residuals, camps, fold);
    return compare(residuals, camps, fold === 0 ? 1 : 0);
  });
  const mean = (name: keyof Contrast): number => (folds[0][name] + folds[1][name]) / 2;
  if (mean('z') < LEAST_Z || mean('likeness') > MOST_LIKENESS || mean('share') < LEAST_SHARE)
    return null;
  sortIntoCamps(residuals, camps, 2);
  return Uint8Array.from(residuals.words(camps));
}

/** `z` is the weakest of the evidence that each camp agrees within, and that they agree less across. */
type Contrast = Record<'z' | 'likeness' | 'share', number>;

const NONE: Contrast = { z: 0, likeness: 1, share: 0 };

function sortIntoCamps({ kernel, address }: Residuals, camps: number, fold: Fold): void {
  const sums = kernel.campSums(address, camps, fold);
  for (let pass = 0; pass < MOST_PASSES; pass++)
    if (!kernel.moveBetweenCamps(address, camps, fold, sums)) return;
}

function compare(residuals: Residuals, camps: number, heldOut: Fold): Contrast {
  // Camps that got different items agree as far as those allow, so all is measured on the same ones.
  const { kernel, address, data } = residuals;
  const areShared = kernel.words(data.items.length);
  if (kernel.markShared(address, camps, heldOut, areShared) < LEAST_SHARED) return NONE;
  const [all, ...within] = [-1, 0, 1].map((camp) => residuals.moments(areShared, camps, camp));
  if (within.some(({ product }) => product <= 0)) return NONE;

  const across = (name: keyof Moments): number => all[name] - within[0][name] - within[1][name];
  const [first, second] = within.map(({ product, scale }) => product / scale);
  const expected = across('scale') * Math.sqrt(first * second);
  const shortfall = (expected - across('product')) / Math.sqrt(across('variance'));
  const weights = within.map(({ product }) => Math.sqrt(product));
  return {
    z: Math.min(...within.map(zOf), shortfall) || 0,
    likeness: across('product') / expected,
    share: Math.min(...weights) / (weights[0] + weights[1]),
  };
}
