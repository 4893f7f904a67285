/** The sampler of Karabatsos & Batchelder 2003 (eqs. 12 to 15). See docs/reference/paper.md. */
import { given } from '../algebra.js';
import type { Block } from '../blocks.js';
import {
  add,
  choose,
  divide,
  equal,
  exp,
  log,
  multiply,
  sigmoid,
  square,
  subtract,
  sum,
  uniform,
  type Expression,
} from '../expression.js';
import { IMPOSSIBLE, type Discrete, type Real } from '../graph.js';
import { blockStep, drawDiscrete, NO_PROPOSAL } from './block-step.js';
import { relativeWeights } from './random.js';
import { isInside, ranksOf, type Sweep } from './ratios.js';

/** @param isAsPrinted Whether to draw by eq. 12 as printed, which is not a Gibbs step. */
export function paperSteps(sweep: Sweep, isAsPrinted: boolean): void {
  const { blocks, builder } = sweep;
  for (const { side, discrete } of blocks) {
    if (discrete === null) continue;
    builder.scope(() => {
      if (isAsPrinted) printedStep(sweep, side, discrete);
      else blockStep(sweep, { side, reals: [], discrete }, NO_PROPOSAL);
    });
  }
  for (const { side, reals } of blocks) {
    for (const real of reals) {
      for (const parity of real.order ? [0, 1] : [0]) {
        builder.scope(() => {
          uniformStep(sweep, side, real, parity);
        });
      }
    }
  }
}

/** It weighs each response by the odds of a right one at the current value, under both hypotheses. */
function printedStep({ kinds, builder }: Sweep, side: Block['side'], discrete: Discrete): void {
  const { field, logPrior } = discrete;
  const [ofNo, ofYes] = kinds.chances;
  const logOdds = multiply(subtract(add(field, field), 1), log(divide(ofYes, ofNo)));
  const evidence = sum(side, [subtract(0, logOdds), logOdds]);
  const logs = [given(field, 0)(logPrior), add(given(field, 1)(logPrior), evidence)];
  builder.assign(drawDiscrete(discrete, relativeWeights(logs).weights).stores);
}

/** Proposes a probability from Uniform(0, 1), or from between its neighbours in an order. */
function uniformStep(sweep: Sweep, side: Block['side'], real: Real, parity: number): void {
  const { graph, builder } = sweep;
  const { field, isFree, bound } = real;
  const ranks = ranksOf(graph, real);
  const [ceiling, floor] = [ranks.above(field, 2 * bound), ranks.below(field, -2 * bound)].map(
    sigmoid,
  );
  const drawn = add(floor, multiply(subtract(ceiling, floor), uniform(side)));
  const candidate = log(divide(drawn, subtract(1, drawn)));
  // On logits, a uniform draw has the density p·(1 − p).
  const densityAt = (logit: Expression): Expression =>
    divide(exp(logit), square(add(1, exp(logit))));
  const hastings = divide(densityAt(candidate), densityAt(field));

  const isDue = multiply(isFree, equal(ranks.isOdd, parity), isInside(real, candidate));
  const [value, [threshold]] = [builder.twin(field), builder.fields('scratch', side, 1)];
  builder.assign([
    [value, choose(isDue, candidate, field)],
    [threshold, choose(isDue, log(multiply(uniform(side), hastings)), -IMPOSSIBLE)],
  ]);
  blockStep(sweep, { side, reals: [real], discrete: null }, { values: [value], threshold });
}
