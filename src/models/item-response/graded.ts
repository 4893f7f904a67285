/** The graded response model: P(above level c) = σ(discrimination · (ability − threshold c)). */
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

const { add, divide, exp, log, multiply } = math;

/**
 * An intercept is the log odds of passing a level once it is reached, at an ability of 0. Unlike
 * thresholds, those are free of any order, and nearly independent in the posterior.
 */
export function stateGraded(model: Statement, priors: ItemPriors): void {
  const abilities = declareAbilities(model);
  const discrimination = declareDiscrimination(model, abilities, priors.discrimination);
  const { intercepts, isUsed } = declareIntercepts(model, priors.intercept);

  // By level, at an ability of 0: the chances of reaching it, of stopping there, and of falling short.
  const [reach, stop, short]: Expression[][] = [[1], [], [0]];
  intercepts.forEach((intercept, level) => {
    const [stops, passes] = math.bothChances(math.sigmoid(intercept));
    reach.push(multiply(reach[level], passes));
    stop.push(multiply(reach[level], stops));
    short.push(add(short[level], stop[level]));
  });
  const totalAt = (level: number, odds: Expression): Expression =>
    add(short[level], multiply(odds, reach[level]));

  // Each difference of two sigmoids, as a product that loses no precision.
  const odds = exp(multiply(discrimination, abilities.ability));
  model.levels((level, count) =>
    level === count - 1
      ? divide(multiply(odds, reach[level]), totalAt(level, odds))
      : divide(
          multiply(odds, stop[level]),
          multiply(totalAt(level, odds), totalAt(level + 1, odds)),
        ),
  );
  declareShift(model, abilities, (step) =>
    intercepts.map((intercept, level) => {
      const change = log(totalAt(level, exp(multiply(-1, discrimination, step))));
      return [intercept, add(intercept, multiply(isUsed[level], change))];
    }),
  );
  const thresholds = isUsed.map((used, level) =>
    divide(multiply(used, log(divide(short[level + 1], reach[level + 1]))), discrimination),
  );
  model.derive('thresholds', thresholds, { by: ['steps'] });
}
