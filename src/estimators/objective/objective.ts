/**
 * What a method climbs, derived from a graph. One side is latent: its variables are summed out unit by
 * unit, on grids. The other variables are parameters. docs/internals/estimators.md has the reasons.
 */
import { dependsOn, derivative, fieldsOf, given, valueAt } from '../../model/algebra.js';
import { hasPopulation, informationOf, type Posterior } from '../../model/blocks.js';
import * as math from '../../model/expression.js';
import { GLOBAL, ITEMS, RESPONDENTS } from '../../model/expression.js';
import type { Axis, Expression, Node, Side } from '../../model/expression.js';
import { IMPOSSIBLE, type Discrete, type Graph, type Real } from '../../model/graph.js';
import { gridsOf, type Grid } from './grids.js';
import { expandLogarithms } from './print.js';

const { add, choose, exp, log, multiply, square, subtract, total } = math;

/** A simplex's common factor is held more tightly as the units grow, or its variance would drown the shares'. */
const UNITS_PER_STIFFNESS = 1000;

/** How a method takes a model. */
export interface Formulation {
  /** Whether the latent side's reals are integrated out. Its discrete variables always are. */
  readonly integrates: boolean;
  /** Which priors of the parameters count. With `none`, a weak one that can fade stands in for all. */
  readonly priors: 'all' | 'needed' | 'none';
  /** Of `needed`: the items whose maximum would otherwise lie at infinity. Default: those known to. */
  readonly regularized?: ReadonlySet<number>;
  /** Whether the respondents' reals are drawn, and not climbed. */
  readonly drawsRespondents?: boolean;
  /** What the responses tell of each unit of a population, in place of a rough guess. */
  readonly information?: ReadonlyMap<Node, Float64Array>;
  /** Divides the spacing of a normal variable's nodes. */
  readonly fineness?: number;
  /** Those of an earlier objective, whose fields this one is to start from. */
  readonly memberships?: Objective['memberships'];
}

/** A field, and the units at which it is climbed. A point lists the parameters' values end to end. */
export interface Parameter {
  readonly field: Node;
  readonly axis: Axis;
  readonly units: readonly number[];
  /** Data: where a unit starts, or stays. */
  readonly centre: Expression;
  /** Absent if the statement has no such variable. */
  readonly real?: Real;
}

export interface Objective {
  readonly posterior: Posterior;
  readonly side: Side;
  readonly parameters: readonly Parameter[];
  /** For each discrete variable of the other side: the log weights of its values, which are parameters. */
  readonly memberships: ReadonlyMap<Discrete, readonly Node[]>;
  readonly grids: readonly Grid[];
  /** All that the grids leave out, as a sum over the units of each axis. */
  readonly logPriors: readonly [Expression, Expression, Expression];
  /** Global fields that a climb sets. */
  readonly controls: Readonly<Record<'temperature' | 'priorWeight' | 'power', Node>>;
}

/** The items, if they hold an answer that is unknown. */
export function latentSide({ reals, discretes, scoring }: Graph): Side {
  const answers = reals.filter(({ field }) => dependsOn(scoring.answer, [field]));
  return [...discretes, ...answers].some(({ axis }) => axis === ITEMS) ? ITEMS : RESPONDENTS;
}

export function objectiveOf(posterior: Posterior, formulation: Formulation): Objective {
  const { graph, kinds } = posterior;
  const side = latentSide(graph);
  const [temperature, priorWeight, power] = [0, 1, 2].map(() => math.field(GLOBAL));
  const controls = { temperature, priorWeight, power };
  const isFlat = formulation.priors === 'none';
  const priorOf = ({ logPrior }: Discrete): Expression =>
    isFlat ? choose(math.less(logPrior, IMPOSSIBLE / 2), IMPOSSIBLE, 0) : logPrior;

  // The other side's discrete variables cannot be summed out too, so each has a mean field.
  const others = graph.discretes.filter(({ axis }) => axis !== side);
  const memberships =
    formulation.memberships ??
    new Map(others.map((each) => [each, each.chances.map(() => math.field(each.axis))]));
  const shares = new Map(
    [...memberships].map(([{ field }, logs]) => [field, math.normalised(logs.map(exp))]),
  );
  const expected = (value: Expression): Expression =>
    add(...casesOf(value, shares).map(({ share, value: own }) => multiply(share, own)));

  const raised = (chance: Expression): Expression =>
    kinds.lines[side].numbers ? exp(multiply(power, expandLogarithms(log(chance)))) : chance;

  const latent = graph.discretes.filter(({ axis }) => axis === side);
  const { grids, isIntegrated, isSummed } = gridsOf(posterior, side, formulation, {
    discretes: new Map(latent.map((each) => [each, priorOf(each)])),
    factors: kinds.chances.map((chance) =>
      casesOf(raised(chance), shares).map(({ share, value }) =>
        share === 1 ? value : exp(multiply(share, log(value))),
      ),
    ),
  });

  const logPriors: Expression[] = [0, 0, 0];
  const parameters: Parameter[] = [];
  const unitsOf = (axis: Axis): number[] => [...new Array<unknown>(graph.units[axis]).keys()];
  for (const real of graph.reals) {
    const { field, axis, isFree } = real;
    const isClimbed = (unit: number): boolean =>
      valueAt(isFree, unit) === 1 && !isIntegrated(real, unit);
    const units = unitsOf(axis).filter(isClimbed);
    parameters.push({ field, axis, units, centre: real.centre, real });
    if (units.length === 0 || isSummed(real)) continue;
    const logPrior = isFlat
      ? multiply(controls.priorWeight, logistic(field))
      : expected(penalty(posterior, real, formulation));
    logPriors[axis] = add(logPriors[axis], multiply(maskOf(axis, graph, isClimbed), logPrior));
  }
  for (const [discrete, logs] of memberships) {
    const { axis } = discrete;
    for (const field of logs) parameters.push({ field, axis, units: unitsOf(axis), centre: 0 });
    const own = shares.get(discrete.field) as Expression[];
    const entropy = math.negate(add(...own.map((share) => multiply(share, log(share)))));
    const term = add(expected(priorOf(discrete)), multiply(controls.temperature, entropy));
    logPriors[axis] = add(logPriors[axis], term);
  }
  // Nothing else says what the common factor of a simplex's weights is. This is 0 at every optimum.
  const stiffness = Math.max(1, graph.units[side] / UNITS_PER_STIFFNESS);
  for (const { reals } of graph.simplexes.filter((each) => each.reals.length > 1)) {
    const logTotal = log(add(...reals.map(({ field }) => exp(field))));
    logPriors[GLOBAL] = subtract(logPriors[GLOBAL], multiply(stiffness / 2, square(logTotal)));
  }
  const [ofGlobals, ofRespondents, ofItems] = logPriors;
  return {
    ...{ posterior, side, parameters, memberships, grids, controls },
    logPriors: [ofGlobals, ofRespondents, ofItems],
  };
}

