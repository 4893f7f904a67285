/**
 * Quasi-Newton ascent (L-BFGS). Its first guess at a step is the EM gradient step, each coordinate's
 * slope over its information; the last few steps then teach it the directions in which EM crawls.
 * A step is taken only if the objective rises.
 */
import { dot, step, weightedSquare } from '../../math/vectors.js';
import { LARGEST_COORDINATE } from './kernel.js';
import { Site, type Attempt, type Route, type Summit, type Terrain } from './site.js';

const REMEMBERED_STEPS = 6;
const MOST_ITERATIONS = 2000;

/** In any one coordinate. */
const LONGEST_STEP = 2;

/** Only a likelihood without priors leads this far. */
const EDGE = LARGEST_COORDINATE - 1;

/** A step must gain this share of what its slope promises (Armijo's rule). */
const SUFFICIENT_GAIN = 1e-4;
const SHORTEST_FRACTION = 1e-6;

/** An ascent ends when a step promises less than this share of the objective's size. */
export const FINE = 1e-10;
/** For an ascent that only prepares the next. */
export const ROUGH = 1e-5;

/** Where rounding hides every gain, a promise within this many tolerances counts as none. */
const ROUNDING_ALLOWANCE = 1000;

/** It takes over `point`. */
export function* ascend(
  attempt: Attempt,
  point: Float64Array,
  terrain: Terrain,
  tolerance: number,
): Route<Summit> {
  let here = new Site(point, terrain);
  let next = new Site(new Float64Array(point.length), terrain);
  const history = new History();
  const direction = new Float64Array(point.length);
  yield here;

  for (let iteration = 0; iteration < MOST_ITERATIONS && !attempt.isLate; iteration++) {
    const negligible = tolerance * (1 + Math.abs(here.objective));
    history.direct(here, direction);
    const slope = dot(direction, here.gradient);
    if (slope <= negligible && plainPromise(here) <= negligible)
      return { site: here, converged: true };

    if (slope > 0 && (yield* searchLine(here, direction, slope, next))) {
      history.add(here, next);
      [here, next] = [next, here];
      attempt.iterations++;
    } else if (!history.forget()) {
      return { site: here, converged: slope <= ROUNDING_ALLOWANCE * negligible };
    }
  }
  return { site: here, converged: false };
}

function allowedStep(from: number, wanted: number): number {
  const most = Math.min(LONGEST_STEP, EDGE - from);
  const least = Math.max(-LONGEST_STEP, -EDGE - from);
  return wanted > most ? most : wanted < least ? least : wanted;
}

/** The slope along the first guess, which no misleading history can flatten. */
function plainPromise({ point, gradient, reach }: Site): number {
  let slope = 0;
  for (let index = 0; index < point.length; index++)
    slope += gradient[index] * allowedStep(point[index], gradient[index] * reach[index]);
  return slope;
}

/** Shortens the step until it gains enough. @returns Whether `to` is then such a site. */
function* searchLine(from: Site, direction: Float64Array, slope: number, to: Site): Route<boolean> {
  for (let fraction = 1; fraction >= SHORTEST_FRACTION;) {
    step(to.point, from.point, fraction, direction);
    yield to;
    const [gain, promised] = [to.objective - from.objective, fraction * slope];
    if (gain >= SUFFICIENT_GAIN * promised) return true;
    // To the top of the parabola through what is known.
    const shrink = promised / (2 * (promised - gain));
    fraction *= shrink > 0.1 ? shrink : 0.1;
  }
  return false;
}

interface PastStep {
  readonly move: Float64Array;
  /** How the gradient fell over it. */
  readonly fall: Float64Array;
  /** move · fall */
  bend: number;
  /** Scratch for `direct`. */
  weight: number;
}

class History {
  /** The newest first. */
  private readonly steps: PastStep[] = [];
  private readonly spare: PastStep[] = [];

  add(from: Site, to: Site): void {
    const { length } = from.point;
    const past = this.spare.pop() ?? {
      move: new Float64Array(length),
      fall: new Float64Array(length),
      bend: 0,
      weight: 0,
    };
    step(past.move, to.point, -1, from.point);
    step(past.fall, from.gradient, -1, to.gradient);
    past.bend = dot(past.move, past.fall);
    // A step along which the objective was not concave would spoil the estimate.
    (past.bend > 0 ? this.steps : this.spare).unshift(past);
    this.spare.push(...this.steps.splice(REMEMBERED_STEPS));
  }

  /** @returns Whether there was anything to forget. */
  forget(): boolean {
    const forgotten = this.steps.splice(0);
    this.spare.push(...forgotten);
    return forgotten.length > 0;
  }

  /** The two-loop recursion, which applies the estimated inverse curvature to the gradient. */
  direct({ point, gradient, reach }: Site, direction: Float64Array): void {
    const { steps } = this;
    direction.set(gradient);
    for (const past of steps) {
      past.weight = dot(past.move, direction) / past.bend;
      step(direction, direction, -past.weight, past.fall);
    }
    const scale = steps.length > 0 ? steps[0].bend / weightedSquare(steps[0].fall, reach) : 1;
    for (let index = 0; index < direction.length; index++) direction[index] *= scale * reach[index];
    for (const past of steps.toReversed())
      step(direction, direction, past.weight - dot(past.fall, direction) / past.bend, past.move);
    for (let index = 0; index < direction.length; index++)
      direction[index] = allowedStep(point[index], direction[index]);
  }
}
