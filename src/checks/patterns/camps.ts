/**
 * Two camps of respondents, each with a key of its own. Under one key, two groups agree with each
 * other as far as their agreement within allows: ρ₁₂ = √(ρ₁·ρ₂), whatever their abilities.
 */
import { forEachInLine } from '../../data/responses.js';
import { dot } from '../../math/vectors.js';
import { momentsOf, zOf, type Among, type Residuals } from './agreement.js';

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

/** Each respondent's camp, 0 or 1; `null` if the responses show no such camps. */
export function findCamps(residuals: Residuals): Uint8Array | null {
  if (residuals.data.items.length < FEWEST_ITEMS) return null;
  const camps = Uint8Array.from(residuals.data.respondents, (_, respondent) => respondent % 2);
  // Any split finds some difference on the items that chose it, so it is judged on the others.
  const folds = [0, 1].map((fold) => {
    sortIntoCamps(residuals, camps, (item) => item % 2 === fold);
    return compare(residuals, camps, (item) => item % 2 !== fold);
  });
  const mean = (name: keyof Contrast): number => (folds[0][name] + folds[1][name]) / 2;
  if (mean('z') < LEAST_Z || mean('likeness') > MOST_LIKENESS || mean('share') < LEAST_SHARE)
    return null;
  sortIntoCamps(residuals, camps, () => true);
  return camps;
}

/** `z` is the weakest of the evidence that each camp agrees within, and that they agree less across. */
type Contrast = Record<'z' | 'likeness' | 'share', number>;

const NONE: Contrast = { z: 0, likeness: 1, share: 0 };

type ItemTest = NonNullable<Among['isAsked']>;

/** Spherical 2-means: each in turn joins the camp whose other members' residuals are most like theirs. */
function sortIntoCamps(residuals: Residuals, camps: Uint8Array, isAsked: ItemTest): void {
  const { data, labels } = residuals;
  const sums = [0, 1].map(() => new Float64Array(data.items.length * labels));
  const forEachOwn = (respondent: number, visit: (own: Float64Array, at: number) => void): void => {
    forEachInLine(data.byRespondent, respondent, (item, given) => {
      if (isAsked(item)) visit(residuals.of(respondent, item, given), item * labels);
    });
  };
  const weigh = (respondent: number, weight: number): void => {
    const sum = sums[camps[respondent]];
    forEachOwn(respondent, (own, at) => {
      for (let label = 0; label < labels; label++) sum[at + label] += weight * own[label];
    });
  };
  const likeness = (respondent: number, sum: Float64Array): number => {
    let [product, square] = [0, 1e-9];
    forEachOwn(respondent, (own, at) => {
      product += dot(own, sum, labels, 0, at);
      square += dot(sum, sum, labels, at, at);
    });
    return product / Math.sqrt(square);
  };

  for (const respondent of camps.keys()) weigh(respondent, 1);
  for (let pass = 0, hasMoved = true; pass < MOST_PASSES && hasMoved; pass++) {
    hasMoved = false;
    for (const [respondent, camp] of camps.entries()) {
      weigh(respondent, -1);
      camps[respondent] = Number(likeness(respondent, sums[1]) > likeness(respondent, sums[0]));
      hasMoved ||= camps[respondent] !== camp;
      weigh(respondent, 1);
    }
  }
}

function compare(residuals: Residuals, camps: Uint8Array, isHeldOut: ItemTest): Contrast {
  // Camps that got different items agree as far as those allow, so all is measured on the same ones.
  const { byItem, items } = residuals.data;
  const areShared = items.map((_, item) => {
    const members = [0, 0];
    forEachInLine(byItem, item, (respondent) => members[camps[respondent]]++);
    return isHeldOut(item) && Math.min(...members) >= 2;
  });
  const isAsked = (item: number): boolean => areShared[item];
  const heldOut = items.filter((_, item) => isHeldOut(item)).length;
  if (areShared.filter(Boolean).length < LEAST_SHARED * heldOut) return NONE;
  const sides = [0, 1].map((camp) => ({
    isAsked,
    isMember: (each: number) => camps[each] === camp,
  }));
  const [all, ...within] = [{ isAsked }, ...sides].map((among) => momentsOf(residuals, among));
  if (within.some(({ product }) => product <= 0)) return NONE;

  const across = (name: keyof typeof all): number => all[name] - within[0][name] - within[1][name];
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
