/** The generalized partial credit model: log P(c + 1) / P(c) = discrimination · (ability − threshold c). */
import * as math from '../../model/expression.js';
import type { Expression } from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';
import {
  declareAbilities,
  declareDiscrimination,
  declareIntercepts,
  declareShift,
  type ItemPriors,
} from './parts.js';

const { add, divide, exp, multiply, subtract } = math;

/** Against any level. A chain that starts far off then stays inside float32. */
const LONGEST_ODDS = 1e30;

export function stateGpcm(model: Statement, priors: ItemPriors): void {
  const abilities = declareAbilities(model);
  const discrimination = declareDiscrimination(model, abilities, priors.discrimination);
  const { intercepts, isUsed } = declareIntercepts(model, priors.intercept);

  const odds = exp(multiply(discrimination, abilities.ability));
  const ups = intercepts.map((intercept) => multiply(odds, exp(intercept)));
  const downs = intercepts.map((intercept) => multiply(divide(1, odds), divide(1, exp(intercept))));
  // The odds of all levels on one side of the given one, from the farthest step to the nearest.
  const beyond = (steps: Expression[]): Expression =>
    steps.reduce((farther, step) => multiply(step, add(1, farther)), 0);
  model.levels((level, count) => {
    const against = add(
      beyond(downs.slice(0, level)),
      beyond(ups.slice(level, count - 1).reverse()),
    );
    return divide(1, add(1, math.min(against, LONGEST_ODDS)));
  });

  const slopes = isUsed.map((used) => multiply(used, discrimination));
  declareShift(model, abilities, (step) =>
    intercepts.map((intercept, at) => [intercept, subtract(intercept, multiply(slopes[at], step))]),
  );
  const thresholds = intercepts.map((each, at) =>
    divide(multiply(-1, isUsed[at], each), discrimination),
  );
  model.derive('thresholds', thresholds, { by: ['steps'] });
}
