/** What the latent class and grade of membership models share: each class's profile of responses. */
import { levelsOf, type Responses } from '../../data/responses.js';
import { beta, vector } from '../../model/distributions.js';
import { complement, data, ITEMS, multiply, type Expression } from '../../model/expression.js';
import type { Statement } from '../../model/statement.js';

export interface ClassSpecification {
  readonly classes: number;
  /** Every label's shape, in the Dirichlet prior of a profile. */
  readonly profilePrior: number;
  /** Every class's shape: in the Dirichlet prior of the shares, or in a concentration's Gamma. */
  readonly sharePrior: number;
  /** The user gave one, so marginal maximum likelihood keeps them. */
  readonly keepsPriors?: boolean;
  /**
   * Rough fits, each `[class][respondent]`: how far they belong. Chains start near any of them, and name
   * their classes after the first.
   */
  readonly guesses?: readonly (readonly number[])[];
}

export interface Profile {
  /** An item's labels take their shares of a stick in turn. It never reads those that it has no label for. */
  readonly breaks: readonly Expression[];
  /** By label. */
  readonly chances: readonly Expression[];
}

export function declareProfiles(
  model: Statement,
  { classes, profilePrior: shape }: ClassSpecification,
): Profile[] {
  const counts = labelCounts(model.responses);
  const most = counts.reduce((all, count) => Math.max(all, count));
  const shapesAfter = Array.from({ length: most - 1 }, (_, level) =>
    data(
      ITEMS,
      counts.map((count) => shape * Math.max(1, count - 1 - level)),
    ),
  );
  const profiles = model.axis('classes', classes).map(() => {
    const breaks = model.item(
      'profile',
      vector(most - 1, (level) => beta(shape, shapesAfter[level])),
    );
    const chances = model.byLabel((level, count) => piecesOf(breaks.slice(0, count - 1))[level]);
    return { breaks, chances };
  });
  const chances = profiles.flatMap((profile) => profile.chances);
  model.keepChances('profile', ITEMS, chances, { by: ['classes', 'labels'] });
  return profiles;
}

/** How many each item offers. */
export function labelCounts(responses: Responses): number[] {
  return responses.items.map((_, item) => levelsOf(responses, item).length);
}

/** Of a stick of length 1, from the share that each piece takes of what is left. The last takes it all. */
export function piecesOf(breaks: readonly Expression[]): Expression[] {
  return [...breaks, 1].map((share, at) => multiply(...breaks.slice(0, at).map(complement), share));
}

/** The inverse: the logit of one break, from weights in proportion to the pieces. */
export function logitOfBreak(weights: readonly number[], at: number): number {
  const rest = weights.slice(at + 1).reduce((sum, weight) => sum + weight, 0);
  return rest > 0 ? Math.log(weights[at] / rest) : 0;
}
