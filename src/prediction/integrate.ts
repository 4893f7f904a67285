/** The posterior of each new unit of one side, with the rest held at saved draws. It knows no model. */
import { forEachInLine, lineLength } from '../data/responses.js';
import { dot } from '../math/vectors.js';
import { nodesOf, substitution } from '../model/algebra.js';
import { equal, is, type Side } from '../model/expression.js';
import type { Quantity } from '../model/graph.js';
import type { Values } from '../model/point.js';
import type { Model } from '../models/model.js';
import { takeTurns } from '../platform/threads.js';
import { Particles } from './particles.js';
import { MOST_PARTICLES, Target } from './target.js';

/** A unit with many responses gets fewer particles, to keep their product near this. */
const WORK = 2 ** 15;
const FEWEST_PARTICLES = 256;

export type Marginal = Record<'mean' | 'sd' | 'lower' | 'median' | 'upper', number>;

/** By the name of a kept quantity, a figure for each of its rows. */
export interface UnitPosterior {
  readonly reals: ReadonlyMap<string, readonly Marginal[]>;
  readonly probabilities: ReadonlyMap<string, readonly number[]>;
}

export interface Control {
  readonly signal?: AbortSignal | undefined;
  readonly onFraction?: (fraction: number) => void;
}

/**
 * @param model Of the saved responses and the new ones together. Units from `first` on are new.
 * @param draws By name, the saved values of all that is not of `side`.
 */
export async function integrateUnits(
  model: Model,
  side: Side,
  first: number,
  draws: readonly Values[],
  { signal, onFraction }: Control = {},
): Promise<UnitPosterior[]> {
  const { kept, units } = model.posterior.graph;
  const target = new Target(model, side, draws);
  const particles = new Particles(target);
  // Over weighted particles, the mean of an indicator is that of the conditional probability.
  const asDrawn = substitution(
    new Map(
      target.discretes.flatMap(({ field, chances }) =>
        chances.map((chance, value) => [chance, equal(field, value)] as const),
      ),
    ),
  );
  const summarizer = <Figure>(
    quantities: readonly Quantity[],
    summarize: (values: Float64Array, weights: Float64Array) => Figure,
  ): ((weights: Float64Array) => Map<string, Figure[]>) => {
    const own = quantities
      .filter(
        ({ axis, values }) => axis === side && !nodesOf(values).some((node) => is(node, 'total')),
      )
      .map(({ name, values }) => [name, target.compile(values.map(asDrawn))] as const);
    return (weights) =>
      new Map(own.map(([name, rows]) => [name, rows().map((row) => summarize(row, weights))]));
  };
  const reals = summarizer(kept.reals, marginalOf);
  const probabilities = summarizer(kept.probabilities, (values, weights) =>
    Math.min(1, dot(weights, values)),
  );

  const posteriors: UnitPosterior[] = [];
  const byPattern = new Map<string, UnitPosterior>();
  for (let unit = first; unit < units[side]; unit++) {
    const size = 2 ** Math.ceil(Math.log2(WORK / lineLength(target.lines, unit)));
    target.moveTo(unit, Math.max(FEWEST_PARTICLES, Math.min(MOST_PARTICLES, size)));
    let pattern = target.signature();
    forEachInLine(target.lines, unit, (...response) => (pattern += `;${response.join()}`));
    let posterior = byPattern.get(pattern);
    if (posterior === undefined) {
      const weights = particles.integrate();
      posterior = { reals: reals(weights), probabilities: probabilities(weights) };
      byPattern.set(pattern, posterior);
    }
    posteriors.push(posterior);
    onFraction?.(posteriors.length / (units[side] - first));
    await takeTurns(signal);
  }
  return posteriors;
}

/** The quantiles are those of an even resample, which sorts faster than weighted values do. */
export function marginalOf(values: Float64Array, weights: Float64Array): Marginal {
  const { length } = weights;
  const mean = dot(weights, values);
  const sample = new Float64Array(length);
  let [variance, reached, filled] = [0, 0, 0];
  for (let at = 0; at < length; at++) {
    variance += weights[at] * (values[at] - mean) ** 2;
    reached += weights[at] * length;
    while (filled + 0.5 < reached && filled < length) sample[filled++] = values[at];
  }
  sample.sort();
  const [lower, median, upper] = [0.025, 0.5, 0.975].map(
    (share) => sample[Math.floor(share * length)],
  );
  return { mean, sd: Math.sqrt(variance), lower, median, upper };
}
