/** Each respondent has a chance of giving each label, for each true one (Dawid & Skene 1979). */
import { responseNames } from '../data/responses.js';
import { beta, categorical, dirichlet, type BetaPrior } from '../model/distributions.js';
import { add, bothChances, divide, max, pick, subtract } from '../model/expression.js';
import { roundedDown } from '../model/quantities.js';
import type { Statement } from '../model/statement.js';
import type { Specification } from './model.js';

export interface DawidSkeneSpecification extends Specification {
  /** Of the chance of giving the true label. The rest is shared evenly, in the mean. */
  readonly accuracyPrior: BetaPrior;
  /** With multiple choice, `alpha` is every label's shape. */
  readonly baseRatePrior: BetaPrior;
}

/** Respondents start well above chance, so that no chain finds the labels under each other's names. */
const STARTING_ACCURACY = 0.8;

/** Right twice as often as wrong. Among many labels, the wrong ones together still weigh little. */
export function usualAccuracyPrior(kinds: number): BetaPrior {
  const wrong = Math.sqrt(kinds - 1);
  return { alpha: 2 * wrong, beta: wrong };
}

export function stateDawidSkene(
  model: Statement,
  { accuracyPrior, baseRatePrior: { alpha, beta: ofNo }, constraints }: DawidSkeneSpecification,
): void {
  const { labels, multipleChoice } = model.responses;
  const given = model.axis('givenLabels', responseNames(model.responses));
  const row = (truth: number, right: number, wrong: number): number[] =>
    given.map((label) => (label === truth ? right : wrong / (given.length - 1)));
  // Without multiple choice, a base rate or a key's probability is that of Yes.
  const baseRate = multipleChoice
    ? model.global('baseRate', dirichlet(labels.map(() => alpha)), { by: ['labels'] })
    : bothChances(model.global('baseRate', beta(alpha, ofNo)));
  const key = model.item('key', categorical(baseRate, { observed: constraints?.known }), {
    indexes: multipleChoice ? 'labels' : undefined,
  });
  const confusion = labels.map((_, truth) => {
    const shapes = row(truth, accuracyPrior.alpha, accuracyPrior.beta);
    const start = row(truth, STARTING_ACCURACY, 1 - STARTING_ACCURACY);
    return model.respondent('confusion', dirichlet(shapes, [given], start), {
      by: ['labels', 'givenLabels'],
    });
  });
  model.response((label) =>
    pick(
      key,
      confusion.map((chances) => chances[label]),
    ),
  );

  const ability = divide(add(...confusion.map((chances, truth) => chances[truth])), labels.length);
  const chance = 1 / labels.length;
  const knowing = max(0, divide(subtract(ability, chance), 1 - chance));
  model.derive('ability', roundedDown(ability));
  model.score({ answer: key, knowing, skill: ability });
}
