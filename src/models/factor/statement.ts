/** Factor analysis: a response is normal about intercept + slopes · scores, on its item's standard scale. */
import { beta, gamma, normal, vector } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { ITEMS, type Expression } from '../../model/expression.js';
import { dot } from '../../model/functions.js';
import type { Statement } from '../../model/statement.js';
import type { FactorSpecification } from './specification.js';

const { add, data, divide, multiply, sqrt, square, subtract } = math;

/** Of the LKJ prior on correlations. */
const CONCENTRATION = 2;

export function stateFactor(model: Statement, spec: FactorSpecification): void {
  const [factors, by] = [model.axis('factors', spec.factors), ['factors']];
  const { scores, root, partials } = declareScores(model, factors, spec.areCorrelated);
  const isFree = spec.isFree.map((own) => data(ITEMS, own));
  const slopePrior = vector(factors.length, (at) => normal(0, 1, { isFree: isFree[at] }));
  const slopes = model.item('slopes', slopePrior, { by });
  const intercept = model.item('intercept', normal(0, 1));
  // It keeps a uniqueness off 0, where the scores could not move.
  const residualSd = model.item('residualSd', gamma(3, 4));

  const [centre, scale] = [spec.centres, spec.scales].map((own) => data(ITEMS, own));
  const used = slopes.map((slope, at) => multiply(isFree[at], slope));
  const weights = used.map((slope) => multiply(scale, slope));
  const mean = add(centre, multiply(scale, intercept), dot(weights, scores));
  model.response(normal(mean, multiply(scale, residualSd)));

  for (const at of factors) {
    const [score, slope] = [scores[at], slopes[at]];
    model.stretch([
      [score, 1],
      [slope, -1],
    ]);
    model.invariance((step) => [
      [score, add(score, step)],
      [intercept, subtract(intercept, multiply(step, slope))],
    ]);
    for (const other of spec.areCorrelated ? [] : factors.filter((each) => each !== at))
      model.invariance((step) => [
        [score, add(score, multiply(step, scores[other]))],
        [slopes[other], subtract(slopes[other], multiply(step, used[at]))],
      ]);
    const orientation = multiply(data(ITEMS, spec.markers[at]), slope);
    model.sign([score, slope, ...partials[at]], orientation);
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
 * Each score is standard normal. Correlations are built from partial ones (Lewandowski et al. 2009).
 *
 * @returns Beside the scores, the rows of their correlations' Cholesky factor, and each one's partials.
 */
function declareScores(
  model: Statement,
  factors: readonly number[],
  areCorrelated: boolean,
): { scores: Expression[]; root: Expression[][]; partials: Expression[][] } {
  const partials: Expression[][] = factors.map(() => []);
  const root = factors.map((at) => {
    let rest: Expression = 1;
    const row = factors.slice(0, at).map((other) => {
      if (!areCorrelated) return 0;
      const shape = CONCENTRATION + (factors.length - 2 - other) / 2;
      const share = model.global('partials', beta(shape, shape), { by: ['pairs'] });
      for (const each of [at, other]) partials[each].push(share);
      const entry = multiply(rest, subtract(multiply(2, share), 1));
      rest = multiply(rest, 2, sqrt(multiply(...math.bothChances(share))));
      return entry;
    });
    return [...row, rest];
  });
  const innovations: Expression[] = [];
  const scores = root.map((row, at) => {
    const expected = dot(row.slice(0, at), innovations);
    const score = model.respondent('scores', normal(expected, row[at]), { by: ['factors'] });
    innovations.push(divide(subtract(score, expected), row[at]));
    return score;
  });
  return { scores, root, partials };
}
