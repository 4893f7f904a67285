/** What a maximum says of the parameters and of each respondent's skills. */
import { whitening } from '../../math/cholesky.js';
import { randomStream } from '../../math/random.js';
import { dot } from '../../math/vectors.js';
import { wilsonInterval } from '../../math/wilson.js';
import { dependsOn, derivative } from '../../model/algebra.js';
import { Point } from '../../model/point.js';
import { bitOf, sharesHaving, type Design } from '../../models/diagnosis/profiles.js';
import type { Model } from '../../models/model.js';
import type { Warning } from '../../platform/errors.js';
import { takeTurns } from '../../platform/threads.js';
import type { Estimation, EstimatorSetup, Marginals } from '../estimator.js';
import type { PatternSurface } from './surface.js';

/** A chance this near 0 or 1 is on the boundary, and has no standard error. */
export const BOUNDARY = 1e-4;

/** A respondent's slopes are about 1. Those under this add nothing to the information. */
const NEGLIGIBLE = 0.02;

/** The information of more takes too long to invert. */
const MOST_COORDINATES = 2000;
const NO_ERRORS: Warning = {
  code: 'no-standard-errors',
  message: 'There are too many parameters for standard errors. Use --method mcmc.',
};

const DRAWS = 4;

/** A chance, and its variance. */
type Figure = readonly [number, number];

export async function describe(
  surface: PatternSurface,
  { skills }: Design,
  { data, posterior: { graph } }: Model,
  point: Float64Array,
  { seed, signal }: EstimatorSetup,
): Promise<Pick<Estimation, 'reals' | 'probabilities' | 'categories' | 'warnings'>> {
  const { lattice, profiles, angles, parameters, stretches } = surface;
  const { length } = data.respondents;
  surface.moveTo(point);
  const having = skills.map((_, skill) => Float64Array.from(sharesHaving(profiles, skill)));
  const probabilities = new Float64Array(skills.length * length);
  const drawn = Array.from({ length: DRAWS }, () => new Uint16Array(length));
  // The outer products of the respondents' slopes (Philipp et al. 2018). A 1 stands for an angle's range.
  const information = (point.length > MOST_COORDINATES ? [] : [...point.keys()]).map((at) =>
    new Float64Array(point.length).fill(1, at, at + 1),
  );
  const [slopes, felt] = [point.slice(), new Int32Array(point.length)];
  const random = randomStream(seed, 'patterns');
  for (let respondent = 0; respondent < length; respondent++) {
    lattice.count(respondent, respondent + 1);
    surface.score(slopes);
    addOuterProduct(information, slopes, felt);
    const rests = drawn.map(() => random());
    for (let at = 0; at < profiles.length; at++) {
      const chance = (slopes[angles + at] * point[angles + at]) / 2;
      if (chance < Number.EPSILON) continue;
      for (let skill = 0; skill < having.length; skill++)
        probabilities[skill * length + respondent] += chance * having[skill][at];
      for (let draw = 0; draw < DRAWS; draw++)
        if (rests[draw] > 0 && (rests[draw] -= chance) <= 0)
          drawn[draw][respondent] = profiles[at][0];
    }
    if (respondent % 1024 === 0) await takeTurns(signal);
  }
  const categories = drawn.map((patterns) =>
    new Uint8Array(probabilities.length).map((_, at) =>
      bitOf(patterns[at % length], Math.floor(at / length)),
    ),
  );
  const whiten = information.length > 0 ? whitening(information) : null;
  const varianceOf = (gradient: Float64Array): number =>
    whiten ? dot(whiten(gradient), gradient) : NaN;

  const roots = point.subarray(angles);
  const whole = dot(roots, roots);
  const ofShares = (weights: Float64Array): Figure => {
    const gradient = new Float64Array(point.length);
    gradient.set(
      roots.map((root, at) => 2 * root * weights[at]),
      angles,
    );
    const sum = dot(gradient, point) / (2 * whole);
    // The shares' total is no parameter.
    return [sum, varianceOf(gradient) - sum ** 2 / length];
  };
  const figures: Record<string, Figure[]> = {
    share: Array.from(roots, (root, at) =>
      whiten && root ** 2 > BOUNDARY / 2
        ? ofShares(new Float64Array(roots.length).fill(1, at, at + 1))
        : [root ** 2 / whole, NaN],
    ),
    prevalence: having.map(ofShares),
  };
  const values = new Point(graph);
  for (const { real, logits } of parameters) values.set(real.field, logits);
  for (const { name, axis, values: rows } of graph.kept.reals.filter(
    ({ name }) => !(name in figures),
  )) {
    figures[name] = rows.flatMap((value) => {
      const own = parameters.filter(({ real }) => dependsOn(value, [real.field]));
      const [read, ...readers] = [
        value,
        ...own.map(({ real }) => derivative(real.field)(value)),
      ].map((each) => values.reader(each));
      return Array.from({ length: graph.units[axis] }, (_, item): Figure => {
        const gradient = new Float64Array(point.length);
        own.forEach(({ coordinates: { [item]: at } }, index) => {
          if (at >= 0) gradient[at] = stretches[at] * readers[index](0, item);
        });
        return [read(0, item), varianceOf(gradient)];
      });
    });
  }
  const reals = Object.entries(figures).map(([name, own]) => [name, marginalsOf(own)] as const);
  return {
    reals: Object.fromEntries(reals),
    probabilities: probabilities.map((chance) => Math.min(1, chance)),
    categories,
    warnings: whiten ? [] : [NO_ERRORS],
  };
}

/** To the lower triangle. @param felt Room for the indices of the entries that count. */
function addOuterProduct(
  matrix: readonly Float64Array[],
  vector: Float64Array,
  felt: Int32Array,
): void {
  for (let at = 0, count = 0; at < matrix.length; at++) {
    const [row, value] = [matrix[at], vector[at]];
    if (Math.abs(value) < NEGLIGIBLE) continue;
    felt[count++] = at;
    for (let other = 0; other < count; other++) row[felt[other]] += value * vector[felt[other]];
  }
}

function marginalsOf(figures: readonly Figure[]): Marginals {
  const estimate = Float64Array.from(figures, ([chance]) => chance);
  const sd = estimate.map((chance, at) =>
    Math.min(chance, 1 - chance) < BOUNDARY ? NaN : Math.sqrt(figures[at][1]),
  );
  const [lower, upper] = (['lower', 'upper'] as const).map((end) =>
    estimate.map((chance, at) => wilsonInterval(chance, sd[at])[end]),
  );
  const median = estimate.map((chance, at) => (Number.isNaN(sd[at]) ? NaN : chance));
  return { estimate, sd, lower, median, upper, mcse: null };
}
