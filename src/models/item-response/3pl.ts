/** The three-parameter logistic model: guessing + (1 − guessing) · the 2PL's chance. */
import { beta } from '../../model/distributions.js';
import { add, bothChances, divide, exp } from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';
import { declareLogOdds } from './2pl.js';
import type { ItemPriors } from './parts.js';

export function state3pl(model: Statement, priors: ItemPriors): void {
  const knowing = exp(declareLogOdds(model, priors));
  const [missing, guessing] = bothChances(model.item('guessing', beta(...priors.guessing)));
  model.response((label) => divide(label ? add(knowing, guessing) : missing, add(1, knowing)));
  model.regularize(guessing, ...model.declared('discrimination'));
}
