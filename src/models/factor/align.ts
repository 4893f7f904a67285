/** Turns a draw into the equivalent one whose loadings are simple. */
import { dot, identity, removeAlong, rowsOf } from '../../math/vectors.js';
import { EFFECT } from '../covariates.js';
import { runStart, type DrawBlock } from '../draws.js';
import type { Model } from '../model.js';
import { rotate, type Aim } from './rotation.js';
import type { FactorSpecification } from './specification.js';

/** By the statement's names, each laid out as in a draw. Those that are optional may be empty too. */
export type FactorDraw = Record<'slopes' | 'residualSd' | 'loadings' | 'uniqueness', Float64Array> &
  Partial<
    Record<'scores' | typeof EFFECT | 'factorMean' | 'partials' | 'correlations', Float64Array>
  >;

/** Far under a draw's distance from the next. */
const TOLERANCE = 1e-4;

/**
 * @param root The draw's factors, as weights on independent ones.
 * @returns Each new factor, as weights on the draw's.
 */
export function turnDraw(
  draw: FactorDraw,
  root: readonly Float64Array[],
  aim: Aim,
): readonly Float64Array[] {
  const { slopes, residualSd, loadings, uniqueness, scores, factorMean, partials, correlations } =
    draw;
  const [factors, items] = [root.length, uniqueness.length];
  const axes = rotate(rowsOf(loadings, factors), aim);
  for (let item = 0; item < items; item++) {
    const sd = residualSd[item] / Math.sqrt(uniqueness[item]);
    for (let at = item; at < slopes.length; at += items) slopes[at] = sd * loadings[at];
  }
  for (const each of [scores, draw[EFFECT]]) if (each) mix(axes, each, 1, each.length / factors);
  if (factorMean) mix(axes, factorMean, factors, 1);
  if (!partials?.length || !correlations) return axes;

  const turned = axes.map((axis) =>
    axis.map((_, at) => root.reduce((sum, row, old) => sum + axis[old] * row[at], 0)),
  );
  const rests = turned.map((row) => row.slice());
  for (let at = 1, pair = 0; at < factors; at++) {
    for (let other = 0; other < at; other++, pair++) {
      const [own, earlier] = [rests[at], rests[other]];
      correlations[pair] = dot(turned[at], turned[other]);
      partials[pair] =
        (1 + dot(own, earlier) / Math.sqrt(dot(own, own) * dot(earlier, earlier))) / 2;
      removeAlong(own, earlier);
    }
  }
  return axes;
}

/** A unit's value of a factor is at unit × `unitStep` + factor × `factorStep`. */
function mix(
  axes: readonly Float64Array[],
  values: Float64Array,
  unitStep: number,
  factorStep: number,
): void {
  const old = new Float64Array(axes.length);
  for (let unit = 0; unit < values.length / axes.length; unit++) {
    for (let at = 0; at < old.length; at++) old[at] = values[unit * unitStep + at * factorStep];
    for (let at = 0; at < old.length; at++)
      values[unit * unitStep + at * factorStep] = dot(axes[at], old);
  }
}

/** Each draw is rotated by itself, and then takes the pivot's order and signs (Poworoznek et al. 2021). */
export function alignerOf(
  model: Model,
  { factors, rotation, pivot }: FactorSpecification,
): Model['align'] {
  if (!rotation) return undefined;
  const values = new Float64Array(model.shape.reals);
  const draw = Object.fromEntries(
    model.reals.map(({ name, offset, size }) => [name, values.subarray(offset, offset + size)]),
  ) as FactorDraw;
  const [root, aim] = [identity(factors.length), { rotation, pivot, tolerance: TOLERANCE }];
  return (block: DrawBlock) => {
    const { reals, lanes, draws } = block;
    const stride = draws * lanes;
    for (let chain = 0; chain < block.chains; chain++) {
      const first = runStart(block, 'reals', Math.floor(chain / lanes), 0) + (chain % lanes);
      for (let start = first; start < first + stride; start += lanes) {
        for (let at = 0; at < values.length; at++) values[at] = reals[start + at * stride];
        turnDraw(draw, root, aim);
        for (let at = 0; at < values.length; at++) reals[start + at * stride] = values[at];
      }
    }
  };
}
