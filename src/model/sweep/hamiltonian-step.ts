/**
 * Hamiltonian Monte Carlo (Neal 2011) on every real coordinate at once, with the items' discrete
 * variables summed out. With few responses to an item, those say far more about the populations than
 * the responses do, and steps that hold them crawl along a ridge. So it is with the abilities in a short test.
 */
import {
  addLogarithms,
  dependsOn,
  derivative,
  recursion,
  substitution,
  type Rewrite,
} from '../algebra.js';
import { INFORMATION_PER_RESPONSE, informationOf } from '../blocks.js';
import {
  add,
  choose,
  divide,
  GLOBAL,
  ITEMS,
  less,
  log,
  max,
  min,
  multiply,
  normalised,
  rebuild,
  sqrt,
  square,
  subtract,
  total,
  uniform,
  type Expression,
  type Node,
} from '../expression.js';
import type { Discrete, Real } from '../graph.js';
import { jointStep, tunedSize } from './joint-step.js';
import type { Assignment } from './program.js';
import { drawNormal, relativeWeights } from './random.js';
import { meanOver, priorsOn, weighByValue, type Sweep } from './ratios.js';

/** In d dimensions a leapfrog step can be about d^(−1/4), so this many times d^(1/4) go a fixed way. */
const LENGTH = 4;

/**
 * A chain's trajectories take this many to reach full length. From far up a slope, a long one gains the
 * speed to overshoot, and can land in another mode.
 */
const GROWING_TRAJECTORIES = 50;

const STEP_TUNING = { acceptance: 0.75, gain: 0.15 };

/** How much one trajectory of warm-up counts in a coordinate's precision. */
const PRECISION_GAIN = 0.1;

/** A real along a trajectory. */
interface Coordinate {
  readonly real: Real;
  /** Standardised, for a unit with a normal prior. */
  readonly position: Node;
  readonly slope: Node;
}

export function hamiltonianStep(sweep: Sweep): void {
  const { graph, builder } = sweep;
  const dimensions = graph.reals.reduce((sum, { axis }) => sum + graph.units[axis], 0);
  const leapfrogs = Math.ceil(LENGTH * dimensions ** 0.25);
  const tuned = tunedSize(sweep, dimensions ** -0.25, STEP_TUNING);
  const coordinates = graph.reals.map((real) => {
    const [position, slope, velocity, squaredSlopes, energy] = builder.fields(
      'scratch',
      real.axis,
      5,
    );
    return {
      real,
      position,
      slope,
      velocity,
      squaredSlopes,
      energy,
      ...massOf(sweep, real, dimensions),
    };
  });
  const each = (assign: (coordinate: (typeof coordinates)[number]) => Assignment[]): void => {
    builder.assign(coordinates.flatMap(assign));
  };

  const [trajectories] = builder.fields('state', GLOBAL, 1);
  builder.assign([[trajectories, min(add(trajectories, 1), GROWING_TRAJECTORIES)]]);
  const growth = divide(trajectories, GROWING_TRAJECTORIES);
  // Varied, so that no coordinate keeps coming full circle, and a steep place can be left.
  const [step] = builder.keep(GLOBAL, [
    multiply(growth, tuned.size, 2 / 3, add(1, uniform(GLOBAL))),
  ]);

  each(({ real, position }) => [[position, standardised(real)]]);
  const updateSlopes = builder.routine(() => {
    findSlopes(sweep, coordinates);
  });
  updateSlopes();
  each(({ real, slope, velocity, squaredSlopes, energy, mass }) => {
    const noise = multiply(real.isFree, drawNormal(real.axis));
    // Half a kick back, so that every leapfrog step can begin with a whole one.
    const back = divide(multiply(0.5, step, slope), mass);
    return [
      [velocity, subtract(divide(noise, sqrt(mass)), back)],
      [energy, square(noise)],
      [squaredSlopes, 0],
    ];
  });
  const leapfrog = builder.routine(() => {
    each(({ position, slope, velocity, squaredSlopes, mass }) => {
      const kicked = add(velocity, divide(multiply(step, slope), mass));
      return [
        [velocity, kicked],
        [position, add(position, multiply(step, kicked))],
        [squaredSlopes, add(squaredSlopes, square(slope))],
      ];
    });
    updateSlopes();
  });
  for (let count = 0; count < leapfrogs; count++) leapfrog();

  const changes = valuesAt(coordinates);
  const after = substitution(changes);
  const corrections = coordinates.map(({ real, slope, velocity, energy, mass }) => {
    const last = add(velocity, divide(multiply(0.5, step, slope), mass));
    const scale = scaleOf(real);
    const kinetic = multiply(0.5, subtract(energy, multiply(mass, square(last))));
    return total(real.axis, add(kinetic, log(divide(after(scale), scale))));
  });
  const [logHastings] = builder.keep(GLOBAL, [add(...corrections)]);
  const [{ chance }] = jointStep(sweep, changes, 'marginal', { logHastings });

  builder.when('tuning', () => {
    // Slopes count by the trajectory's chance, since those of one that went astray are not typical.
    each(({ squaredSlopes, precision, learned }) => {
      const seen = max(1, divide(squaredSlopes, leapfrogs));
      const gained = add(learned, multiply(PRECISION_GAIN, chance, subtract(seen, precision)));
      return [[learned, choose(less(0, chance), gained, learned)]];
    });
  });
  // A step that is cut short says little of the full one.
  tuned.tune(choose(less(growth, 1), min(chance, STEP_TUNING.acceptance), chance));
}

