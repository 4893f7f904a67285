/**
 * Whether labels are the levels of a scale. Then two responses to an item that differ are mostly
 * neighbours, all along the scale. Among choices, a wrong answer is no nearer to one key than to
 * another; and choices that get confused form clusters, with a gap between them.
 */
import { labelCount, type Responses } from '../../data/responses.js';
import { valueKey } from '../../data/values.js';
import { stepsOf } from '../../data/wordings.js';
import { sumOf } from '../../math/vectors.js';

/** A label with a smaller share of the responses says too little about its place. */
const LEAST_SHARE = 0.02;
/** Of lifts, which are counts of pairs over those of independent responses: neighbours to the rest, */
const LEAST_NEARNESS = { usual: 1.35, noisy: 1.18 };
/** and the weakest link between neighbours to all pairs that differ. */
const LEAST_LINK = 0.95;
/**
 * Choices that are seldom the key seem to lie between the others too, but then the ends meet each other
 * about as often as their neighbours. So this ratio must be clear, unless something else speaks for a
 * scale: neighbours that meet as often as by chance, or three names in that very order.
 */
const LEAST_BRIDGE = { alone: 2, byChance: 0.75, byName: 1.1 };
const BY_CHANCE = 0.95;
const ITERATIONS = 100;

/** `[label][label]`: how many pairs of responses to one item have these two. */
type Pairs = readonly (readonly number[])[];

/** The labels from one end of their scale to the other; `null` if they seem to have none. */
export function findOrder(data: Responses): number[] | null {
  if (data.labels.length < 3) return null;
  const all = countPairs(data);
  const total = sumOf(all.map(sumOf));
  const common = [...all.keys()].filter((label) => sumOf(all[label]) > LEAST_SHARE * total);
  if (common.length < 3) return null;
  const rows = all.map((row) => common.map((label) => row[label]));
  const axis = firstAxis(common.map((label) => rows[label]));
  const places = rows.map((row) => weighted(row, axis) / sumOf(row) || 0);
  const order = [...all.keys()].sort((first, second) => places[first] - places[second]);

  const levels = order.filter((label) => common.includes(label));
  // Of three choices, one is often confused with both of the others. So their names must be in order too.
  const [low, middle, high] = stepsOfNames(levels.map((label) => data.labels[label]));
  if (levels.length === 3 && !((middle - low) * (high - middle) > 0)) return null;
  const pairs = levels.map((row) => levels.map((column) => all[row][column]));
  if (!isScale(pairs)) return null;
  return order[0] < order[order.length - 1] ? order : order.reverse();
}

/** Each one's place by its wording or its number; NaN if it has none. */
export function stepsOfNames(labels: readonly string[]): number[] {
  const keys = labels.map(valueKey);
  return stepsOf(keys) ?? keys.map(Number);
}

function isScale(pairs: Pairs): boolean {
  const [masses, last] = [pairs.map(sumOf), pairs.length - 1];
  const cells = pairs.flatMap((row, low) => row.map((count, high) => ({ low, high, count })));
  const lift = (isCounted: (low: number, distance: number) => boolean): number => {
    const own = cells.filter(({ low, high }) => high > low && isCounted(low, high - low));
    const expected = sumOf(own.map(({ low, high }) => masses[low] * masses[high])) / sumOf(masses);
    return sumOf(own.map(({ count }) => count)) / expected;
  };
  const links = masses
    .slice(1)
    .map((_, at) => lift((low, distance) => low === at && distance === 1));
  const neighbours = lift((_, distance) => distance === 1);
  const differing = lift(() => true);
  // Noisy raters show little of anything, so less will do where exact agreement is rarer still.
  const leastNearness = Math.min(
    LEAST_NEARNESS.usual,
    Math.max(LEAST_NEARNESS.noisy, differing ** -2),
  );
  const help = last === 2 ? 'byName' : neighbours > BY_CHANCE ? 'byChance' : 'alone';
  return (
    neighbours > leastNearness * lift((_, distance) => distance > 1) &&
    Math.min(...links) > LEAST_LINK * differing &&
    Math.min(pairs[0][1], pairs[last][last - 1]) > LEAST_BRIDGE[help] * pairs[0][last]
  );
}

function countPairs({ labels, byItem }: Responses): Pairs {
  const pairs = labels.map(() => labels.map(() => 0));
  for (let item = 0; item < byItem.count; item++) {
    const votes = labels.map((_, label) => labelCount(byItem, item, label));
    votes.forEach((own, row) => {
      if (own === 0) return;
      votes.forEach(
        (other, column) => (pairs[row][column] += own * (other - Number(row === column))),
      );
    });
  }
  return pairs;
}

/** Of a correspondence analysis, by reciprocal averaging. It is damped, so that no axis of disagreement wins. */
function firstAxis(pairs: Pairs): number[] {
  const masses = pairs.map(sumOf);
  let places = masses.map((_, label) => Math.sqrt(label));
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const means = pairs.map(
      (row, label) => weighted(row, places) / masses[label] + places[label] / 4,
    );
    const centre = weighted(masses, means) / sumOf(masses);
    const length = Math.hypot(...means.map((mean) => mean - centre));
    places = means.map((mean) => (mean - centre) / length);
  }
  return places;
}

const weighted = (weights: readonly number[], values: readonly number[]): number =>
  sumOf(weights.map((weight, index) => weight * values[index]));
