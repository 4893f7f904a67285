/** Bayes' rule for the key, with competences taken as exact and guesses as even among the choices. */
import { choicesOf, forEachInLine, offers, type Responses } from '../../data/responses.js';
import { normalize } from '../../math/special.js';

/** At 1 a weight would be infinite, and two such respondents could not disagree. */
const MOST_COMPETENCE = 0.99;

/**
 * @param competences One that is negative, or NaN, gives no weight.
 * @param prior By label.
 * @returns For each label, the probability that it is the item's answer.
 */
export function weighItem(
  data: Responses,
  item: number,
  competences: Float64Array,
  prior: readonly number[],
): number[] {
  const choices = choicesOf(data, item).length;
  const scores = prior.map((share, label) =>
    offers(data, item, label) ? Math.log(share) : -Infinity,
  );
  forEachInLine(data.byItem, item, (respondent, label) => {
    const competence = Math.min(competences[respondent], MOST_COMPETENCE);
    // The chance of giving a label if it is right, D + (1 − D) / L, over that if not, (1 − D) / L.
    if (competence > 0) scores[label] += Math.log1p((choices * competence) / (1 - competence));
  });
  return normalize(scores).weights;
}
