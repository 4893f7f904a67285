/** The Rasch model: σ(ability − difficulty). */
import { bernoulli, normal } from '../../model/distributions.js';
import { sigmoid, subtract } from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';
import { declareAbilities, type ItemPriors } from './parts.js';

/** @param hasZeroMean Otherwise the method sets the origin. */
export function stateRasch(model: Statement, priors: ItemPriors, hasZeroMean = true): void {
  const { ability, means } = declareAbilities(model, { hasZeroMean, hasUnitSpread: false });
  const difficulty = model.item('difficulty', normal(...priors.difficulty));
  model.response(bernoulli(sigmoid(subtract(ability, difficulty))));
  model.shift([ability, difficulty, ...means].map((variable) => [variable, 0]));
}
