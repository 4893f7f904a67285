/** What the statements of the paper's models and of the extended one share. */
import { labelCount, lineLength, NO, YES, type Lines } from '../../data/responses.js';
import { areBusy } from '../../model/blocks.js';
import { beta, type CategoricalOptions, type Distribution } from '../../model/distributions.js';
import {
  add,
  data,
  divide,
  equal,
  ITEMS,
  multiply,
  odds,
  sqrt,
  square,
  subtract,
  type Expression,
} from '../../model/expression.js';
import type { Pair, Statement } from '../../model/statement.js';
import { constraintsOf, entriesOf, UNIT_PARAMETERS, type UnitParameter } from './constraints.js';
import type { GcmSpecification } from './specification.js';

/** An item as one culture sees it. */
interface Item {
  readonly difficulty: Expression;
  readonly key: Expression;
}

/** The respondent knows the answer (eq. 7), or else gives the label with the chance `guess` (eq. 6). */
export function answerChance(
  { ability, difficulty, key }: Item & { readonly ability: Expression },
  label: number | null,
  guess: Expression,
): Expression {
  const knowing = divide(odds(ability), odds(difficulty));
  const isKey = label === null ? 0 : equal(key, label);
  return divide(add(multiply(knowing, isKey), guess), add(knowing, 1));
}

/** Eq. 7. */
export function knowingChance(ability: Expression, difficulty: Expression): Expression {
  const knowing = divide(odds(ability), odds(difficulty));
  return divide(knowing, add(knowing, 1));
}

/** A parameter's Beta prior, with the units' own priors, fixed values and order. */
export function ownPrior(
  specification: GcmSpecification,
): (parameter: UnitParameter) => Distribution {
  const constraints = constraintsOf(specification);
  return (parameter) =>
    beta(specification.priors[parameter].alpha, specification.priors[parameter].beta, {
      own: constraints[parameter],
      order: parameter === 'ability' ? constraints.order : [],
    });
}

/** The chance that a key is Yes. */
export function declareBaseRate(
  model: Statement,
  { fixedBaseRate, priors: { baseRate } }: GcmSpecification,
): Expression {
  return fixedBaseRate ?? model.global('baseRate', beta(baseRate.alpha, baseRate.beta));
}

/** @param isCopy Of a further culture. A known answer is every culture's, and counts once towards the base rate. */
export function keyConstraints(
  specification: GcmSpecification,
  labels = 2,
  isCopy = false,
): CategoricalOptions {
  const { known, keyPriors } = constraintsOf(specification);
  const own = entriesOf(keyPriors).map(([item, yes]) => [item, [1 - yes, yes]] as const);
  const certain = entriesOf(isCopy ? known : {}).map(
    ([item, key]) =>
      [item, Array.from({ length: labels }, (_, label) => Number(label === key))] as const,
  );
  return { observed: known, own: Object.fromEntries<readonly number[]>([...own, ...certain]) };
}

/** Were every item to keep its rank from the easiest No to the easiest Yes, it would be 2. Its responses hold it back. */
const BASE_RATE_FALL = 1.5;

/**
 * The tilt of docs/internals/sampler.md: Yes items get harder, No items easier, and biases make up for it. The
 * respondents take a leapfrog step, which keeps volume and is undone by its negative.
 *
 * @param baseRate On sparse data a learned one falls too, and an item's votes stand in for its key.
 */
export function declareTilt(
  model: Statement,
  specification: GcmSpecification,
  ability: Expression,
  bias: Expression,
  items: readonly Item[],
  baseRate: Expression = 0.5,
): void {
  const constraints = constraintsOf(specification);
  const own = UNIT_PARAMETERS.flatMap((parameter) => Object.values(constraints[parameter]));
  if (constraints.order.length > 0 || own.some((prior) => typeof prior === 'number')) return;
  // Close to 2p − 1 for the probability p of a logit, and cheaper.
  const leaning = (logit: Expression): Expression => divide(logit, sqrt(add(3, square(logit))));
  const { count, byRespondent, byItem } = model.responses;
  const isCarried =
    typeof baseRate !== 'number' && areBusy(count, byRespondent.count, byItem.count);
  const rate = isCarried ? model.coordinate(baseRate) : 0;
  model.move((step) => {
    const fall = isCarried ? multiply(BASE_RATE_FALL, step) : 0;
    const usual = leaning(subtract(rate, multiply(0.5, fall)));
    const sideOf = (key: Expression): Expression =>
      isCarried ? subtract(marginsOf(byItem), usual) : subtract(add(key, key), 1);
    const halfStep = (from: Expression, logitBias: Expression): Expression =>
      subtract(from, multiply(0.5, step, add(usual, leaning(logitBias))));
    const halfway = halfStep(model.coordinate(ability), model.coordinate(bias));
    const newBias = add(model.coordinate(bias), multiply(step, add(1, leaning(halfway))));
    return [
      ...(isCarried ? [[baseRate, subtract(rate, fall)] as const] : []),
      [ability, halfStep(halfway, newBias)],
      [bias, newBias],
      ...items.map(({ difficulty, key }): Pair => [
        difficulty,
        add(model.coordinate(difficulty), multiply(step, sideOf(key))),
      ]),
    ];
  });
}

/** Each item's share of Yes, less its share of No. */
function marginsOf(lines: Lines): Expression {
  const marginOf = (item: number): number =>
    (labelCount(lines, item, YES) - labelCount(lines, item, NO)) /
    Math.max(1, lineLength(lines, item));
  return data(
    ITEMS,
    Array.from({ length: lines.count }, (_, item) => marginOf(item)),
  );
}
