/** Signs that multiple-choice items do not all offer the same labels. */
import { sumOf } from '../math/vectors.js';
import type { Warning } from '../platform/errors.js';
import { counted, quote, quoteSome } from './phrases.js';
import { labelCount, type Responses } from './responses.js';

/** An item plainly lacks labels if chance would leave them all out this seldom ... */
const LEVEL = 0.001;
/** ... and it is warned of if this share of the items do, and two. */
const NARROW_SHARE = 0.1;

/** A label of one item is odd if most other labels are given for this many items. */
const USUAL_ITEMS = 4;

export function doubtfulChoices(responses: Responses): Warning[] {
  const strays = strayLabels(responses);
  // Of two labels, a dissenter can give only the other.
  return strays.length > 0 || responses.labels.length < 3 ? strays : narrowItems(responses);
}

/** A slip of the keyboard, or a column that is no item. */
function strayLabels({ items, labels, byItem }: Responses): Warning[] {
  const reach = labels.map(() => 0);
  for (let item = 0; item < items.length; item++)
    for (let label = 0; label < labels.length; label++)
      reach[label] += Math.sign(labelCount(byItem, item, label));
  const strays = [...labels.keys()].filter((label) => reach[label] === 1);
  const owners = new Set(
    strays.map((label) => items.findIndex((_, item) => labelCount(byItem, item, label) > 0)),
  );
  const usual = reach.filter((count) => count >= USUAL_ITEMS).length;
  const isOdd = usual > (labels.length - strays.length) / 2 && 2 * owners.size <= items.length;
  if (strays.length === 0 || !isOdd) return [];
  const [owner] = owners;
  const message =
    `${counted(strays.length, 'label')} given for only one item: ${quoteSome(strays.map((label) => labels[label]))}, ` +
    `the first for ${quote(items[owner])}. Every item is taken to offer every label. Correct a slip, ` +
    "leave out a column that is no item (--items), or give each item's labels with --choices.";
  return [{ code: 'stray-labels', message }];
}

/** Only dissenters count, since those who know the answer say nothing of what else is offered. */
function narrowItems({ items, labels, byItem }: Responses): Warning[] {
  const counts = items.map((_, item) => labels.map((_, label) => labelCount(byItem, item, label)));
  const totals = counts[0].map((_, label) => sumOf(counts.map((item) => item[label])));
  const narrow = items.filter((_, index) => {
    const item = counts[index];
    const commonest = item.indexOf(Math.max(...item));
    const others = totals.with(commonest, 0);
    const seenShare = sumOf(others.filter((_, label) => item[label] > 0)) / sumOf(others);
    // Any other set of as many labels would have been as striking.
    const sets = combinations(item.length - 1, item.filter((count) => count > 0).length - 1);
    return sets * seenShare ** (sumOf(item) - item[commonest]) < LEVEL;
  });
  if (narrow.length < Math.max(2, NARROW_SHARE * items.length)) return [];
  const message =
    `${counted(narrow.length, 'item')} never received labels that are common elsewhere: ${quoteSome(narrow)}. ` +
    'Every item is taken to offer every label, which makes guessing look like knowing. If they ' +
    'offer different ones, list them with --choices FILE, or use --choices seen.';
  return [{ code: 'choices-may-differ', message }];
}

function combinations(all: number, chosen: number): number {
  let count = 1;
  for (let taken = 0; taken < chosen; taken++) count *= (all - taken) / (taken + 1);
  return count;
}
