/**
 * Steps for a model whose responses see respondents only through discrete variables. Given those, a real's
 * conditional is narrow and wanders, so that no proposal fitted in warm-up can follow it.
 */
import { NOISE_SCALE } from '../../math/noise.js';
import * as algebra from '../algebra.js';
import { isOneOfSeveral, logConditional, type Block, type Posterior } from '../blocks.js';
import * as math from '../expression.js';
import { GLOBAL, is, ITEMS, RESPONDENTS, type Expression, type Node } from '../expression.js';
import type { Discrete, Real } from '../graph.js';
import { leavesOf } from '../likelihood.js';
import { countAccepted } from './block-step.js';
import { drawNoise, givenNoise } from './random.js';
import { isInside, weighByValue, type Sweep } from './ratios.js';

const { addLogarithms, dependsOn, derivative, difference, nodesOf, substitution } = algebra;
const { add, choose, divide, log, max, min, multiply, negate, sqrt, subtract, total } = math;

/** Of a proposal's centre from the current value. */
const LONGEST_STEP = 1.5;

/**
 * That centre lies beyond the mode, by a share of the way there (Adler 1981). It pays only where the
 * conditional is nearly normal, so the share is `most` less `doubt` over the precision.
 */
const OVERSHOOT = { most: 0.85, doubt: 3 };

/** A likelihood ratio's logarithm, beyond which float32 cannot tell the outcome from a certain one. */
const SURE = 30;

/**
 * Proposes about one step of Newton's method, by the curvature there.
 *
 * @param forSlopes The same function, in a form whose derivatives are shorter.
 * @returns Whether each unit moved.
 */
function newtonStep(
  { builder }: Sweep,
  real: Real,
  logDensity: Expression,
  forSlopes = logDensity,
): Node {
  const { field, axis, isFree } = real;
  const slope = derivative(field)(forSlopes);
  const local = [slope, derivative(field)(slope)];
  const frameAt = (value: Node, [first, second]: readonly Expression[]): Expression[] => {
    const precision = max(negate(second), real.precision);
    const beyond = max(0, subtract(OVERSHOOT.most, divide(OVERSHOOT.doubt, precision)));
    const step = divide(multiply(add(1, beyond), first), precision);
    const variance = divide(subtract(1, math.square(beyond)), precision);
    return [
      add(value, max(-LONGEST_STEP, min(LONGEST_STEP, step))),
      multiply(1 / NOISE_SCALE, sqrt(variance)),
    ];
  };

  const [twin, [threshold, isAccepted]] = [builder.twin(field), builder.fields('scratch', axis, 2)];
  const [centre, spread] = frameAt(field, builder.stage(local));
  const { noise, above, below } = drawNoise(axis);
  const density = divide(above, multiply(below, spread));
  const candidate = add(centre, multiply(spread, noise));
  const isAdmitted = multiply(isFree, isInside(real, candidate));
  builder.assign([
    [twin, choose(isAdmitted, candidate, field)],
    [threshold, choose(isAdmitted, multiply(math.uniform(axis), density), Infinity)],
  ]);

  const propose = substitution(new Map([[field, twin]]));
  const [change, ...there] = builder.stage([
    difference(propose(logDensity), logDensity),
    ...local.map(propose),
  ]);
  const [back, backSpread] = frameAt(twin, there);
  const returning = givenNoise(divide(subtract(field, back), backSpread));
  const rarity = divide(multiply(backSpread, returning.below), returning.above);
  const verdict = math.less(multiply(threshold, rarity), math.exp(min(change, 80)));
  builder.assign([
    [field, choose(verdict, twin, field)],
    [isAccepted, verdict],
  ]);
  return isAccepted;
}

/** A unit's reals, one at a time. */
export function newtonBlock(sweep: Sweep, { side, reals }: Block): void {
  const { graph, builder, kinds, terms } = sweep;
  const fields = reals.map(({ field }) => field);
  const counts = nodesOf(terms[side]).filter((node) => is(node, 'sum') && !dependsOn(node, fields));
  const felt = terms[side].filter((term) => dependsOn(term, fields));
  const used = counts.filter((node) => nodesOf(felt).includes(node));
  const staged = builder.stage(used);
  const counted = felt.map(substitution(new Map(used.map((node, at) => [node, staged[at]]))));

  // A child that no response of the unit feels is summed out, to 1. Its own step comes next, and draws it again.
  const discretes = graph.discretes.map((each) =>
    each.axis === side && isLeaf(sweep, each)
      ? { ...each, logPrior: multiply(kinds.isFelt(each.field), each.logPrior) }
      : each,
  );
  reals.forEach((real, index) => {
    builder.scope(() => {
      const own = addLogarithms(counted.filter((term) => dependsOn(term, [real.field])));
      const logDensity = add(own, logConditional({ ...graph, discretes }, real.field));
      const isAccepted = newtonStep(sweep, real, logDensity);
      if (index === 0)
        countAccepted(
          sweep,
          side === RESPONDENTS ? 'respondents' : 'items',
          total(side, isAccepted),
        );
    });
  });
}

