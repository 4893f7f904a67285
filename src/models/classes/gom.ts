/**
 * Grade of membership (Woodbury et al. 1978; Erosheva et al. 2007): each respondent belongs in part to
 * every class, and answers each item as one of them would.
 */
import { forEachInLine, levelsOf } from '../../data/responses.js';
import { gamma, vector, wideBeta } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { ITEMS, RESPONDENTS, type Expression } from '../../model/expression.js';
import { asinh, dot, sinh } from '../../model/functions.js';
import { roundedDown } from '../../model/quantities.js';
import type { Pair, Statement } from '../../model/statement.js';
import { declareProfiles, logitOfBreak, piecesOf, type ClassSpecification } from './parts.js';

const { abs, add, choose, data, exp, less, max, multiply, subtract } = math;

/** Of a logit. The responses hardly tell larger ones apart. */
const TAIL = 2;

const BY_CLASS = { by: ['classes'] };

/** With this added, a chance is one factor of the form 1 + x, and so costs no logarithm. */
const LEAST_CHANCE = 1e-9;

/** It keeps a guess off the corners. */
const LEAST_GUESS = 0.02;

export function stateGom(model: Statement, specification: ClassSpecification): void {
  const { classes, sharePrior, guesses = [] } = specification;
  const profiles = declareProfiles(model, specification);
  const shapes = vector(classes, () => gamma(sharePrior, 1));
  const concentration = model.global('concentration', shapes, BY_CLASS);
  // Together, a Dirichlet.
  const breaks = model.respondent(
    'membership',
    vector(classes - 1, (at) => wideBeta(concentration[at], add(...concentration.slice(at + 1)))),
  );
  const membership = piecesOf(breaks);
  model.response((label) => {
    const chances = profiles.map((profile) => profile.chances[label]);
    return add(LEAST_CHANCE, abs(dot(membership, chances)));
  });

  const tails = (step: Expression): Pair[] => [
    ...concentration.map((own): Pair => [own, subtract(model.coordinate(own), step)]),
    ...breaks.map((own): Pair => [own, stretched(model.coordinate(own), exp(step))]),
  ];
  model.invariance(tails, true);

  model.keepChances('membership', RESPONDENTS, membership, BY_CLASS);
  model.derive('share', math.normalised(concentration).map(roundedDown), BY_CLASS);
  model.exchangeableInPart(membership, 'classes', guesses.at(0));
  const variables = [breaks, ...profiles.map((profile) => profile.breaks)];
  // A guess has nothing to say of respondents who have joined since.
  for (const guess of guesses.filter(({ length }) => length === classes * respondentsOf(model)))
    model.guess(coordinatesAt(model, guess, variables));
}

/**
 * Beyond `TAIL`, a logit is nearly exponential at the rate of a concentration, and says far more of that
 * than the responses do. So the two move together. The coordinate is the logit's inverse hyperbolic sine.
 */
function stretched(coordinate: Expression, factor: Expression): Expression {
  const size = abs(sinh(coordinate));
  const moved = asinh(add(TAIL, multiply(factor, max(0, subtract(size, TAIL)))));
  return choose(less(TAIL, size), multiply(choose(less(coordinate, 0), -1, 1), moved), coordinate);
}

function respondentsOf({ responses }: Statement): number {
  return responses.respondents.length;
}

/** Those of the memberships, and of the profiles that such members would have. */
function coordinatesAt(
  model: Statement,
  guess: readonly number[],
  [breaks, ...profiles]: readonly (readonly Expression[])[],
): Pair[] {
  const { respondents, items, labels, byItem } = model.responses;
  const memberships = respondents.map((_, respondent) =>
    profiles.map((_own, each) => guess[each * respondents.length + respondent] + LEAST_GUESS),
  );
  const ofRespondents = breaks.map((variable, at): Pair => {
    const coordinates = memberships.map((own) => Math.asinh(logitOfBreak(own, at)));
    return [variable, data(RESPONDENTS, coordinates)];
  });
  const ofItems = profiles.flatMap((own, each) => {
    const counts = items.map((_, item) => {
      const byLabel = labels.map(() => 1);
      forEachInLine(byItem, item, (member, label) => (byLabel[label] += memberships[member][each]));
      return levelsOf(model.responses, item).map((label) => byLabel[label]);
    });
    return own.map((variable, at): Pair => {
      const logits = counts.map((byLevel) => logitOfBreak(byLevel, at));
      return [variable, data(ITEMS, logits)];
    });
  });
  return [...ofRespondents, ...ofItems];
}