/** A coordinate's precision is its mean squared slope in warm-up: a guess, plus what is `learned`. */
function massOf(
  sweep: Sweep,
  real: Real,
  dimensions: number,
): { learned: Node; precision: Expression; mass: Expression } {
  const { graph, kinds, builder } = sweep;
  const [learned] = builder.fields('state', real.axis, 1);
  const guess =
    real.axis === GLOBAL ? INFORMATION_PER_RESPONSE * kinds.responses : informationOf(sweep, real);
  const precision = max(1, add(1, guess, learned));
  // The leapfrog's error grows with the number of coordinates, so the items set its step. The others
  // are few, and can go as fast as they would alone.
  const ofItems = graph.units[ITEMS] * graph.reals.filter(({ axis }) => axis === ITEMS).length;
  const lightness =
    real.axis === ITEMS ? 1 : Math.sqrt(Math.max(1, ofItems / (dimensions - ofItems)));
  return { learned, precision, mass: multiply(1 / lightness, precision) };
}

function isStandardised(real: Real): real is Required<Real> {
  return real.axis !== GLOBAL && real.normal !== undefined;
}

function scaleOf(real: Real): Expression {
  return isStandardised(real) ? real.normal.scale : 1;
}

function standardised(real: Real): Expression {
  if (!isStandardised(real)) return real.field;
  return divide(subtract(real.field, real.normal.location), real.normal.scale);
}

/** Each real in terms of the positions. */
function valuesAt(coordinates: readonly Coordinate[]): Map<Node, Expression> {
  const values = new Map<Node, Expression>();
  for (const { real, position } of coordinates) {
    const { location = 0, scale = 1 } = isStandardised(real) ? real.normal : {};
    values.set(real.field, substitution(values)(add(location, multiply(scale, position))));
  }
  return values;
}

/** Sets each slope of the log posterior. Beyond the bounds, where a trajectory cannot end, it is flat. */
export function findSlopes(sweep: Sweep, coordinates: readonly Coordinate[]): void {
  const { graph, builder, terms } = sweep;
  builder.scope(() => {
    const values = valuesAt(coordinates);
    const twins = new Map(graph.reals.map(({ field }) => [field, builder.twin(field)]));
    const there = substitution(twins);
    builder.assign(
      graph.reals.map(({ field, bound }) => [
        there(field) as Node,
        max(min(values.get(field) ?? 0, bound), -bound),
      ]),
    );

    // The slope with a variable summed out is the mean of its slopes given it (Fisher's identity).
    const summed = graph.discretes.filter(({ axis }) => axis === ITEMS);
    const itemTerms = [...terms[ITEMS], ...priorsOn(graph, ITEMS)].map(there);
    builder.assign(
      summed.flatMap((discrete) => {
        const logs = weighByValue(itemTerms, discrete, (same) => same).byValue.map(
          ({ value }) => value,
        );
        const chances = normalised(relativeWeights(logs).weights);
        return chances.map((chance, value): Assignment => [discrete.chances[value], chance]);
      }),
    );
    const mean = meanOverAll(summed);

    // First by each real, but for the priors that standardising makes constant.
    const priors = [...graph.reals.filter((real) => !isStandardised(real)), ...graph.discretes];
    const byReal = coordinates.map(({ real: { axis, field } }) => {
      const density = add(
        axis === GLOBAL ? total(ITEMS, addLogarithms(terms[ITEMS])) : addLogarithms(terms[axis]),
        ...priors.map((each) =>
          each.axis === axis ? each.logPrior : total(each.axis, each.logPrior),
        ),
      );
      return mean(derivative(there(field) as Node)(there(density)));
    });
    builder.assign(coordinates.map(({ slope }, index) => [slope, byReal[index]]));

    // Then by each position, which may move several reals. Global ones read the others, so go first.
    builder.assign(
      coordinates.map(({ real, position, slope }) => {
        const through = coordinates.map((other) => {
          const part = multiply(
            derivative(position)(values.get(other.real.field) ?? 0),
            other.slope,
          );
          return other.real.axis === real.axis ? part : total(other.real.axis, part);
        });
        const whole = subtract(add(...through), isStandardised(real) ? position : 0);
        return [slope, multiply(real.isFree, whole)];
      }),
    );
  });
}

/** The mean over discrete variables that are independent, each at its `chances`. */
function meanOverAll(discretes: readonly Discrete[]): Rewrite {
  const fields = discretes.map(({ field }) => field);
  return recursion((node, recur) => {
    const varying = node.operands.filter((operand) => dependsOn(operand, fields));
    const isLinear =
      ['add', 'subtract', 'sum', 'total'].includes(node.operation) ||
      (node.operation === 'multiply' && varying.length === 1) ||
      (node.operation === 'divide' && !varying.includes(node.operands[1]));
    if (isLinear) return rebuild(node, node.operands.map(recur));
    return discretes.reduce<Expression>(
      (mean, { field, chances }) => meanOver(field, chances, mean),
      node,
    );
  });
}
