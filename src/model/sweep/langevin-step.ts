/**
 * Proposals from the normal that fits a unit's conditional where it stands (Girolami & Calderhead 2011). Where the
 * other side's units have few responses, that conditional is narrow and wanders, so no tuned proposal can follow it.
 */
import { derivative, substitution } from '../algebra.js';
import { precisionOf, type Block } from '../blocks.js';
import {
  add,
  choose,
  divide,
  less,
  log,
  max,
  min,
  multiply,
  negate,
  sqrt,
  square,
  subtract,
  sum,
  uniform,
  type Expression,
} from '../expression.js';
import { dot } from '../functions.js';
import type { Real } from '../graph.js';
import { scoreOf } from '../likelihood.js';
import type { Assignment } from './program.js';
import { drawNormal } from './random.js';
import { isInside, priorsOn, weigh, type Sweep } from './ratios.js';

/**
 * How far a proposal is reflected through the centre (Adler 1981), which doubles the pace along a ridge. A
 * conditional is only normal enough for that if it is narrow: it takes half as much at this variance, or at
 * this many standard deviations from the centre.
 */
const REFLECTION = { most: 0.8, variance: 0.05, distance: 5 };

/** From far off, no proposal is likely to lead back. So warm-up takes any that gains this much. */
const PLAIN_GAIN = 8;

type Matrix = readonly (readonly Expression[])[];

/** A step from a point is `factor`⁻ᵀ · (`drift` + `spread` · standard normal noise). */
interface Frame {
  /** The lower Cholesky factor of the precision. */
  readonly factor: Matrix;
  readonly drift: readonly Expression[];
  readonly spread: Expression;
}

/** Any discrete variable is held. It takes three passes over the responses. */
export function langevinStep(sweep: Sweep, block: Block): void {
  const { graph, builder, terms } = sweep;
  const { side, reals } = block;
  const twins = reals.map(({ field }) => builder.twin(field));
  const propose = substitution(new Map(reals.map(({ field }, row) => [field, twins[row]])));
  const local = localFit(sweep, block);

  const here = frameOf(builder.stage(local), reals);
  const noises = builder.keep(
    side,
    reals.map(({ isFree }) => multiply(isFree, drawNormal(side))),
  );
  const steps = solveTransposed(
    here.factor,
    noises.map((noise, row) => add(here.drift[row], multiply(here.spread, noise))),
  );
  const candidates = reals.map(({ field }, row) => add(field, steps[row]));
  const isAdmitted = multiply(
    ...reals.map((real, row) => choose(real.isFree, isInside(real, candidates[row]), 1)),
  );
  builder.assign(
    reals.map(({ field }, row) => [twins[row], choose(isAdmitted, candidates[row], field)]),
  );

  const changes = [terms[side], priorsOn(graph, side)].map((own) => weigh(own, propose).change);
  const there = frameOf(builder.stage(local.map(propose)), reals);
  const backs = reals.map(({ field }, row) => subtract(field, twins[row]));
  const returns = there.drift.map((drift, row) =>
    divide(subtract(dot(columnOf(there.factor, row), backs.slice(row)), drift), there.spread),
  );
  const widening = reals.map(({ isFree }, row) =>
    choose(
      isFree,
      divide(
        multiply(here.factor[row][row], there.spread),
        multiply(there.factor[row][row], here.spread),
      ),
      1,
    ),
  );
  const threshold = add(
    log(multiply(uniform(side), ...widening)),
    multiply(0.5, subtract(dot(returns, returns), dot(noises, noises))),
  );
  const [gain, needed] = builder.keep(side, [add(...changes), threshold]);
  builder.when('tuning', () => {
    builder.assign([[needed, min(needed, PLAIN_GAIN)]]);
  });
  const isAccepted = less(needed, gain);
  builder.assign(
    reals.map(({ field }, row): Assignment => [field, choose(isAccepted, twins[row], field)]),
  );
}

/**
 * For each coordinate, the log conditional's slope, and then its row of the precision's lower triangle. That is
 * the sum of the responses' squared scores, which needs no second derivative, and is never negative.
 */
function localFit({ graph, kinds }: Sweep, { side, reals }: Block): Expression[] {
  const scores = reals.map(({ field }) => kinds.chances.map((chance) => scoreOf(chance, field)));
  const prior = add(...priorsOn(graph, side));
  return reals.flatMap(({ field, isFree }, row) => [
    multiply(isFree, add(sum(side, scores[row]), derivative(field)(prior))),
    ...reals.slice(0, row + 1).map((other, column) => {
      const products = scores[row].map((score, kind) => multiply(score, scores[column][kind]));
      const ofPrior = column === row ? precisionOf(other) : 0;
      return add(multiply(isFree, other.isFree, sum(side, products)), ofPrior);
    }),
  ]);
}

function frameOf(fit: readonly Expression[], reals: readonly Real[]): Frame {
  const [factor, way]: [Expression[][], Expression[]] = [[], []];
  for (let row = 0, at = 0; row < reals.length; at += row++ + 2) {
    const [slope, ...precisions] = fit.slice(at, at + row + 2);
    const own: Expression[] = [];
    for (const [column, earlier] of factor.entries())
      own.push(divide(subtract(precisions[column], dot(own, earlier)), earlier[column]));
    const pivot = sqrt(subtract(precisions[row], dot(own, own)));
    way.push(divide(subtract(slope, dot(own, way)), pivot));
    factor.push([...own, pivot]);
  }
  const variance = add(...factor.map((own, row) => divide(1, square(own[row]))));
  const farness = square(divide(dot(way, way), REFLECTION.distance ** 2));
  const reflection = divide(
    REFLECTION.most,
    add(1, divide(variance, REFLECTION.variance), farness),
  );
  return {
    factor,
    drift: way.map((each, row) => {
      // In a logit's long tail there is no curvature to go by, so a step is kept to the prior's scale.
      const longest = divide(factor[row][row], sqrt(precisionOf(reals[row])));
      return max(negate(longest), min(longest, multiply(add(1, reflection), each)));
    }),
    spread: sqrt(subtract(1, square(reflection))),
  };
}

/** From the diagonal down. */
function columnOf(factor: Matrix, column: number): Expression[] {
  return factor.slice(column).map((row) => row[column]);
}

function solveTransposed(factor: Matrix, values: readonly Expression[]): Expression[] {
  return values.reduceRight<Expression[]>((later, value, row) => {
    const [pivot, ...below] = columnOf(factor, row);
    return [divide(subtract(value, dot(below, later)), pivot), ...later];
  }, []);
}