/** Whether it is drawn in a step of its own, and no other variable's prior reads it. */
function isLeaf(posterior: Posterior, discrete: Discrete): boolean {
  const block = posterior.blocks.find((each) => each.discrete === discrete) as Block;
  return isOneOfSeveral(posterior, block) && readersOf(posterior, discrete).length === 0;
}

function readersOf({ graph }: Posterior, variable: Real | Discrete): (Real | Discrete)[] {
  return [...graph.reals, ...graph.discretes].filter(
    (each) => each !== variable && dependsOn(each.logPrior, [variable.field]),
  );
}

/** The global reals that only responses read. */
export function feltGlobals(posterior: Posterior): Real[] {
  const { reals, response } = posterior.graph;
  return reals.filter(
    (real) =>
      real.axis === GLOBAL &&
      response.some((chance) => dependsOn(chance, [real.field])) &&
      readersOf(posterior, real).length === 0,
  );
}

/** It scans only the items that feel it. */
export function feltGlobalStep(sweep: Sweep, real: Real): void {
  const { builder, kinds, terms } = sweep;
  const { lines, isFelt, narrow } = kinds.itemsFeeling(real.field);
  const felt = addLogarithms(terms[ITEMS].filter((term) => dependsOn(term, [real.field])));
  builder.within(lines, () => {
    newtonStep(sweep, real, add(real.logPrior, total(ITEMS, multiply(isFelt, narrow(felt)))));
  });
}

/** The global real that only this variable's prior reads, if it is one of several, and plain. */
export function ownParent(posterior: Posterior, discrete: Discrete): Real | undefined {
  const { reals, response, simplexes } = posterior.graph;
  const isPlain =
    discrete.weights.length === 2 &&
    discrete.isDrawn === 1 &&
    discrete.offered.every((each) => each === 1);
  if (!isPlain || !isLeaf(posterior, discrete)) return undefined;
  return reals.find(
    (real) =>
      real.axis === GLOBAL &&
      dependsOn(discrete.logPrior, [real.field]) &&
      !simplexes.some((simplex) => simplex.reals.includes(real)) &&
      !response.some((chance) => dependsOn(chance, [real.field])) &&
      readersOf(posterior, real).length === 1,
  );
}

/**
 * Moves the parent with the variable summed out: where responses are few, its values as drawn would hold
 * the parent nearly still. The variable is 1 where a uniform is under its chance. That uniform is held
 * through the step and then reflected, which changes the variable more often than a fresh draw would.
 */
export function summedParentStep(sweep: Sweep, discrete: Discrete, parent: Real): void {
  const { builder, terms, kinds } = sweep;
  const { axis, field, weights, chances } = discrete;
  const [ifNot, ifSo] = weighByValue(terms[axis as math.Side], discrete, (each) => each).byValue;
  const logRatio = difference(ifSo.value, ifNot.value);
  const [ratio] = builder.keep(axis, [math.exp(max(-SURE, min(SURE, logRatio)))]);
  const prior = divide(weights[1], weights[0]);
  const odds = multiply(prior, ratio);
  const [before] = builder.keep(GLOBAL, [parent.field]);
  builder.when('released', () => {
    const [above, below] = [add(1, odds), add(1, prior)];
    const [joined, apart] = [log(divide(above, below)), subtract(log(above), log(below))].map(
      (own) => add(parent.logPrior, total(axis, own)),
    );
    newtonStep(sweep, parent, joined, apart);
  });

  const [chance, earlier] = [odds, substitution(new Map([[parent.field, before]]))(odds)].map(
    (own) => divide(own, add(1, own)),
  );
  const lot = math.uniform(axis);
  const held = choose(
    field,
    multiply(lot, earlier),
    add(earlier, multiply(lot, subtract(1, earlier))),
  );
  const reflected = subtract(1, choose(kinds.isFelt(field), held, lot));
  builder.assign([
    [field, math.less(reflected, chance)],
    [chances[0], subtract(1, chance)],
    [chances[1], chance],
  ]);
}

/** The sweep with the other side's parts of a side's terms worked out, for many steps that cannot change them. */
export function withTables(sweep: Sweep, side: math.Side): Sweep {
  const [terms, other] = [sweep.terms[side], math.otherSide(side)];
  const summed = nodesOf(terms).flatMap((node) =>
    is(node, 'sum') || is(node, 'product') ? node.operands : [],
  );
  const parts = leavesOf(summed).filter(
    (leaf) => leaf.over === other && !is(leaf, 'field') && algebra.fieldsOf(leaf).size > 0,
  );
  const tables = sweep.builder.keep(other, parts);
  const tabled = substitution(new Map(parts.map((part, at) => [part, tables[at]])));
  return { ...sweep, terms: { ...sweep.terms, [side]: terms.map(tabled) } };
}
