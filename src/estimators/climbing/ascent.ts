/**
 * Quasi-Newton ascent (L-BFGS). Its first guess at a step is the EM gradient step, each coordinate's
 * slope over its information; the last few steps then teach it the directions in which EM crawls.
 * A step is taken only if the objective rises.
 */
import { dot, step, weightedSquare } from '../../math/vectors.js';
import { Site, type Conditions, type Surface } from '../objective/surface.js';

const REMEMBERED_STEPS = 6;
const MOST_ITERATIONS = 2000;

/** In any one coordinate, but for one with a far edge, which is in the units of some numbers. */
const LONGEST_STEP = 2;
const WIDEST_LOGIT_EDGE = 1e3;

/** A step must gain this share of what its slope promises (Armijo's rule). */
const SUFFICIENT_GAIN = 1e-4;
const SHORTEST_FRACTION = 1e-6;

/** An ascent ends when a step promises less than this share of the objective's size. */
export const FINE = 1e-10;
/** For an ascent that only prepares the next. */
export const ROUGH = 1e-5;

/** Where rounding hides every gain, a promise within this many tolerances counts as none. */
const ROUNDING_ALLOWANCE = 1000;

/** One start's own things. */
export interface Attempt<Own = Surface> {
  readonly surface: Own;
  iterations: number;
  /** Awaited between steps. Once it is true, a climb ends as soon as it can. */
  isLate(): Promise<boolean>;
}

/** For a short climb, which needs no time limit. */
export function attemptOn(surface: Surface): Attempt {
  return { surface, iterations: 0, isLate: () => Promise.resolve(false) };
}

export interface Summit {
  readonly site: Site;
  readonly converged: boolean;
}

/** It takes over `point`. */
export async function ascend(
  attempt: Attempt<Pick<Surface, 'evaluate'> & { image: Pick<Surface['image'], 'edges'> }>,
  point: Float64Array,
  conditions: Conditions,
  tolerance: number,
): Promise<Summit> {
  const { surface } = attempt;
  let here = surface.evaluate(new Site(point), conditions);
  let next = new Site(new Float64Array(point.length));
  const history = new History();
  const direction = new Float64Array(point.length);

  /** Shortens the step until it gains enough. @returns Whether `next` is then such a site. */
  const searchLine = (slope: number): boolean => {
    for (let fraction = 1; fraction >= SHORTEST_FRACTION;) {
      step(next.point, here.point, fraction, direction);
      const gain = surface.evaluate(next, conditions).objective - here.objective;
      const promised = fraction * slope;
      if (gain >= SUFFICIENT_GAIN * promised) return true;
      // To the top of the parabola through what is known.
      fraction *= Math.max(0.1, promised / (2 * (promised - gain)));
    }
    return false;
  };
  const promise = (past: History): number => {
    past.direct(here, direction);
    limit(direction, here.point, surface.image.edges);
    return dot(direction, here.gradient);
  };

  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    if (here.objective === -Infinity || (await attempt.isLate())) break;
    const negligible = tolerance * (1 + Math.abs(here.objective));
    let slope = promise(history);
    // No misleading history can flatten the first guess.
    if (slope <= negligible && (slope = promise(new History())) <= negligible)
      return { site: here, converged: true };

    if (searchLine(slope)) {
      history.add(here, next);
      [here, next] = [next, here];
      attempt.iterations++;
    } else if (!history.forget()) {
      return { site: here, converged: slope <= ROUNDING_ALLOWANCE * negligible };
    }
  }
  return { site: here, converged: false };
}

function limit(direction: Float64Array, point: Float64Array, edges: Float64Array): void {
  for (let index = 0; index < point.length; index++) {
    const [from, edge, wanted] = [point[index], edges[index], direction[index]];
    if (edge > WIDEST_LOGIT_EDGE) continue;
    const most = from > edge - LONGEST_STEP ? edge - from : LONGEST_STEP;
    const least = from < LONGEST_STEP - edge ? -edge - from : -LONGEST_STEP;
    direction[index] = wanted > most ? most : wanted < least ? least : wanted;
  }
}

interface PastStep {
  readonly move: Float64Array;
  /** How the gradient fell over it. */
  readonly fall: Float64Array;
  /** move · fall */
  curvature: number;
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
      curvature: 0,
      weight: 0,
    };
    step(past.move, to.point, -1, from.point);
    step(past.fall, from.gradient, -1, to.gradient);
    past.curvature = dot(past.move, past.fall);
    // A step along which the objective was not concave would spoil the estimate.
    (past.curvature > 0 ? this.steps : this.spare).unshift(past);
    this.spare.push(...this.steps.splice(REMEMBERED_STEPS));
  }

  /** @returns Whether there was anything to forget. */
  forget(): boolean {
    const forgotten = this.steps.splice(0);
    this.spare.push(...forgotten);
    return forgotten.length > 0;
  }

  /** The two-loop recursion, which applies the estimated inverse curvature to the gradient. */
  direct({ gradient, reach }: Site, direction: Float64Array): void {
    const { steps } = this;
    direction.set(gradient);
    for (const past of steps) {
      past.weight = dot(past.move, direction) / past.curvature;
      step(direction, direction, -past.weight, past.fall);
    }
    const scale = steps.length > 0 ? steps[0].curvature / weightedSquare(steps[0].fall, reach) : 1;
    for (let index = 0; index < direction.length; index++) direction[index] *= scale * reach[index];
    for (const past of steps.toReversed())
      step(
        direction,
        direction,
        past.weight - dot(past.fall, direction) / past.curvature,
        past.move,
      );
  }
}
