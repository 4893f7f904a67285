/**
 * Whether respondents confuse particular labels, which the General Condorcet Model cannot express. Its
 * residuals hardly show that, since it takes a label that is often confused for a guess at a hard item.
 */
import { lineLength, type Responses } from '../data/responses.js';
import { thin } from '../estimators/families/thin.js';
import { CONFUSED_LABELS, HARD_ITEMS, PLAIN, Tree } from '../estimators/families/tree.js';
import { Screen } from '../estimators/screen/screen.js';

/**
 * The likelihood ratio of Dawid-Skene to it, as a z by Wilson and Hilferty's rule. Where the model fits,
 * that is at most a standard normal, since items that differ in difficulty count against Dawid-Skene.
 */
export function confusionMisfit(whole: Responses): number {
  const { length } = whole.labels;
  // With two labels, an ability and a bias make any matrix. Where items offer different labels, none holds.
  if (length < 3 || whole.choices) return -Infinity;
  const { data } = thin(whole);
  const screen = new Screen(data);
  const [confusing, ...rivals] = [CONFUSED_LABELS, PLAIN, HARD_ITEMS].map(
    (habit) => new Tree(screen, [], habit).logLikelihood,
  );
  const gain = confusing - Math.max(...rivals);
  if (gain <= 0) return -Infinity;
  const freedom = data.respondents.reduce(
    (sum, _, row) => sum + Math.min(length * (length - 2), lineLength(data.byRespondent, row)),
    0,
  );
  const variance = 2 / (9 * freedom);
  return (Math.cbrt((2 * gain) / freedom) - 1 + variance) / Math.sqrt(variance);
}
