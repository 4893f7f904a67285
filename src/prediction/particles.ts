/**
 * Integrates one unit's variables by importance sampling from their prior. Where its responses say too
 * much for that, they come in by degrees, with resampling and Metropolis moves (Del Moral et al. 2006).
 */
import { drawNormal, randomStream, type Random } from '../math/random.js';
import { dot } from '../math/vectors.js';
import { drawFromLaw } from '../model/simulate.js';
import type { Evaluation, Target } from './target.js';

/** Shares of the particles that must be effective: at the end, and after a step on the way. */
const EFFECTIVE = { end: 1 / 10, step: 1 / 3 };
const MOST_STEPS = 200;
const BISECTIONS = 20;
/** Beside two for each variable. */
const MOVES = 2;
/** Of a real's proposal, which keeps it moving if the particles have all become one. */
const JITTER = 1e-3;

/** Effective ones. */
const FEWEST_DRAWS = 32;
/** A prime, which deals out the draws with no regard to the particles' order. */
const STRIDE = 7919;
/** For each variable. */
const SETTLING_MOVES = 8;

type Densities = ReturnType<Target['densities']>;

export class Particles {
  /** For each real: whether it is free, its centre, and its law's parameters. */
  private readonly laws: readonly Evaluation[];
  /** By signature. So a unit's result depends on nothing but its own responses. */
  private readonly starts = new Map<string, Float64Array[]>();

  constructor(private readonly target: Target) {
    this.laws = target.reals.map(({ isFree, centre, law }) =>
      target.compile([isFree, isFree === 1 ? 0 : centre, ...law.parameters]),
    );
  }

  /** Leaves the particles in the target's state. @returns Their weights. */
  integrate(): Float64Array {
    const { target } = this;
    this.start();
    let densities = target.densities();
    let random: Random | undefined;
    for (let power = 0, steps = 0; ; steps++) {
      const whole = weightsAt(densities[1], 1 - power);
      if (effectiveShare(whole) >= EFFECTIVE.end || steps === MOST_STEPS)
        return this.spreadOverDraws(whole, densities);
      const step = longestStep(densities[1], 1 - power);
      power += step;
      random ??= randomStream('prediction', 'moves');
      densities = this.resample(weightsAt(densities[1], step), densities);
      this.renew(power, densities, random);
    }
  }

  /** A step of a filter: takes in the response that the target's line has just gained, by its chances. */
  update(weights: Float64Array, chances: Float64Array): Float64Array {
    const updated = weightsAt(
      weights.map((weight, at) => Math.log(weight * chances[at])),
      1,
    );
    if (effectiveShare(updated) >= EFFECTIVE.step) return updated;
    const { target } = this;
    const random = randomStream('prediction', `moves after ${target.lines.others.length}`);
    this.renew(1, this.resample(updated, target.densities()), random);
    return updated.fill(1 / target.size);
  }

  /** Lends the target an even sample of the particles. */
  withSample<Result>(weights: Float64Array, count: number, use: () => Result): Result {
    const { target } = this;
    const [all, { size }] = [target.state.map((row) => row.slice()), target];
    const parents = parentsOf(weights, count);
    target.state.forEach((row, at) => {
      row.set(inherited(all[at], parents));
    });
    target.size = count;
    const result = use();
    target.state.forEach((row, at) => {
      row.set(all[at]);
    });
    target.size = size;
    return result;
  }

  /** Parts the copies that resampling has made. */
  private renew(power: number, densities: Densities, random: Random): void {
    const { state, reals } = this.target;
    for (let move = 0; move < MOVES + 2 * (state.length - 1); move++)
      this.move(move % 3 === 2 || reals.length === 0 ? 'any' : 'reals', power, densities, random);
  }

  /**
   * A unit's responses also tell the draws apart, as they would in a fit with that unit. But a long
   * line of them leaves only a few draws, and their noise. Then every draw counts alike.
   */
  private spreadOverDraws(weights: Float64Array, densities: Densities): Float64Array {
    const { state, size, draws, reals } = this.target;
    const [drawn, shares] = [state[state.length - 1], new Float64Array(draws)];
    weights.forEach((weight, at) => (shares[drawn[at]] += weight));
    if (1 / dot(shares, shares) >= Math.min(FEWEST_DRAWS, draws / 4)) return weights;

    this.resample(weights, densities);
    for (let at = 0; at < size; at++) drawn[at] = (at * STRIDE) % draws;
    const [random, anew] = [randomStream('prediction', 'spreading'), this.target.densities()];
    for (let move = 0; move < SETTLING_MOVES * (state.length - 1); move++)
      this.move(move % (state.length - 1) < reals.length ? 'reals' : 'discretes', 1, anew, random);
    return new Float64Array(size).fill(1 / size);
  }

  private start(): void {
    const { target, starts } = this;
    const signature = target.signature();
    const start = starts.get(signature) ?? this.drawFromPrior();
    starts.set(signature, start);
    start.forEach((row, at) => {
      target.state[at].set(row);
    });
  }

