/** Dispersed starting points that satisfy the constraints. */
import type { Random } from '../math/random.js';
import { logit, sigmoid } from '../math/special.js';
import { valueAt } from './algebra.js';
import type { Posterior } from './blocks.js';
import { RESPONDENTS } from './expression.js';
import { LOGIT_BOUND, type Real } from './graph.js';

/** Starts lie within this many logits of the prior's centre, or closer under a tight prior. */
const START_RADIUS = 2;

/** The precision of a logit that starts within 1 of its centre. */
export const NEAR_START = 4;

/** The share of respondents who start in the class of someone else, picked at random. */
const STRAYING = 1 / 4;

/** For each block that has reals, `[dimension][unit]`; and then any memberships. */
export function drawStart({ graph, blocks }: Posterior, random: Random): Float32Array[] {
  const { units, classes, guesses } = graph;
  const guess = guesses.length > 0 ? guesses[Math.floor(random() * guesses.length)] : undefined;
  const start = blocks
    .filter(({ reals }) => reals.length > 0)
    .map(({ side, reals }) => {
      const values = new Float32Array(reals.length * units[side]);
      reals.forEach((real, row) => {
        const centre = guess?.get(real.field);
        const own = centre === undefined ? real : { ...real, centre, precision: NEAR_START };
        fillStarts(values.subarray(row * units[side], (row + 1) * units[side]), own, random);
      });
      return values;
    });
  if (classes === null) return start;
  const { pivot, fields, membership } = classes;
  const anyClass = (): number => Math.floor(random() * fields.length);
  if (!pivot.some(Boolean)) return [...start, new Float32Array(units[RESPONDENTS]).map(anyClass)];
  const homes = likeliestClasses(pivot, units[RESPONDENTS]).map((home, unit) =>
    valueAt(guess?.get(membership.field) ?? home, unit),
  );
  return [...start, scatter(random, homes, fields.length)];
}

function drawNear(random: Random, centre: number, precision: number, bound = LOGIT_BOUND): number {
  const radius = START_RADIUS * Math.min(1, 1 / Math.sqrt(precision));
  return within(bound - 2 * START_RADIUS, centre) + radius * (2 * random() - 1);
}

function fillStarts(values: Float32Array, real: Real, random: Random): void {
  const isFree = (unit: number): boolean => valueAt(real.isFree, unit) === 1;
  for (let unit = 0; unit < values.length; unit++) {
    const centre = valueAt(real.centre, unit);
    values[unit] = isFree(unit)
      ? drawNear(random, centre, valueAt(real.precision, unit), real.bound)
      : centre;
  }
  imposeOrder(values, real.order ?? [], isFree);
}

/**
 * Makes the logits of `order` descend. Fixed units cut it into runs of free ones, each of which is
 * sorted and then squeezed between its fixed ends.
 */
export function imposeOrder(
  logits: Float32Array,
  order: readonly number[],
  isFree: (unit: number) => boolean,
): void {
  let ceiling = 1;
  let run: number[] = [];
  const endRun = (floor: number): void => {
    const drawn = run.map((unit) => sigmoid(logits[unit])).sort((first, second) => second - first);
    run.forEach((unit, rank) => {
      logits[unit] = within(LOGIT_BOUND, logit(floor + (ceiling - floor) * drawn[rank]));
    });
    ceiling = floor;
    run = [];
  };
  for (const unit of order) {
    if (isFree(unit)) run.push(unit);
    else endRun(sigmoid(logits[unit]));
  }
  endRun(0);
}

export function within(limit: number, value: number): number {
  return Math.max(-limit, Math.min(limit, value));
}

/** Each respondent's likeliest class in a pivot. */
export function likeliestClasses(pivot: readonly number[], respondents: number): Uint8Array {
  const likeliest = new Uint8Array(respondents);
  pivot.forEach((chance, index) => {
    const respondent = index % respondents;
    if (chance > pivot[likeliest[respondent] * respondents + respondent])
      likeliest[respondent] = Math.floor(index / respondents);
  });
  return likeliest;
}

/**
 * A class that the pivot leaves empty gets a single respondent: with more it would learn the same as
 * another, and then drain as slowly as a random walk.
 */
function scatter(random: Random, homes: Uint8Array, classes: number): Float32Array {
  const anyone = (): number => Math.floor(random() * homes.length);
  const start = Float32Array.from(homes, (home) => (random() < STRAYING ? homes[anyone()] : home));
  for (let each = 0; each < classes; each++) if (!homes.includes(each)) start[anyone()] = each;
  return start;
}
