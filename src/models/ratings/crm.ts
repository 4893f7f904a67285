/** The continuous response model (Anders, Oravecz & Batchelder 2014): the response is the appraisal itself. */
import type { OverNumbers } from '../../model/distributions.js';
import * as math from '../../model/expression.js';
import type { Expression } from '../../model/expression.js';
import { logNormalCdf } from '../../model/functions.js';
import type { Statement } from '../../model/statement.js';
import { declareAppraisals, linear, ofKnown, type Appraisal } from './parts.js';
import type { RatingSpecification as Specification } from './specification.js';

const { add, choose, divide, exp, less, log, multiply, negate, subtract } = math;

/** A slider's logit is taken over a range that is longer by this share at each end, so that the ends have one. */
const OVERHANG = 0.02;

/** Between the responses' own units and the standard scale. */
interface Link {
  readonly toStandard: (value: Expression) => Expression;
  /** The logarithm of that one's slope. */
  readonly logSlope: (value: Expression) => Expression;
  readonly inUnits: (standard: Expression) => Expression;
}

export function linkOf(spec: Pick<Specification, 'centre' | 'unit' | 'bounds'>): Link {
  const { centre, unit, bounds } = spec;
  const standardised = (value: Expression): Expression =>
    multiply(subtract(value, centre), 1 / unit);
  if (!bounds)
    return {
      toStandard: standardised,
      logSlope: () => -Math.log(unit),
      inUnits: (each) => linear(spec, each),
    };
  const overhang = OVERHANG * (bounds[1] - bounds[0]);
  const [low, high] = [bounds[0] - overhang, bounds[1] + overhang];
  return {
    toStandard: (value) => standardised(log(divide(subtract(value, low), subtract(high, value)))),
    logSlope: (value) =>
      log(divide((high - low) / unit, multiply(subtract(value, low), subtract(high, value)))),
    inUnits: (standard) => add(multiply(math.sigmoid(linear(spec, standard)), high - low), low),
  };
}

export function stateCrm(model: Statement, spec: Specification): void {
  const link = linkOf(spec);
  const known = {
    value: ofKnown(model, spec, (value) => link.toStandard(value) as number, 0),
    isFree: ofKnown(model, spec, () => 0, 1),
  };
  const { cultures, appraisals } = declareAppraisals(model, spec, known, link.inUnits);
  const each = appraisals.map((appraisal) => responseTo(appraisal, link, spec));
  model.response({
    logDensity: (value) => cultures.pick((at) => each[at].logDensity(value)),
    draw: (noise) => cultures.pick((at) => each[at].draw(noise)),
  });
}

/** Any appraisal beyond a slider's end gives a response on it. */
function responseTo(
  { mean, acuity, difficulty }: Appraisal,
  link: Link,
  { bounds, leastNoise }: Specification,
): OverNumbers {
  // Without a limit, numbers that are all the same would have a density without one.
  const limited = (value: Expression, most: number): Expression =>
    leastNoise ? math.min(value, most) : value;
  const precision = limited(multiply(exp(acuity), exp(negate(difficulty))), 1 / (leastNoise ?? 0));
  const logPrecision = limited(subtract(acuity, difficulty), -Math.log(leastNoise ?? 0));
  return {
    logDensity(value) {
      const score = multiply(precision, subtract(link.toStandard(value), mean));
      const constant = subtract(link.logSlope(value), Math.log(2 * Math.PI) / 2);
      const inside = subtract(add(constant, logPrecision), multiply(0.5, math.square(score)));
      if (!bounds) return inside;
      const [isOverLow, isUnderHigh] = [less(bounds[0], value), less(value, bounds[1])];
      const beyond = logNormalCdf(choose(isOverLow, negate(score), score));
      return choose(multiply(isOverLow, isUnderHigh), inside, beyond);
    },
    draw(noise) {
      const value = link.inUnits(add(mean, divide(noise, precision)));
      return bounds ? math.max(bounds[0], math.min(value, bounds[1])) : value;
    },
  };
}
