/** Draws a graph's unknowns from their priors, and responses given those. */
import type { Design, Questionnaire } from '../data/questionnaire.js';
import { offers } from '../data/responses.js';
import { drawBetaLogit, drawLogGamma, drawNormal, type Random } from '../math/random.js';
import { given } from './algebra.js';
import type { BetaPrior } from './distributions.js';
import { exp } from './expression.js';
import { LOGIT_BOUND, type Discrete, type Law, type Real } from './graph.js';
import { FARTHEST_LOGIT, type Point } from './point.js';
import { ranksOf } from './ranking.js';
import { within } from './start.js';
import { InputError } from '../platform/errors.js';

/**
 * Fills in all that the point leaves open. What is set already is drawn too, and the draw is thrown
 * away, so that setting a value changes only those that depend on it.
 */
export function drawFromPriors(point: Point, random: Random): Point {
  const { units, reals, discretes } = point.graph;
  const parentsFirst = [...reals, ...discretes].sort(
    (first, second) => first.axis - second.axis || first.field.id - second.field.id,
  );
  for (const variable of parentsFirst) {
    const draw = 'law' in variable ? realDrawer(point, variable) : discreteDrawer(point, variable);
    const values = new Float64Array(units[variable.axis]).map((_, unit) => draw(unit, random));
    point.set(variable.field, values);
  }
  return point;
}

/** Each label takes one random number. */
export function designAt(point: Point, questionnaire: Questionnaire): Design {
  const chances = point.graph.response.map((chance) => point.reader(chance));
  const labels = questionnaire.labels.length;
  const [, respondents, items] = point.graph.units;
  if (point.graph.draw !== null) {
    const draw = point.reader(point.graph.draw);
    const respond: Design['respond'] = (respondent, item, random) =>
      draw(respondent, item, drawNormal(random));
    return {
      respondents,
      items,
      areNumbers: true,
      respond: questionnaire.ranked ? ranked(respond, items) : respond,
    };
  }
  function respond(respondent: number, item: number, random: Random): number {
    let [rest, label] = [random(), -1];
    // The first label takes what is left, and so its chance is never needed.
    for (let next = chances.length - 1; next >= 0; next--) {
      if (next < labels && !offers(questionnaire, item, next)) continue;
      if (label >= 0 && (rest -= chances[label](respondent, item)) < 0) break;
      label = next;
    }
    return label;
  }
  return { respondents, items, respond };
}

/** Each respondent's numbers are drawn together, when the first is wanted, and give way to their ranks. */
function ranked(respond: Design['respond'], items: number): Design['respond'] {
  let row: { respondent: number; item: number; ranks: Uint32Array } | undefined;
  return (respondent, item, random) => {
    const isBegun = row?.respondent === respondent && row.item < item;
    const ranks =
      isBegun && row
        ? row.ranks
        : ranksOf(new Float64Array(items).map((_, each) => respond(respondent, each, random)));
    row = { respondent, item, ranks };
    return ranks[item];
  };
}

/** From a Beta prior as the sampler sees it: cut off at `LOGIT_BOUND`. */
export function drawPriorLogit(random: Random, { alpha, beta }: BetaPrior): number {
  return drawWithin(LOGIT_BOUND, () => drawBetaLogit(random, alpha, beta));
}

/** Even Beta(0.001, 0.001) lands inside once in fifty. */
const MOST_TRIES = 1_000_000;

function drawWithin(bound: number, draw: () => number): number {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const value = draw();
    if (Math.abs(value) <= bound) return value;
  }
  throw new InputError('A prior lies too far out to draw from. Bring its parameters nearer to 1.');
}

const LAWS: Record<Law['family'], (random: Random, bound: number, ...rest: number[]) => number> = {
  logitBeta: (random, _, alpha, beta) => drawPriorLogit(random, { alpha, beta }),
  wideBeta: (random, _, alpha, beta) => Math.asinh(drawBetaLogit(random, alpha, beta)),
  logGamma: (random, bound, shape, rate) =>
    drawWithin(bound, () => drawLogGamma(random, shape) - Math.log(rate)),
  logHalfNormal: (random, _, scale) => Math.log(scale * Math.abs(drawNormal(random))),
  // Not cut off: a location that was given may lie beyond any bound.
  normal: (random, bound, location, scale) =>
    within(Math.max(bound, FARTHEST_LOGIT), location + scale * drawNormal(random)),
};

export function drawFromLaw(
  random: Random,
  { law, bound }: Real,
  parameters: readonly number[],
): number {
  return LAWS[law.family](random, bound, ...parameters);
}

type Drawer = (unit: number, random: Random) => number;

function realDrawer(point: Point, real: Real): Drawer {
  const { name, law, isFree, centre, order } = real;
  if (order) throw new Error(`${name} is ordered, and so cannot be drawn a unit at a time.`);
  const [free, fixed, ...parameters] = [isFree, centre, ...law.parameters].map((expression) =>
    point.reader(expression),
  );
  return (unit, random) =>
    free(unit, unit) === 1
      ? drawFromLaw(
          random,
          real,
          parameters.map((read) => read(unit, unit)),
        )
      : fixed(unit, unit);
}

/** From the last value down, as responses are drawn. */
function discreteDrawer(point: Point, { field, logPrior, chances }: Discrete): Drawer {
  const readers = chances.map((_, value) => point.reader(exp(given(field, value)(logPrior))));
  return (unit, random) => {
    const weights = readers.map((read) => read(unit, unit));
    let rest = random() * weights.reduce((sum, weight) => sum + weight);
    return weights.findLastIndex((weight) => (rest -= weight) < 0);
  };
}
