/**
 * Variational EM for the paper's four models: the factorised posterior with the highest lower bound on the
 * log evidence. docs/internals/estimators.md derives the bound, which belongs to that family.
 */
import { lineLength, NO, YES } from '../data/responses.js';
import { substitution, valueAt } from '../model/algebra.js';
import type { Posterior } from '../model/blocks.js';
import * as math from '../model/expression.js';
import { GLOBAL, type Expression, type Node } from '../model/expression.js';
import { logGamma } from '../model/functions.js';
import type { Real } from '../model/graph.js';
import { InputError } from '../platform/errors.js';
import { describerOf, errorsAt, estimationOf } from './climbing/estimation.js';
import { Landscape } from './climbing/landscape.js';
import { search, type ClimbingMethod } from './climbing/search.js';
import { Solution } from './climbing/solution.js';
import type { Estimator } from './estimator.js';
import type { Grid } from './objective/grids.js';
import { maskOf, objectiveOf, type Objective, type Parameter } from './objective/objective.js';
import { requireSimd } from './simd-only.js';

const { add, divide, exp, multiply, subtract } = math;

const VARIATIONAL: ClimbingMethod = {
  objectiveName: 'evidence lower bound',
  route: 'direct',
  mostStarts: 32,
};

/** Under weaker priors, a factor can all but collapse onto 0 and 1. */
const LEAST_PRIOR_SHAPE = 0.05;

/** A chance θ under its factor. Each pair is of 1 − θ and of θ. */
interface Terms {
  readonly means: readonly Expression[];
  /** exp E log */
  readonly geometricMeans: readonly Expression[];
}

export const estimateVariationally: Estimator = async ({ posterior, data }, setup) => {
  const engine = requireSimd('variational', setup);
  const landscape = new Landscape(boundOf(posterior));
  const found = await search(VARIATIONAL, landscape, data, setup);
  const { point } = found.optima[0];
  // The factors ignore all dependence, and are too narrow. The bound's curvature does not (Giordano et al. 2015).
  const { covariance, warnings } = await errorsAt(landscape, found, point, setup);
  const best = new Solution(landscape, point).describe({ covariance });
  return {
    ...estimationOf(engine, found, best, describerOf(landscape)),
    warnings: [...found.warnings, ...warnings],
  };
};

/** A parameter's coordinate becomes the logit of its Beta factor's mean, and another is the log of its size. */
export function boundOf(posterior: Posterior): Objective {
  const { graph } = posterior;
  const plain = objectiveOf(posterior, { integrates: true, priors: 'all' });
  const logPriors: [Expression, Expression, Expression] = [0, 0, 0];
  const sizes: Parameter[] = [];
  const factors = new Map<string, Terms & { field: Node }>();
  for (const { field, axis, units, real } of plain.parameters) {
    if (!real || units.length === 0) continue;
    const climbed = new Set(units);
    const [isClimbed, size] = [maskOf(axis, graph, (unit) => climbed.has(unit)), math.field(axis)];
    const { means } = pointTerms(field);
    const shapes = means.map((mean) => multiply(exp(size), mean));
    const logs = shapes.map((shape) => subtract(digamma(shape), digamma(exp(size))));
    const priors = requireFirm(real, units).toReversed();
    const gains = shapes.map((shape, at) => multiply(subtract(shape, priors[at]), logs[at]));
    const divergence = add(subtract(logBeta(priors), logBeta(shapes)), ...gains);
    logPriors[axis] = subtract(logPriors[axis], math.choose(isClimbed, divergence, 0));
    const geometricMeans = logs.map((own, at) => math.choose(isClimbed, exp(own), means[at]));
    factors.set(real.name, { field, means, geometricMeans });
    const centre = math.log(add(...priors, trialsOf(posterior, real)));
    sizes.push({ field: size, axis, units, centre });
  }

  const bounded = (grid: Grid): Grid => {
    const termsOf = (name: string): Terms => {
      const field = graph.reals.find((real) => real.name === name)?.field;
      const node = field && grid.meanings.get(field);
      return (node === undefined && factors.get(name)) || pointTerms(node ?? field ?? 0);
    };
    const [ability, bias, difficulty] = ['ability', 'bias', 'difficulty'].map(termsOf);
    const key = grid.meanings.get(graph.discretes[0].field) as Expression;
    const odds = (part: keyof Terms): Expression[] => [
      multiply(ability[part][YES], difficulty[part][NO]),
      multiply(ability[part][NO], difficulty[part][YES]),
    ];
    const [knew, guessed] = odds('geometricMeans');
    const chances = [NO, YES].map((label) =>
      divide(
        add(multiply(knew, math.equal(key, label)), multiply(guessed, bias.geometricMeans[label])),
        add(...odds('means')),
      ),
    );
    const rate = factors.get('baseRate');
    const rates = rate?.means.map((mean, at) => [mean as Node, rate.geometricMeans[at]] as const);
    return { ...grid, chances, prior: substitution(new Map(rates))(grid.prior) };
  };
  const parameters = [...plain.parameters, ...sizes];
  return { ...plain, parameters, logPriors, grids: plain.grids.map(bounded) };
}

function pointTerms(logit: Expression): Terms {
  const means = math.bothChances(math.sigmoid(logit));
  return { means, geometricMeans: means };
}

/** By the asymptotic series at the value plus 4, as `logGamma` is. */
function digamma(value: Expression): Expression {
  const steps = [0, 1, 2, 3].map((step) => divide(1, add(value, step)));
  const inverse = divide(1, add(value, 4));
  const series = [-1 / 240, 1 / 252, -1 / 120, 1 / 12].reduce<Expression>(
    (sum, next) => multiply(add(sum, next), math.square(inverse)),
    0,
  );
  return subtract(math.log(add(value, 4)), add(multiply(0.5, inverse), series, ...steps));
}

function logBeta(shapes: readonly Expression[]): Expression {
  return subtract(add(...shapes.map(logGamma)), logGamma(add(...shapes)));
}

/** A factor starts as sure as all its parameter's responses would make it. */
function trialsOf({ graph, kinds }: Posterior, { axis }: Real): Expression {
  if (axis === GLOBAL) return graph.units[math.ITEMS];
  const lines = kinds.lines[axis];
  return math.data(
    axis,
    new Float64Array(lines.count).map((_, unit) => lineLength(lines, unit)),
  );
}

/** @returns The prior's shapes. */
function requireFirm({ law }: Real, units: readonly number[]): readonly Expression[] {
  for (const unit of units) {
    const shapes = law.parameters.map((shape) => valueAt(shape, unit));
    if (Math.min(...shapes) < LEAST_PRIOR_SHAPE)
      throw new InputError(
        `--method variational needs priors with shapes of ${LEAST_PRIOR_SHAPE} or more, and one is ${shapes.join()}. Raise it, or use --method em or mcmc.`,
      );
  }
  return law.parameters;
}
