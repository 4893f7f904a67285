/** Rotations to simple structure, a pair of factors at a time. Loadings are `[factor][item]`, and change in place. */
import { bestAssignment } from '../../math/assignment.js';
import { dot, identity, mean, step } from '../../math/vectors.js';
import type { ByFactor, Rotation } from './specification.js';

type Rows = readonly Float64Array[];

/** Changes one pair. @returns Roughly the angle that it turned by. */
type Turn = (loadings: Rows, axes: Rows, first: number, second: number) => number;

const MOST_ROUNDS = 1000;

export interface Aim {
  readonly rotation?: Rotation | undefined;
  /** Loadings to match. Without them, factors fall by their sums of squares, and each sums positive. */
  readonly pivot?: ByFactor | undefined;
  /** An angle. */
  readonly tolerance: number;
}

/** @returns Each new factor, as weights on the old ones. */
export function rotate(loadings: Rows, { rotation, pivot, tolerance }: Aim): Rows {
  const axes = identity(loadings.length);
  const settle = (turn: Turn): void => {
    for (let round = 0, largest = Infinity; round < MOST_ROUNDS && largest > tolerance; round++) {
      largest = 0;
      for (let second = 1; second < axes.length; second++)
        for (let first = 0; first < second; first++)
          largest = Math.max(largest, Math.abs(turn(loadings, axes, first, second)));
    }
  };
  if (rotation) {
    // Kaiser's normalisation: each item counts alike.
    const lengths = loadings[0].map((_, item) => Math.sqrt(communality(loadings, item)) || 1);
    for (const own of loadings) lengths.forEach((length, item) => (own[item] /= length));
    settle(varimaxTurn);
    for (const own of loadings) lengths.forEach((length, item) => (own[item] *= length));
  }
  if (rotation === 'oblimin')
    settle((...[rows, all, first, second]) =>
      Math.hypot(obliminTurn(rows, all, first, second), obliminTurn(rows, all, second, first)),
    );

  const likeness = pivot?.map((wanted) =>
    loadings.map((own) => wanted.reduce((sum, value, item) => sum + value * own[item], 0)),
  );
  const sizes = loadings.map((own) => (rotation ? dot(own, own) : 0));
  const order = likeness
    ? bestAssignment(likeness.map((row) => row.map(Math.abs)))
    : [...sizes.keys()].sort((first, second) => sizes[second] - sizes[first]);
  const signs = order.map((from, at) =>
    (likeness?.[at][from] ?? mean(loadings[from])) < 0 ? -1 : 1,
  );
  const arranged = (rows: Rows): Rows =>
    order.map((from, at) => rows[from].map((value) => signs[at] * value));
  for (const [at, own] of arranged(loadings).entries()) loadings[at].set(own);
  return arranged(axes);
}

function communality(loadings: Rows, item: number): number {
  let sum = 0;
  for (const own of loadings) sum += own[item] * own[item];
  return sum;
}

/** Kaiser 1958: the best angle in one plane. */
const varimaxTurn: Turn = (loadings, axes, first, second) => {
  const [left, right, { length }] = [loadings[first], loadings[second], loadings[0]];
  let [gaps, products, squares, crosses] = [0, 0, 0, 0];
  for (let item = 0; item < length; item++) {
    const gap = left[item] * left[item] - right[item] * right[item];
    const product = 2 * left[item] * right[item];
    gaps += gap;
    products += product;
    squares += gap * gap - product * product;
    crosses += 2 * gap * product;
  }
  const angle =
    Math.atan2(
      length * crosses - 2 * gaps * products,
      length * squares - gaps ** 2 + products ** 2,
    ) / 4;
  turnBy(angle, left, right);
  turnBy(angle, axes[first], axes[second]);
  return angle;
};

function turnBy(angle: number, left: Float64Array, right: Float64Array): void {
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  for (let at = 0; at < left.length; at++) {
    const was = left[at];
    left[at] = cosine * was + sine * right[at];
    right[at] = cosine * right[at] - sine * was;
  }
}

/**
 * Direct quartimin (Jennrich & Sampson 1966): the first factor leans towards the second. The criterion
 * is a quartic in the lean, and this is a damped Newton step on it.
 */
const obliminTurn: Turn = (loadings, axes, first, second) => {
  const [left, right, correlation] = [
    loadings[first],
    loadings[second],
    dot(axes[first], axes[second]),
  ];
  let [slope, curvature] = [0, 0];
  for (let item = 0; item < left.length; item++) {
    const [square, product] = [left[item] * left[item], left[item] * right[item]];
    const others = communality(loadings, item) - square;
    const rest = others - right[item] * right[item];
    slope += correlation * square * others - product * (square + rest);
    curvature += square * (square + others + rest + 4 * Math.abs(correlation * product));
  }
  const lean = -slope / (curvature || 1);
  const length = Math.sqrt(1 + 2 * lean * correlation + lean * lean);
  step(right, right, -lean, left);
  step(left, left, length - 1, left);
  step(axes[first], axes[first], lean, axes[second]);
  step(axes[first], axes[first], 1 / length - 1, axes[first]);
  return lean;
};
