/** Special functions, made of plain arithmetic. So every engine has them, and they have derivatives. */
import { logGamma as exactLogGamma } from '../math/special.js';
import {
  abs,
  add,
  choose,
  divide,
  exp,
  less,
  log,
  max,
  multiply,
  negate,
  sqrt,
  square,
  subtract,
  type Expression,
} from './expression.js';

/** By Horner's rule, from the highest power. */
function polynomial(argument: Expression, coefficients: readonly number[]): Expression {
  return coefficients.reduce<Expression>((sum, next) => add(multiply(sum, argument), next), 0);
}

export function dot(weights: readonly Expression[], values: readonly Expression[]): Expression {
  return add(...weights.map((weight, index) => multiply(weight, values[index])));
}

export function sinh(value: Expression): Expression {
  return multiply(0.5, subtract(exp(value), divide(1, exp(value))));
}

/** Of a value that is not negative. */
export function asinh(value: Expression): Expression {
  return log(add(value, sqrt(add(square(value), 1))));
}

/** Of log(erfc(z) / t) + z² in t = 1 / (1 + z / 2) (Press et al. 1992, §6.2). */
const TAIL_FIT = [
  0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807, -0.18628806, 0.09678418, 0.37409196,
  1.00002368, -1.26551223,
];

/** Φ(−|value|), as a factor and an exponent. */
function normalTail(value: Expression): [factor: Expression, exponent: Expression] {
  const shrunk = divide(1, add(1, multiply(Math.SQRT1_2 / 2, abs(value))));
  return [
    multiply(0.5, shrunk),
    subtract(polynomial(shrunk, TAIL_FIT), multiply(0.5, square(value))),
  ];
}

/** Φ. However far out in the lower tail, its relative error is under 2e-7. */
export function normalCdf(value: Expression): Expression {
  const [factor, exponent] = normalTail(value);
  const tail = multiply(factor, exp(exponent));
  return choose(less(value, 0), tail, subtract(1, tail));
}

/** log Φ, which stays finite where Φ is too small for a float. */
export function logNormalCdf(value: Expression): Expression {
  const [[factor, exponent], isLow] = [normalTail(value), less(value, 0)];
  const rest = subtract(1, multiply(factor, exp(exponent)));
  return add(log(choose(isLow, factor, rest)), choose(isLow, exponent, 0));
}

/** log(e^first + e^second), which never overflows. */
export function logAddExp(first: Expression, second: Expression): Expression {
  return add(max(first, second), log(add(1, exp(negate(abs(subtract(first, second)))))));
}

/** Φ(upper) − Φ(lower). It is taken in the lower tail, where the difference keeps its precision. */
export function normalBetween(lower: Expression, upper: Expression): Expression {
  const isAbove = less(0, add(lower, upper));
  return subtract(
    normalCdf(choose(isAbove, negate(lower), upper)),
    normalCdf(choose(isAbove, negate(upper), lower)),
  );
}

/** log Γ of a positive value, by Stirling's series at the value plus 4. It is within 1e-8. */
export function logGamma(value: Expression): Expression {
  if (typeof value === 'number') return exactLogGamma(value);
  const far = add(value, 4);
  const series = polynomial(divide(1, square(far)), [-1 / 1680, 1 / 1260, -1 / 360, 1 / 12]);
  return subtract(
    add(multiply(subtract(far, 0.5), log(far)), divide(series, far), Math.log(2 * Math.PI) / 2),
    add(far, log(multiply(value, add(value, 1), add(value, 2), add(value, 3)))),
  );
}
