/** The steps of global variables: a conjugate draw where there is one, and a random walk besides. */
import { dependsOn, derivative, difference, substitution } from '../algebra.js';
import { INFORMATION_PER_RESPONSE } from '../blocks.js';
import {
  abs,
  add,
  choose,
  divide,
  equal,
  exp,
  GLOBAL,
  less,
  log,
  multiply,
  negate,
  sqrt,
  square,
  subtract,
  total,
  uniform,
  type Expression,
  type Node,
} from '../expression.js';
import type { Discrete, Graph, Real, Simplex } from '../graph.js';
import { jointStep, jointWalk } from './joint-step.js';
import { drawLogGamma, drawNormal, relativeWeights } from './random.js';
import { isInside, type Sweep } from './ratios.js';

/** The variables whose priors hold these, or `null` if the likelihood holds them too. */
function childrenOf(graph: Graph, parents: readonly Real[]): (Real | Discrete)[] | null {
  const fields = parents.map(({ field }) => field);
  if (graph.response.some((chance) => dependsOn(chance, fields))) return null;
  return [...graph.reals, ...graph.discretes].filter(
    ({ field, logPrior }) => !fields.includes(field) && dependsOn(logPrior, fields),
  );
}

/** Updates the coordinates of one global variable. */
export function globalStep(sweep: Sweep, reals: readonly Real[]): void {
  const { graph, builder } = sweep;
  const children = childrenOf(graph, reals);
  const simplex = graph.simplexes.find((each) => each.reals[0] === reals[0]);
  const isDrawnAt = (child: Real | Discrete): child is Discrete =>
    'weights' in child &&
    child.weights.every((weight, value) => weight === simplex?.chances[value]);
  if (simplex && children?.every(isDrawnAt)) {
    drawSimplex(sweep, simplex, children);
    return;
  }
  // With the children held, a draw mixes where the responses pin them down. The walk carries them
  // along, and mixes where they do not (Yu & Meng 2011).
  const fields = reals.map(({ field }) => field);
  const carried = graph.reals.filter(
    ({ field, normal }) =>
      normal && !fields.includes(field) && dependsOn(add(normal.location, normal.scale), fields),
  );
  for (const real of reals) {
    builder.scope(() => {
      const isDrawn = drawLocation(sweep, real) || drawScale(sweep, real);
      if (!isDrawn && children) walk(sweep, [real], []);
    });
  }
  if (children === null || carried.length > 0) walk(sweep, reals, carried);
}

/** Takes new values unless one is beyond its bound. */
function takeIf(
  { builder }: Sweep,
  condition: Expression,
  reals: readonly Real[],
  values: readonly Expression[],
): void {
  const isTaken = multiply(condition, ...reals.map((real, at) => isInside(real, values[at])));
  builder.assign(reals.map(({ field }, at) => [field, choose(isTaken, values[at], field)]));
}

/** In a loop of its own: many in one would be too long for a compiler to optimise. */
function keepLogGamma({ builder }: Sweep, shape: Expression): { value: Node; isDrawn: Node } {
  const draw = drawLogGamma(shape);
  const [value, isDrawn] = builder.keep(GLOBAL, [draw.value, draw.isDrawn]);
  return { value, isDrawn };
}

/** Given the counts of its children's values, each chance is in proportion to a Gamma draw. */
function drawSimplex(sweep: Sweep, simplex: Simplex, children: readonly Discrete[]): void {
  const counts = simplex.shapes.map((shape, value) =>
    add(
      shape,
      ...children.map(({ axis, field, isDrawn }) =>
        total(axis, multiply(isDrawn, equal(field, value))),
      ),
    ),
  );
  const draws = sweep.builder.stage(counts).map((shape) => keepLogGamma(sweep, shape));
  const isLimited = children.some(({ offered }) => offered.some((each) => each !== 1));
  const waits = isLimited ? drawWaits(sweep, simplex, children) : null;
  const logs = draws.map(({ value }, at) => subtract(value, log(waits?.totals[at] ?? 1)));
  const { top } = relativeWeights(logs);
  const values =
    simplex.reals.length === 1
      ? [subtract(logs[1], logs[0])]
      : logs.map((each) => subtract(each, top));
  const isDrawn = multiply(waits?.isDrawn ?? 1, ...draws.map((draw) => draw.isDrawn));
  takeIf(sweep, isDrawn, simplex.reals, values);
}

