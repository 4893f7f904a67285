/** Factor analysis: a response is normal about intercept + slopes · scores, on its item's standard scale. */
import { fieldsOf } from '../../model/algebra.js';
import { beta, gamma, logNormal, normal, vector } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { GLOBAL, ITEMS, RESPONDENTS, type Expression } from '../../model/expression.js';
import { dot } from '../../model/functions.js';
import type { Pair, Statement } from '../../model/statement.js';
import { covariateShift } from '../covariates.js';
import type { FactorSpecification } from './specification.js';

const { add, data, divide, multiply, pick, sqrt, square, subtract } = math;

/** Of the LKJ prior on correlations. */
const CONCENTRATION = 2;

export function stateFactor(model: Statement, spec: FactorSpecification): void {
  const [factors, by] = [model.axis('factors', spec.factors), ['factors']];
  const { root, partials } = declareCorrelations(model, spec);
  const { scores, means, effects } = declareScores(model, root, spec.isConfirmatory);
  const isFree = spec.isFree.map((own) => data(ITEMS, own));
  const slopePrior = vector(factors.length, (at) => normal(0, 1, { isFree: isFree[at] }));
  const slopes = model.item('slopes', slopePrior, { by });
  const intercept = model.item('intercept', normal(0, 1));
  // It keeps a uniqueness off 0, where the scores could not move.
  const residualSd = model.item('residualSd', gamma(3, 4));

  const [centre, scale] = [spec.centres, spec.scales].map((own) => data(ITEMS, own));
  const masked = slopes.map((slope, at) => multiply(isFree[at], slope));
  // A rotated draw has no zeros.
  const used = spec.isConfirmatory ? masked : slopes;
  const weights = used.map((slope) => multiply(scale, slope));
  const mean = add(centre, multiply(scale, intercept), dot(weights, scores));
  model.response(normal(mean, multiply(scale, residualSd)));

  for (const at of factors) {
    const [score, slope, places] = [scores[at], slopes[at], [scores[at], ...means[at]]];
    model.stretch([...[...places, ...effects[at]].map((each): Pair => [each, 1]), [slope, -1]]);
    model.invariance((step) => [
      ...places.map((each): Pair => [each, add(each, step)]),
      [intercept, subtract(intercept, multiply(step, slope))],
    ]);
    for (const other of spec.isConfirmatory ? [] : factors.filter((each) => each !== at))
      model.invariance((step) => [
        [score, add(score, multiply(step, scores[other]))],
        [slopes[other], subtract(slopes[other], multiply(step, masked[at]))],
      ]);
    model.sign(
      [...places, ...effects[at], slope, ...partials[at]],
      multiply(data(ITEMS, spec.markers[at]), slope),
    );
  }

  const onInnovations = factors.map((at) =>
    dot(
      used,
      root.map((row) => row.at(at) ?? 0),
    ),
  );
  const variance = add(...[...onInnovations, residualSd].map(square));
  model.derive(
    'loadings',
    used.map((slope) => divide(slope, sqrt(variance))),
    { by },
  );
  model.derive('uniqueness', divide(square(residualSd), variance));
  const correlations = root.flatMap((row, at) => root.slice(0, at).map((other) => dot(other, row)));
  model.derive('correlations', correlations, { by: ['pairs'] });
}

/**
 * Correlations are built from partial ones, each kept as a share from 0 to 1 (Lewandowski et al. 2009).
 * Factors that an oblique rotation will correlate are sampled with those held at 0.
 *
 * @returns The rows of the correlations' Cholesky factor, and each factor's partials that are sampled.
 */
function declareCorrelations(
  model: Statement,
  { factors, isConfirmatory, rotation }: FactorSpecification,
): { root: Expression[][]; partials: Expression[][] } {
  model.axis(
    'pairs',
    factors.flatMap((id, at) => factors.slice(0, at).map((other) => `${other}, ${id}`)),
  );
  const partials: Expression[][] = factors.map(() => []);
  const root = factors.map((_, at) => {
    let rest: Expression = 1;
    const row = factors.slice(0, at).map((_id, other) => {
      if (!isConfirmatory && rotation !== 'oblimin') return 0;
      const shape = CONCENTRATION + (factors.length - 2 - other) / 2;
      const prior = isConfirmatory ? beta(shape, shape) : normal(0.5, 1, { isFree: 0 });
      const share = model.global('partials', prior, { by: ['pairs'] });
      if (isConfirmatory) for (const each of [at, other]) partials[each].push(share);
      const entry = multiply(rest, subtract(multiply(2, share), 1));
      rest = multiply(rest, 2, sqrt(multiply(...math.bothChances(share))));
      return entry;
    });
    return [...row, rest];
  });
  return { root, partials };
}

/**
 * The first group's scores, or everyone's, are standard normal. Where factors can be rotated, another
 * group has one spread for them all, which no rotation changes.
 *
 * @returns Beside the scores, each factor's means that are unknown, and its covariates' effects.
 */
function declareScores(
  model: Statement,
  root: readonly Expression[][],
  hasOwnSpreads: boolean,
): { scores: Expression[]; means: Expression[][]; effects: Expression[][] } {
  const { groups } = model.responses;
  const others = model.axis('groups', groups?.names ?? 1).slice(1);
  const means = others.map(() => root.map(() => model.global('factorMean', normal(0, 2))));
  const spreads = others.map(() => {
    const declare = (): Expression => model.global('factorSd', logNormal(0, 0.5));
    return hasOwnSpreads ? root.map(declare) : new Array<Expression>(root.length).fill(declare());
  });
  const group = data(RESPONDENTS, groups?.ofRespondent ?? []);
  const [mean, spread] = Object.entries({ factorMean: means, factorSd: spreads }).map(
    ([name, rows], first) => {
      const all = [root.map(() => first), ...rows];
      if (groups) model.keep(name, GLOBAL, all.flat(), { by: ['groups', 'factors'] });
      return root.map((_, at) =>
        pick(
          group,
          all.map((row) => row[at]),
        ),
      );
    },
  );
  const shifts = root.map(() => covariateShift(model, ['factors']));
  const effects = shifts.map((shift) => [...fieldsOf(shift)]);
  const innovations: Expression[] = [];
  const scores = root.map((row, at) => {
    const expected = add(
      mean[at],
      shifts[at],
      multiply(spread[at], dot(row.slice(0, at), innovations)),
    );
    const sd = multiply(spread[at], row[at]);
    const score = model.respondent('scores', normal(expected, sd), { by: ['factors'] });
    innovations.push(divide(subtract(score, expected), sd));
    return score;
  });
  return { scores, effects, means: root.map((_, at) => means.map((row) => row[at])) };
}
