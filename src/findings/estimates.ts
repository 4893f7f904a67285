import { nodesOf, valueAt } from '../model/algebra.js';
import { parametersOf, Point } from '../model/point.js';
import { variableNamed, type Model } from '../models/model.js';
import type { Run } from '../sampling/run.js';
import type { Estimate, Figure } from './result.js';

/** What any method found. */
export interface Estimates {
  /** By scalar, as `model.reals` lays them out; `null` where the method gives none. */
  readonly reals: readonly (Estimate | null)[];
  /** As `model.probabilities` lays them out. */
  readonly probabilities: Float64Array;
  readonly meanDeviance: Figure;
  /** Draws of them, from a method that has no chains but makes some. */
  readonly categories?: readonly ArrayLike<number>[] | undefined;
}

export function figure(value: number): Figure {
  return Number.isFinite(value) ? value : null;
}

export function estimatesOf(model: Model, { sample, assessment: { summaries } }: Run): Estimates {
  const reals = Array.from(summaries.mean, (_, scalar): Estimate => {
    return {
      mean: summaries.mean[scalar],
      sd: figure(summaries.sd[scalar]),
      lower: figure(summaries.lower[scalar]),
      median: figure(summaries.median[scalar]),
      upper: figure(summaries.upper[scalar]),
      mcse: figure(summaries.mcse[scalar]),
      rhat: figure(summaries.rhat[scalar]),
      nestedRhat: figure(summaries.nestedRhat[scalar]),
      essBulk: figure(summaries.essBulk[scalar]),
      essTail: figure(summaries.essTail[scalar]),
      autocorrelation: figure(summaries.autocorrelation[scalar]),
      decayLag: figure(summaries.decayLag[scalar]),
      centered: null,
    };
  });
  const meanDeviance = summaries.mean[variableNamed(model.reals, 'deviance').offset];
  return { reals, probabilities: sample.probabilities(), meanDeviance };
}

/** A fixed value comes back through its logit, which costs it a few of float64's digits. */
const GIVEN_DIGITS = 13;

/**
 * Puts each unit that the model fixes at the value that was given: its draws have only float32's digits.
 * Draws that were aligned have left that value.
 */
export function holdFixed(model: Model, estimates: Estimates['reals']): Estimates['reals'] {
  if (model.align) return estimates;
  const { graph } = model.posterior;
  if (graph.reals.every(({ isFree }) => isFree === 1)) return estimates;
  const held = [...estimates];
  for (const { name, axis, values } of parametersOf(graph)) {
    const length = graph.units[axis];
    values.forEach((value, row) => {
      const fields = nodesOf([value]).filter(({ operation }) => operation === 'field');
      const own = graph.reals.filter(({ field, isFree }) => isFree !== 1 && fields.includes(field));
      if (own.length === 0 || own.length < fields.length) return;
      const point = new Point(graph);
      for (const { field, centre } of own)
        point.set(
          field,
          Float64Array.from({ length }, (_, unit) => valueAt(centre, unit)),
        );
      const [read, { offset }] = [point.reader(value), variableNamed(model.reals, name)];
      for (let unit = 0; unit < length; unit++)
        if (own.every(({ isFree }) => valueAt(isFree, unit) === 0))
          held[offset + row * length + unit] = fixedAt(
            Number(read(unit, unit).toPrecision(GIVEN_DIGITS)),
          );
    });
  }
  return held;
}

export function fixedAt(value: number): Estimate {
  return {
    mean: value,
    sd: 0,
    lower: value,
    median: value,
    upper: value,
    mcse: null,
    rhat: null,
    nestedRhat: null,
    essBulk: null,
    essTail: null,
    autocorrelation: null,
    decayLag: null,
    centered: null,
  };
}
