/** PSIS-LOO and WAIC of one response, as R's `loo` package has them for independent draws. */
import { log } from '../../math/fast-math.js';
import { fitPareto, paretoQuantile } from './pareto.js';

/** Log probabilities of the response, but for `paretoK`. */
export interface Prediction {
  /** Given all responses, itself included. */
  readonly fitted: number;
  readonly loo: number;
  readonly waic: number;
  /** Infinite if the tail is too short or too tied to fit; minus that if there is no tail at all. */
  readonly paretoK: number;
}

const SHORTEST_TAIL = 5;

/** Ratios that differ by less than this share are one number and float32's rounding of it. */
const FLAT = 1e-6;

/** Where the tail is looked for, in standard deviations of the log ratios above their mean. */
const TAIL_BOUNDS = [1.3, 0.9, 0, -Infinity];

/** Above this Pareto k, that many draws cannot be trusted to give a response's LOO. */
export function paretoLimit(draws: number): number {
  return Math.min(1 - 1 / Math.log10(draws), 0.7);
}

export class Predictor {
  /** For each place in the tail, smallest first, the log of the share of the tail beyond it. */
  private readonly logSurvivals: Float64Array;
  private readonly excesses: Float64Array;
  private readonly candidates: Float64Array;

  constructor(draws: number) {
    const length = Math.ceil(Math.min(0.2 * draws, 3 * Math.sqrt(draws)));
    this.logSurvivals = Float64Array.from({ length }, (_, place) =>
      Math.log1p(-(place + 0.5) / length),
    );
    this.excesses = new Float64Array(length);
    this.candidates = new Float64Array(draws);
  }

  /** @param ratios For each draw, the reciprocal of the response's probability. */
  predict(ratios: Float64Array): Prediction {
    const { mean, meanReciprocal, logMean, logVariance } = momentsOf(ratios);
    const fitted = Math.log(meanReciprocal);
    const unsmoothed = { fitted, loo: -Math.log(mean), waic: fitted - logVariance };
    if (this.excesses.length < SHORTEST_TAIL) return { ...unsmoothed, paretoK: Infinity };

    const { tail, cutoff, bodySum } = this.splitTail(ratios, logMean, logVariance);
    const largest = tail[tail.length - 1];
    if (largest - cutoff <= FLAT * cutoff) return { ...unsmoothed, paretoK: -Infinity };
    for (let place = 0; place < tail.length; place++) this.excesses[place] = tail[place] - cutoff;
    const pareto = fitPareto(this.excesses);
    if (!Number.isFinite(pareto.shape)) return { ...unsmoothed, paretoK: Infinity };

    // Outside the tail a weight is its ratio, so that weight × probability is 1.
    let weightedSum = ratios.length - tail.length;
    let weightSum = bodySum;
    for (let place = 0; place < tail.length; place++) {
      const weight = Math.min(largest, cutoff + paretoQuantile(pareto, this.logSurvivals[place]));
      weightedSum += weight / tail[place];
      weightSum += weight;
    }
    const loo = Math.log(weightedSum / weightSum);
    return { fitted, loo, waic: unsmoothed.waic, paretoK: pareto.shape };
  }

  /**
   * The largest ratios in ascending order, the next largest, and the sum of all but the tail. Only
   * those above a bound are sorted; the bound is lowered until there are enough.
   */
  private splitTail(
    ratios: Float64Array,
    logMean: number,
    logVariance: number,
  ): { tail: Float64Array; cutoff: number; bodySum: number } {
    const { candidates } = this;
    let count = 0;
    let bodySum = 0;
    for (const deviations of TAIL_BOUNDS) {
      const bound = Math.exp(logMean + deviations * Math.max(FLAT, Math.sqrt(logVariance)));
      count = bodySum = 0;
      for (let draw = 0; draw < ratios.length; draw++) {
        // No branch, since the processor could not foresee it.
        const isCandidate = Number(ratios[draw] >= bound);
        candidates[count] = ratios[draw];
        count += isCandidate;
        bodySum += (1 - isCandidate) * ratios[draw];
      }
      if (count > this.excesses.length) break;
    }
    const sorted = candidates.subarray(0, count).sort();
    const start = count - this.excesses.length;
    for (let index = 0; index < start; index++) bodySum += sorted[index];
    return { tail: sorted.subarray(start), cutoff: sorted[start - 1], bodySum };
  }
}

/** WAIC's penalty is a variance of logarithms, which no product can give. */
function momentsOf(
  values: Float64Array,
): Record<'mean' | 'meanReciprocal' | 'logMean' | 'logVariance', number> {
  const count = values.length;
  const origin = log(values[0]);
  let sum = 0;
  let reciprocals = 0;
  let deviations = 0;
  let squares = 0;
  for (let index = 0; index < count; index++) {
    const deviation = log(values[index]) - origin;
    sum += values[index];
    reciprocals += 1 / values[index];
    deviations += deviation;
    squares += deviation * deviation;
  }
  return {
    mean: sum / count,
    meanReciprocal: reciprocals / count,
    logMean: origin + deviations / count,
    logVariance: Math.max(0, squares - deviations ** 2 / count) / Math.max(1, count - 1),
  };
}
