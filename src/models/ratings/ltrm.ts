/** The latent truth rater model (Anders & Batchelder 2015): an appraisal, cut at shared thresholds. */
import { beta } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import { ITEMS, type Expression } from '../../model/expression.js';
import { logAddExp } from '../../model/functions.js';
import type { Statement } from '../../model/statement.js';
import { declareAppraisals, linear, ofKnown, type Appraisal } from './parts.js';
import type { RatingSpecification as Specification } from './specification.js';

const { add, divide, exp, less, multiply, subtract } = math;

/** Logistic noise with a standard deviation of 1 has 1 over this for its scale. */
const LOGISTIC = Math.PI / Math.sqrt(3);

/** The inner levels' widths are Dirichlet, with this shape each. */
const WIDTH_SHAPE = 3;

/** A known level counts as the response of someone unbiased, whose logistic noise has 1 over this for its scale. */
const KNOWING = 50;

/** No response is rarer than 1 in this, so that a product of float32 can always take it. */
const LONGEST_ODDS = 1e30;

export function stateLtrm(model: Statement, spec: Specification): void {
  const thresholds = declareThresholds(model, spec);
  const evidence = (truth: Expression): Expression =>
    add(
      ...thresholds.map((threshold, step) => {
        const side = ofKnown(model, spec, (level) => (level > step ? 1 : -1), 0);
        const isBeside = ofKnown(
          model,
          spec,
          (level) => Number([step, step + 1].includes(level)),
          0,
        );
        return multiply(
          -1,
          isBeside,
          logAddExp(0, multiply(KNOWING, side, subtract(threshold, truth))),
        );
      }),
    );
  const { cultures, truths, appraisals } = declareAppraisals(
    model,
    spec,
    { value: 0, evidence },
    (truth) => linear(spec, truth),
  );
  model.response((level) =>
    cultures.pick((at) => chanceBetween(appraisals[at], thresholds[level - 1], thresholds[level])),
  );

  const levels = truths.flatMap((truth) => {
    const isOver = [1, ...thresholds.map((threshold) => less(threshold, truth)), 0];
    return isOver.slice(1).map((isPast, level) => subtract(isOver[level], isPast));
  });
  model.average('level', ITEMS, levels, { by: [...cultures.by, 'labels'] });
}

/** The first and the last are fixed midway between their levels, which puts the truth in the levels' units. */
function declareThresholds(model: Statement, spec: Specification): Expression[] {
  const inner = model.responses.labels.length - 2;
  const last = inner / 2 / spec.unit;
  const thresholds: Expression[] = [-last];
  for (let left = inner - 1; left > 0; left--) {
    const share = model.global('widthShares', beta(WIDTH_SHAPE, WIDTH_SHAPE * left));
    const below = thresholds[thresholds.length - 1];
    thresholds.push(add(below, multiply(share, subtract(last, below))));
  }
  model.derive(
    'thresholds',
    thresholds.slice(1).map((each) => linear(spec, each)),
    { by: ['steps'] },
  );
  return inner > 0 ? [...thresholds, last] : thresholds;
}

/** σ(upper) − σ(lower), as 1 over 1 + the odds against. That takes no logarithm, and keeps its precision in the tails. */
function chanceBetween(
  { mean, acuity, difficulty }: Appraisal,
  lower?: Expression,
  upper?: Expression,
): Expression {
  const precision = multiply(multiply(LOGISTIC, exp(acuity)), exp(math.negate(difficulty)));
  const under = lower === undefined ? 0 : exp(multiply(precision, subtract(lower, mean)));
  const over = upper === undefined ? 0 : exp(multiply(precision, subtract(mean, upper)));
  const both = multiply(under, over);
  const against = divide(add(under, over, multiply(2, both)), subtract(1, both));
  return divide(1, add(1, math.min(math.abs(against), LONGEST_ODDS)));
}
