/**
 * Sum-score clustering (Ayers, Nugent & Dean 2008). A respondent is a point in a cube: for each skill,
 * the share right of the items that need it. K-means starts at the corners that have respondents near them.
 */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { groupBy } from '../../math/group-by.js';
import type { Design } from '../../models/diagnosis/profiles.js';
import { takeTurns } from '../../platform/threads.js';
import type { Estimator } from '../estimator.js';
import { requireSimd } from '../simd-only.js';

/** At a corner, an item is expected to be got right this often by its masters, and by others. */
const EXPECTED = { master: 0.85, other: 0.15 };

/** Fewer respondents than this keep their corner, and pull no one else to it. */
const SMALLEST_CLUSTER = 2;
const MOST_ROUNDS = 50;

interface Scored {
  /** By skill: how many of its items the respondent saw, and got right. */
  readonly seen: Float64Array;
  readonly right: Float64Array;
  pattern: Uint8Array;
}

export function sumScoreClustering(design: Design): Estimator {
  return async ({ data }, setup) => {
    const engine = requireSimd('cluster', setup);
    const all: Scored[] = [];
    for (const respondent of data.respondents.keys()) {
      all.push(atNearestCorner(design, data, respondent));
      if (respondent % 256 === 0) await takeTurns(setup.signal);
    }
    await regroup(all, setup.signal);
    const probabilities = new Float64Array(design.skills.length * all.length);
    all.forEach(({ pattern }, respondent) => {
      pattern.forEach((bit, skill) => (probabilities[skill * all.length + respondent] = bit));
    });
    return {
      engine,
      reals: {},
      probabilities,
      meanDeviance: null,
      search: null,
      filter: null,
      warnings: [],
    };
  };
}

/**
 * One skill is seldom enough for all of its items, so each corner lies at the shares that its pattern
 * should get (Nugent, Dean & Ayers 2010). The search changes a skill at a time, from the rounded shares.
 */
function atNearestCorner(
  { name, skills, needs }: Design,
  data: Responses,
  respondent: number,
): Scored {
  const [seen, right, gaps] = [0, 1, 2].map(() => new Float64Array(skills.length));
  const itemsOf = new Map<number, number[]>();
  forEachInLine(data.byRespondent, respondent, (item, label) => {
    for (const skill of needs[item]) {
      seen[skill]++;
      right[skill] += label;
      itemsOf.set(skill, [...(itemsOf.get(skill) ?? []), item]);
    }
  });
  const pattern = Uint8Array.from(seen, (count, skill) => Number(2 * right[skill] > count));
  const expected = (item: number): number =>
    needs[item][name === 'dino' ? 'some' : 'every']((skill) => pattern[skill])
      ? EXPECTED.master
      : EXPECTED.other;
  for (const [skill, items] of itemsOf)
    gaps[skill] = items.reduce((gap, item) => gap + expected(item), -right[skill]);

  /** @returns What it adds to the squared distance, in which each skill weighs by its items. */
  const flip = (skill: number, items: readonly number[]): number => {
    const before = items.map(expected);
    pattern[skill] ^= 1;
    let added = 0;
    items.forEach((item, at) => {
      const change = expected(item) - before[at];
      for (const each of needs[item]) {
        added += (change * (2 * gaps[each] + change)) / seen[each];
        gaps[each] += change;
      }
    });
    return added;
  };
  for (let isNearer = true; isNearer;) {
    isNearer = false;
    for (const [skill, items] of itemsOf) {
      if (flip(skill, items) < -1e-9) isNearer = true;
      else flip(skill, items);
    }
  }
  // A skill that was never asked for follows most of the others.
  const had = pattern.reduce((sum, bit) => sum + bit);
  if (2 * had > itemsOf.size)
    seen.forEach((count, skill) => (pattern[skill] |= Number(count === 0)));
  return { seen, right, pattern };
}

/** Lloyd's algorithm. A cluster keeps the name of its corner. */
async function regroup(all: readonly Scored[], signal?: AbortSignal): Promise<void> {
  const clustersOf = (some: readonly Scored[]): Scored[][] => [
    ...groupBy(some, ({ pattern }) => String.fromCharCode(...pattern)).values(),
  ];
  const movable = clustersOf(all.filter(({ seen }) => seen.every(Boolean)))
    .filter(({ length }) => length >= SMALLEST_CLUSTER)
    .flat();
  for (let round = 0, moved = 1; round < MOST_ROUNDS && moved > 0; round++) {
    const centres = clustersOf(movable).map((members) => ({
      pattern: members[0].pattern,
      shares: members[0].seen.map(
        (_, skill) =>
          members.reduce((sum, { right, seen }) => sum + right[skill] / seen[skill], 0) /
          members.length,
      ),
    }));
    moved = 0;
    for (const member of movable) {
      const own = member.right.map((right, skill) => right / member.seen[skill]);
      let [least, nearest] = [Infinity, member.pattern];
      for (const { pattern, shares } of centres) {
        let distance = 0;
        for (let at = 0; at < own.length && distance < least; at++)
          distance += (own[at] - shares[at]) ** 2;
        if (distance < least) [least, nearest] = [distance, pattern];
      }
      moved += Number(nearest.some((bit, skill) => bit !== member.pattern[skill]));
      member.pattern = nearest;
    }
    await takeTurns(signal);
  }
}