export function logPriorOf({ logPriors }: Objective): Expression {
  return add(...logPriors.map((each, axis) => total(axis as Axis, each)));
}

/** An expression at each value of the discrete fields that it reads, with the chance of that value. */
export function casesOf(
  value: Expression,
  chances: ReadonlyMap<Node, readonly Expression[]>,
): { share: Expression; value: Expression }[] {
  const field = [...chances.keys()].find((each) => dependsOn(value, [each]));
  if (field === undefined) return [{ share: 1, value }];
  return (chances.get(field) as Expression[]).flatMap((chance, index) =>
    casesOf(given(field, index)(value), chances).map((inner) => ({
      ...inner,
      share: multiply(chance, inner.share),
    })),
  );
}

export function maskOf(axis: Axis, graph: Graph, holds: (unit: number) => boolean): Expression {
  return math.data(
    axis,
    new Float64Array(graph.units[axis]).map((_, unit) => Number(holds(unit))),
  );
}

/** The log density of a uniform chance's logit. */
function logistic(coordinate: Expression): Expression {
  return subtract(coordinate, multiply(2, log(add(1, exp(coordinate)))));
}

/** The part of a parameter's log prior that counts. */
function penalty(posterior: Posterior, real: Real, formulation: Formulation): Expression {
  const { graph } = posterior;
  const { field, axis, law, normal } = real;
  const isDrawn = formulation.drawsRespondents === true && axis === RESPONDENTS;
  if (normal && hasPopulation(real) && axis !== GLOBAL && !isDrawn) {
    // A joint mode would have a scale of 0. Laplace's method integrates each unit out instead.
    const information = informationOn(posterior, real, formulation);
    const shrinkage = log(add(1, multiply(square(normal.scale), information)));
    return add(real.logPrior, log(normal.scale), multiply(-0.5, shrinkage));
  }
  // A Beta has its constant, so that the objective can be set beside a log evidence.
  const logPrior =
    law.family === 'logitBeta' ? add(real.reportedLogPrior, logistic(field)) : real.logPrior;
  if (formulation.priors === 'all' || needsPrior(graph, real)) return logPrior;
  const { regularized = graph.unbounded } = formulation;
  if (regularized.size === 0 || !canRunAway(real)) return 0;
  // About where chains start, since a slope that is pulled to 0 would leave a difficulty infinite.
  const isRegularized = maskOf(axis, graph, (item) => regularized.has(item));
  return multiply(isRegularized, -0.5, real.precision, square(subtract(field, real.centre)));
}

/**
 * What a unit's responses tell of a real: directly, and through its other reals whose priors it moves.
 * Without the second, a slope would spread those at no cost, and their correlation would run to ±1.
 */
function informationOn(posterior: Posterior, real: Real, formulation: Formulation): Expression {
  const { field, axis } = real;
  const known = formulation.information?.get(field);
  const passedOn = posterior.graph.reals.map((child) => {
    if (child.axis !== axis || !child.normal || !dependsOn(child.normal.location, [field]))
      return 0;
    const own = informationOn(posterior, child, formulation);
    const slope = derivative(field)(child.normal.location);
    const shrinkage = add(1, multiply(square(child.normal.scale), own));
    return math.divide(multiply(square(slope), own), shrinkage);
  });
  return add(known ? math.data(axis, known) : informationOf(posterior, real), ...passedOn);
}

/** A chance of 0 or 1 is an estimate like any other, and so needs no prior to keep it finite. */
export function canRunAway({ axis, law }: Real): boolean {
  return axis === ITEMS && law.family !== 'logitBeta';
}

/** Marginal maximum likelihood keeps the priors that a statement insists on, and those that it learns. */
function needsPrior(graph: Graph, real: Real): boolean {
  const isLearned = ({ field, logPrior }: Real): boolean =>
    [...fieldsOf(logPrior)].some((each) => each !== field);
  const learned = graph.reals.filter((each) => each.axis === ITEMS && isLearned(each));
  return (
    real.axis === RESPONDENTS ||
    graph.regularized.includes(real.field) ||
    learned.some(({ logPrior }) => dependsOn(logPrior, [real.field]))
  );
}