  /** Discrete variables take all their values in turn, beside the same reals. That sums them out. */
  private drawFromPrior(): Float64Array[] {
    const { reals, discretes, state, size, draws } = this.target;
    const random = randomStream('prediction', 'prior');
    let cases = 1;
    discretes.forEach(({ chances: { length } }, index) => {
      const isListed = cases * length <= size / 8;
      for (let at = 0; at < size; at++)
        state[reals.length + index][at] = Math.floor(
          isListed ? (at / cases) % length : random() * length,
        );
      if (isListed) cases *= length;
    });
    const groups = Math.ceil(size / cases);
    for (let at = 0; at < size; at++)
      state[state.length - 1][at] = Math.floor((Math.floor(at / cases) * draws) / groups);

    reals.forEach((real, index) => {
      const [isFree, centre, ...parameters] = this.laws[index]();
      const row = state[index];
      for (let at = 0; at < size; at++) {
        const isAlike = at % cases > 0 && parameters.every((each) => each[at] === each[at - 1]);
        if (isFree[at] === 0) row[at] = centre[at];
        else if (isAlike) row[at] = row[at - 1];
        else
          row[at] = drawFromLaw(
            random,
            real,
            parameters.map((each) => each[at]),
          );
      }
    });
    return state.map((row) => row.slice(0, size));
  }

  private resample(weights: Float64Array, [prior, rest]: Densities): Densities {
    const { state, size } = this.target;
    const parents = parentsOf(weights, size);
    for (const row of state) row.set(inherited(row, parents));
    return [inherited(prior, parents), inherited(rest, parents)];
  }

  private move(
    kind: 'reals' | 'discretes' | 'any',
    power: number,
    [prior, rest]: Densities,
    random: Random,
  ): void {
    const { target } = this;
    const { state, size, reals } = target;
    const before = state.map((row) => row.slice(0, size));
    if (kind === 'reals') this.walk(before, random);
    else this.jump(random, kind === 'any');
    const [newPrior, newRest] = target.densities();
    for (let at = 0; at < size; at++) {
      const logRatio = newPrior[at] - prior[at] + power * (newRest[at] - rest[at]);
      let isAccepted = Math.log(random()) < logRatio;
      for (let row = 0; row < reals.length; row++)
        isAccepted &&= Math.abs(state[row][at]) <= reals[row].bound;
      if (isAccepted) {
        prior[at] = newPrior[at];
        rest[at] = newRest[at];
      } else for (let row = 0; row < state.length; row++) state[row][at] = before[row][at];
    }
  }

  /** To another value of one discrete variable, or else to another draw. */
  private jump(random: Random, mayChangeDraw: boolean): void {
    const { state, size, reals, discretes, draws } = this.target;
    const counts = [
      ...discretes.map(({ chances }) => chances.length),
      ...(mayChangeDraw ? [draws] : []),
    ];
    for (let at = 0; at < size; at++) {
      const index = Math.floor(random() * counts.length);
      state[reals.length + index][at] = Math.floor(random() * counts[index]);
    }
  }

  /** Along the difference of two other particles, which has the posterior's shape (ter Braak 2006). */
  private walk(before: readonly Float64Array[], random: Random): void {
    const { state, size, reals } = this.target;
    const scale = 2.38 / Math.sqrt(2 * reals.length);
    const jitters = this.laws.map((law) => JITTER * law()[0][0] * drawNormal(random));
    for (let at = 0; at < size; at++) {
      const [first, second] = [Math.floor(random() * size), Math.floor(random() * size)];
      const sign = first < second ? 1 : -1;
      for (let row = 0; row < reals.length; row++)
        state[row][at] += scale * (before[row][first] - before[row][second]) + sign * jitters[row];
    }
  }
}

/** By systematic resampling. */
function parentsOf(weights: Float64Array, count: number): Int32Array {
  let [parent, reached] = [0, weights[0]];
  return new Int32Array(count).map((_, child) => {
    while (reached < (child + 0.5) / count && parent < weights.length - 1)
      reached += weights[++parent];
    return parent;
  });
}

function inherited(row: Float64Array, parents: Int32Array): Float64Array {
  return new Float64Array(parents.length).map((_, child) => row[parents[child]]);
}

function weightsAt(logs: Float64Array, power: number): Float64Array {
  let [most, total] = [-Infinity, 0];
  for (const value of logs) if (value > most) most = value;
  const weights = new Float64Array(logs.length);
  for (let at = 0; at < logs.length; at++)
    total += weights[at] = Math.exp(power * (logs[at] - most));
  for (let at = 0; at < logs.length; at++) weights[at] /= total;
  return weights;
}

function effectiveShare(weights: Float64Array): number {
  return 1 / (dot(weights, weights) * weights.length);
}

/** By bisecting its logarithm, since the first may be tiny. */
function longestStep(logs: Float64Array, most: number): number {
  let [short, long] = [most * 1e-12, most];
  for (let bisection = 0; bisection < BISECTIONS && long > 1.1 * short; bisection++) {
    const middle = Math.sqrt(short * long);
    if (effectiveShare(weightsAt(logs, middle)) >= EFFECTIVE.step) short = middle;
    else long = middle;
  }
  return short;
}
