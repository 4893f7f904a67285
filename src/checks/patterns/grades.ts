/**
 * Whether labels are the grades of a test, or of a questionnaire's scale. There, people differ in how high
 * they go, and in little else. Among choices, their leanings spread evenly over the labels' contrasts.
 */
import { forEachInLine, labelCount, lineLength, type Responses } from '../../data/responses.js';
import { dot } from '../../math/vectors.js';
import { stepsOfNames } from './order.js';

/** That respondents differ in their level at all. */
const LEAST_Z = 5;

/** The first argument is `whole`, or a part of it. */
export function lookLikeGrades(
  { labels, byItem, byRespondent }: Responses,
  whole: Responses,
): boolean {
  const { length } = labels;
  if (length < 3 || whole.respondents.length <= whole.items.length) return false;
  const steps = stepsOfNames(labels);
  if (steps.some(Number.isNaN)) return false;
  const ranks = Float64Array.from(
    steps,
    (step) => steps.filter((other) => other < step).length - (length - 1) / 2,
  );

  // Over pairs of one respondent's residuals: the products along the ranks, and in all directions.
  let [along, variance, inAll] = [0, 0, 0];
  const [residual, sum] = [0, 1].map(() => new Float64Array(length));
  for (let respondent = 0; respondent < byRespondent.count; respondent++) {
    sum.fill(0);
    let squares = 0;
    forEachInLine(byRespondent, respondent, (item, given) => {
      for (let label = 0; label < length; label++)
        residual[label] =
          Number(label === given) - labelCount(byItem, item, label) / lineLength(byItem, item);
      const level = dot(residual, ranks);
      along += level * dot(sum, ranks);
      variance += level * level * squares;
      inAll += dot(residual, sum);
      squares += level * level;
      for (let label = 0; label < length; label++) sum[label] += residual[label];
    });
  }
  // Halfway from an even share to the whole.
  const leastShare = (1 + 1 / (length - 1)) / 2;
  return along > LEAST_Z * Math.sqrt(variance) && along / dot(ranks, ranks) > leastShare * inAll;
}
