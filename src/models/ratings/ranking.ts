/** Each respondent gives the order of truth + Gumbel noise, which is the Plackett-Luce model. */
import { plackettLuce } from '../../model/distributions.js';
import { add, exp, multiply, negate } from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';
import { ofKnown, Panel } from './parts.js';
import type { RatingSpecification } from './specification.js';

/** Gumbel noise with a standard deviation of 1 has 1 over this for its scale. */
const GUMBEL = Math.PI / Math.sqrt(6);

export function stateRanking(model: Statement, spec: RatingSpecification): void {
  const panel = new Panel(model, spec);
  const { cultures, ability } = panel;
  const { length } = model.responses.items;
  // About where that rank is expected among standard normal truths (Tukey's lambda distribution).
  const scoreOf = (rank: number): number => {
    const share = (rank - 0.375) / (length + 0.25);
    return 4.91 * ((1 - share) ** 0.14 - share ** 0.14);
  };
  const known = {
    value: ofKnown(model, spec, scoreOf, 0),
    isFree: ofKnown(model, spec, () => 0, 1),
  };
  const truths = cultures.indices.map((culture) => panel.declareTruth(culture, 0, 1, known));
  for (const truth of truths) model.invariance((step) => [[truth, add(truth, step)]]);
  for (const part of panel.parts(truths)) panel.stretch(part);
  model.response(plackettLuce(cultures.pick((at) => multiply(GUMBEL, exp(ability), truths[at]))));
  panel.follow(ability, (at) => negate(panel.logSpreadOf(truths[at])));
  cultures.exchange((culture) => [truths[culture]], ability);
  panel.compare(truths);
}
