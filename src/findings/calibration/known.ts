/** What known answers say of the probabilities: P becomes ∝ exp(τ ln P + b), with a b for each label. */
import { pickDraws, valuesInDraw } from '../../checks/subsample.js';
import { forEachInLine } from '../../data/responses.js';
import { logAddExp, normalize } from '../../math/special.js';
import { dependsOn, given } from '../../model/algebra.js';
import { add, log } from '../../model/expression.js';
import type { Discrete } from '../../model/graph.js';
import { Point } from '../../model/point.js';
import type { DrawBlock } from '../../models/draws.js';
import type { Model } from '../../models/model.js';

export interface Case {
  /** By label, in logarithms: what the item would have had, were its answer unknown. */
  readonly scores: readonly number[];
  readonly label: number;
}

export interface Recalibration {
  readonly apply: (scores: readonly number[]) => number[];
  /** The log posterior density that it gains over leaving the probabilities alone. */
  readonly gain: number;
}

/** ln τ and each b are normal, with a standard deviation of ½. */
const PRECISION = 4;
const ITERATIONS = 200;
/** Each coordinate takes this share of its own Newton step, since all move at once. */
const DAMPING = 1 / 3;

const DRAWS = 32;

export function fitRecalibration(cases: readonly Case[]): Recalibration {
  const labels = cases[0].scores.length;
  // ln τ, and then each b.
  let point = new Array<number>(1 + labels).fill(0);
  const apply = (scores: readonly number[]): number[] =>
    scores.map((score, label) => Math.exp(point[0]) * score + point[1 + label]);
  const logPosterior = (): number =>
    cases.reduce(
      (sum, { scores, label }) => sum + Math.log(normalize(apply(scores)).weights[label]),
      point.reduce((sum, value) => sum - (PRECISION * value * value) / 2, 0),
    );

  const before = logPosterior();
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const slopes = point.map((value) => -PRECISION * value);
    const curvatures = point.map(() => PRECISION);
    for (const { scores, label: truth } of cases) {
      const { weights } = normalize(apply(scores));
      // A label that the item does not offer has no weight, and no finite score.
      const scaled = scores.map((score, label) => weights[label] && Math.exp(point[0]) * score);
      const mean = weights.reduce((sum, weight, label) => sum + weight * scaled[label], 0);
      slopes[0] += scaled[truth] - mean;
      weights.forEach((weight, label) => {
        curvatures[0] += weight * (scaled[label] - mean) ** 2;
        slopes[1 + label] += Number(label === truth) - weight;
        curvatures[1 + label] += weight * (1 - weight);
      });
    }
    point = point.map((value, at) => value + DAMPING * Math.tanh(slopes[at] / curvatures[at]));
  }
  return { apply, gain: logPosterior() - before };
}

/**
 * For each known item, the model's log odds of each label over the known one, had that not been given.
 * They are the posterior mean of the ratio of the two labels' joint densities.
 *
 * @param known By item: its label.
 */
export function oddsIfUnknown(
  model: Model,
  blocks: readonly DrawBlock[],
  key: Discrete,
  known: ReadonlyMap<number, number>,
): Map<number, number[]> {
  const { graph } = model.posterior;
  const children = [...graph.reals, ...graph.discretes]
    .filter((each) => each !== key && dependsOn(each.logPrior, [key.field]))
    .map(({ logPrior }) => logPrior);
  const cases = key.weights.map((weight, label) =>
    [add(log(weight), ...children), ...graph.response].map(given(key.field, label)),
  );
  const picks = pickDraws(blocks, DRAWS);
  const odds = new Map([...known.keys()].map((item) => [item, cases.map(() => -Infinity)]));
  for (const pick of picks) {
    const point = Point.at(graph, valuesInDraw(model, blocks, pick));
    const readers = cases.map((each) => each.map((expression) => point.reader(expression)));
    for (const [item, sums] of odds) {
      const densities = readers.map(([logPrior]) => logPrior(0, item));
      forEachInLine(model.data.byItem, item, (respondent, kind) => {
        readers.forEach(
          (own, label) => (densities[label] += Math.log(own[1 + kind](respondent, item))),
        );
      });
      const base = densities[known.get(item) as number] + Math.log(picks.length);
      densities.forEach((density, label) => (sums[label] = logAddExp(sums[label], density - base)));
    }
  }
  return odds;
}
