/** Random values, from uniform draws alone. None has a loop, so all chains keep in step. */
import {
  abs,
  add,
  choose,
  divide,
  exp,
  GLOBAL,
  less,
  log,
  max,
  multiply,
  negate,
  overOf,
  sqrt,
  square,
  subtract,
  uniform,
  type Axis,
  type Expression,
} from '../expression.js';

/** A value of the proposals' noise, as src/math/noise.ts defines it. */
export interface Noise {
  readonly noise: Expression;
  /** Twice its quantile, less 1. */
  readonly place: Expression;
  /** Its density is `above / below`, so that many can share one division. */
  readonly above: Expression;
  readonly below: Expression;
}

function drawSigned(axis: Axis): Expression {
  return subtract(multiply(2, uniform(axis)), 1);
}

function noiseAt(place: Expression): Noise {
  const power = multiply(subtract(1, place), add(1, place));
  const height = sqrt(sqrt(power));
  const noise = divide(place, height);
  return { noise, place, above: multiply(height, power), below: add(1, power) };
}

export function drawNoise(axis: Axis): Noise {
  return noiseAt(drawSigned(axis));
}

export function givenNoise(noise: Expression): Noise {
  const half = multiply(0.5, square(noise));
  // One over the height's square.
  const depth = add(half, sqrt(add(square(half), 1)));
  const place = divide(noise, sqrt(depth));
  return { noise, place, above: 1, below: multiply(sqrt(depth), add(square(depth), 1)) };
}

/**
 * With the quantiles bent into a circle, this goes about half of the way round. It leaves the noise's
 * distribution as it is, and tends to cross the centre, and to trade the tails for the middle.
 */
export function turnNoise(axis: Axis, { place }: Noise): Noise {
  // Mostly within ½, or a second turn would lead back to the start. But it reaches every place, since
  // a proposal that is far too wide would otherwise never leave a chain in the middle.
  const drawn = drawSigned(axis);
  const turned = add(place, multiply(0.5, drawn, add(1, square(square(square(drawn))))));
  return noiseAt(add(turned, choose(less(turned, 0), 1, -1)));
}

/** Either way, by between a half and one and a half. Leaving out small steps speeds a random walk. */
export function drawBoxStep(): Expression {
  const centred = subtract(uniform(GLOBAL), 0.5);
  return add(centred, centred, choose(less(centred, 0), -0.5, 0.5));
}

/** Box and Muller's method. The sine is Taylor's series, which is within 1e-9 up to a right angle. */
export function drawNormal(axis: Axis): Expression {
  const angle = multiply(Math.PI, subtract(uniform(axis), 0.5));
  const series = [13, 11, 9, 7, 5, 3].reduce<Expression>(
    (rest, power) => subtract(1, multiply(1 / (power * (power - 1)), square(angle), rest)),
    1,
  );
  return multiply(sqrt(multiply(-2, log(uniform(axis)))), angle, series);
}

/**
 * The logarithm of a Gamma(shape, 1) draw (Marsaglia & Tsang 2000). It gives up after two tries, at
 * most once in 400 times. That depends on the shape alone, so the step that wanted it can be skipped.
 */
export function drawLogGamma(shape: Expression): { value: Expression; isDrawn: Expression } {
  // Of shape + 1, which serves any shape.
  const [centre, axis] = [add(shape, 2 / 3), overOf(shape) as Axis];
  const [first, second] = [0, 1].map(() => {
    const root = max(add(1, divide(drawNormal(axis), sqrt(multiply(9, centre)))), 1e-9);
    // Their test, arranged so that a large shape loses no precision.
    const step = subtract(root, 1);
    const series = multiply(step, add(3, multiply(step, subtract(step, 1.5))));
    const logRoot = multiply(3, log(root));
    return {
      logRoot,
      isDrawn: less(log(uniform(axis)), multiply(centre, subtract(logRoot, series))),
    };
  });
  const logRoot = choose(first.isDrawn, first.logRoot, second.logRoot);
  return {
    value: add(log(centre), logRoot, divide(log(uniform(axis)), shape)),
    isDrawn: max(first.isDrawn, second.isDrawn),
  };
}

/** Weights from their logarithms, over e to the `top`, which is the largest. */
export function relativeWeights(logs: readonly Expression[]): {
  weights: Expression[];
  top: Expression;
} {
  const top = max(...logs);
  if (logs.length !== 2) return { weights: logs.map((each) => exp(subtract(each, top))), top };
  const lesser = exp(negate(abs(subtract(logs[0], logs[1]))));
  const isSecond = less(logs[0], logs[1]);
  return { weights: [choose(isSecond, lesser, 1), choose(isSecond, 1, lesser)], top };
}

/** An index, with a chance in proportion to its weight. */
export function drawCategory(axis: Axis, weights: readonly Expression[]): Expression {
  const point = multiply(uniform(axis), add(...weights));
  let reached: Expression = 0;
  return add(
    ...weights.slice(0, -1).map((weight) => less((reached = add(reached, weight)), point)),
  );
}