/**
 * A Dirichlet is not conjugate to chances that are scaled to what is offered. So they become rates,
 * which are independent Gammas, and each child waits an exponential time at its offered values' total
 * rate. Given those times, the rates are Gammas again.
 */
function drawWaits(
  sweep: Sweep,
  { chances, shapes, linked }: Simplex,
  children: readonly Discrete[],
): { totals: Expression[]; isDrawn: Expression } {
  const scaled = [...chances];
  const successes = linked.map((values) => {
    const { value, isDrawn } = keepLogGamma(sweep, add(...values.map((each) => shapes[each])));
    const scale = divide(exp(value), add(...values.map((each) => chances[each])));
    for (const each of values) scaled[each] = multiply(chances[each], scale);
    return isDrawn;
  });
  const [isDrawn, ...rates] = sweep.builder.keep(GLOBAL, [multiply(...successes), ...scaled]);
  const times = children.map(({ axis, offered, isDrawn }) => {
    const rate = add(...offered.map((each, value) => multiply(each, rates[value])));
    return multiply(isDrawn, divide(negate(log(uniform(axis))), rate));
  });
  const totals = shapes.map((_, value) =>
    add(
      1,
      ...children.map(({ axis, offered }, at) => total(axis, multiply(offered[value], times[at]))),
    ),
  );
  return { totals, isDrawn };
}

/** Where the log posterior is quadratic in a coordinate, draws it from that normal. */
function drawLocation(sweep: Sweep, real: Real): boolean {
  const children = childrenOf(sweep.graph, [real]);
  if (children === null) return false;
  const byReal = derivative(real.field);
  const slope = byReal(
    add(...[real, ...children].map(({ axis, logPrior }) => total(axis, logPrior))),
  );
  const precision = negate(byReal(slope));
  if (byReal(precision) !== 0) return false;
  const step = add(divide(slope, precision), divide(drawNormal(GLOBAL), sqrt(precision)));
  takeIf(sweep, 1, [real], [add(real.field, step)]);
  return true;
}

/** Where it is the logarithm of normal children's scale, proposes from their likelihood. */
function drawScale(sweep: Sweep, real: Real): boolean {
  const { field, logPrior } = real;
  const children = childrenOf(sweep.graph, [real]) ?? [];
  const squares = children.flatMap((child) =>
    'normal' in child &&
    child.normal?.scale === exp(field) &&
    !dependsOn(child.normal.location, [field])
      ? [total(child.axis, square(subtract(child.field, child.normal.location)))]
      : [],
  );
  if (children.length === 0 || squares.length < children.length) return false;
  const count = add(...children.map(({ axis }) => sweep.graph.units[axis]));
  const { value, isDrawn } = drawLogGamma(divide(count, 2));
  const proposed = multiply(0.5, subtract(log(multiply(0.5, add(...squares))), value));
  const change = difference(substitution(new Map([[field, proposed]]))(logPrior), logPrior);
  takeIf(sweep, multiply(isDrawn, less(log(uniform(GLOBAL)), change)), [real], [proposed]);
  return true;
}

/** The normal children that are `carried` keep their standardised values. A scale walks as itself, reflected at 0. */
function walk(sweep: Sweep, reals: readonly Real[], carried: readonly Real[]): void {
  const { graph, kinds } = sweep;
  const fields = reals.map(({ field }) => field);
  const precision = INFORMATION_PER_RESPONSE * kinds.responses + 1;
  const { drawStep, tune } = jointWalk(sweep, reals.length * precision);
  const changes = new Map<Node, Expression>();
  const jacobians = fields.map((field) => {
    const isScale = graph.reals.some(({ normal }) => normal?.scale === exp(field));
    changes.set(field, isScale ? log(abs(add(exp(field), drawStep()))) : add(field, drawStep()));
    return isScale ? subtract(field, changes.get(field) ?? 0) : 0;
  });

  for (const { field, axis, normal } of carried) {
    const { location = 0, scale = 1 } = normal ?? {};
    // Parents come first, and may have been carried themselves.
    const after = substitution(new Map(changes));
    const stretch = after(scale) === scale ? 1 : divide(after(scale), scale);
    changes.set(field, add(after(location), multiply(stretch, subtract(field, location))));
    jacobians.push(total(axis, log(stretch)));
  }
  const isFelt = graph.response.some((chance) => dependsOn(chance, [...changes.keys()]));
  const logHastings = add(...jacobians);
  tune(jointStep(sweep, changes, isFelt ? 'conditional' : 'unchanged', { logHastings })[0].chance);
}
