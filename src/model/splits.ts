/** A distribution over labels as free coordinates: one for each split of a binary tree. */
import type { Responses } from '../data/responses.js';
import { add, multiply, type Expression } from './expression.js';

export interface Split {
  readonly left: readonly number[];
  /** The side that gains as the coordinate grows. With two labels, it is Yes. */
  readonly right: readonly number[];
}

/** Sets of labels, such that no item offers labels of two. Responses cannot compare the sets. */
export function linkedLabels({
  labels,
  choices,
}: Pick<Responses, 'labels' | 'choices'>): number[][] {
  const all = labels.map((_, label) => label);
  if (choices === undefined) return [all];
  let sets = all.map((label) => 1 << label);
  for (const offered of new Set(choices)) {
    const joined = sets.reduce((union, set) => (set & offered ? union | set : union), 0);
    sets = [...sets.filter((set) => (set & offered) === 0), joined];
  }
  return sets
    .map((set) => all.filter((label) => (set >>> label) & 1))
    .sort((first, second) => first[0] - second[0]);
}

/**
 * Parents come before their children. Linked sets are parted first, so that what the responses
 * leave open has coordinates of its own.
 */
export function splitLabels(sets: readonly (readonly number[])[]): Split[] {
  const parts = sets.length > 1 ? sets : sets[0].map((label) => [label]);
  if (parts.length < 2) return [];
  const [left, right] = [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
  const below = (side: typeof parts): Split[] =>
    splitLabels(sets.length > 1 ? side : [side.flat()]);
  return [{ left: left.flat(), right: right.flat() }, ...below(left), ...below(right)];
}

/**
 * Each label's log weight, from a coordinate for each split. The contrasts are orthogonal and equally
 * long, so independent normal coordinates make a logistic-normal that treats all labels alike.
 */
export function logWeightsOf(
  sets: readonly (readonly number[])[],
  coordinates: readonly Expression[],
): Expression[] {
  const logWeights: Expression[] = sets.flat().fill(0);
  contrastsOf(sets).forEach((contrast, split) => {
    for (const [label, weight] of contrast)
      logWeights[label] = add(logWeights[label], multiply(weight, coordinates[split]));
  });
  return logWeights;
}

/** The inverse, which cannot see a number that is added to all. A contrast's squares add up to ½. */
export function coordinatesOf(
  sets: readonly (readonly number[])[],
  logWeights: readonly number[],
): number[] {
  return contrastsOf(sets).map((contrast) =>
    contrast.reduce((sum, [label, weight]) => sum + 2 * weight * logWeights[label], 0),
  );
}

function contrastsOf(sets: readonly (readonly number[])[]): [label: number, weight: number][][] {
  return splitLabels(sets).map(({ left, right }) => {
    const norm = Math.sqrt(2 * left.length * right.length * (left.length + right.length));
    return [...left, ...right].map((label) => [
      label,
      (right.includes(label) ? left.length : -right.length) / norm,
    ]);
  });
}
