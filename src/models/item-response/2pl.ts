/** The two-parameter logistic model: σ(discrimination · (ability − difficulty)). */
import { bernoulli, normal } from '../../model/distributions.js';
import {
  add,
  divide,
  multiply,
  negate,
  sigmoid,
  subtract,
  type Expression,
} from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';
import { declareAbilities, declareDiscrimination, declareShift, type ItemPriors } from './parts.js';

export function state2pl(model: Statement, priors: ItemPriors): void {
  model.response(bernoulli(sigmoid(declareLogOdds(model, priors))));
}

/** An intercept is sampled, since a difficulty goes to infinity as its discrimination passes 0. */
export function declareLogOdds(model: Statement, priors: ItemPriors): Expression {
  const abilities = declareAbilities(model);
  const discrimination = declareDiscrimination(model, abilities, priors.discrimination);
  const intercept = model.item('intercept', normal(...priors.intercept));
  declareShift(model, abilities, (step) => [
    [intercept, subtract(intercept, multiply(discrimination, step))],
  ]);
  model.derive('difficulty', divide(negate(intercept), discrimination));
  return add(multiply(discrimination, abilities.ability), intercept);
}
