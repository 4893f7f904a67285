/** Prints arithmetic on two float64 values at a time. */
import { Assembly, f64x2, i32, i64x2, v128, type Code } from '../../engines/simd/assembler.js';
import type { Expression, Node } from '../../model/expression.js';

const MANTISSA_BITS = 52;
const EXPONENT_BIAS = 1023;

/** Adding this to a small float leaves its nearest integer in the low bits. */
const ROUNDING_OFFSET = 1.5 * 2 ** MANTISSA_BITS;

/** ln 2 in two parts. The first has few bits, so its product with an exponent is exact. */
const LN2 = [0.6931471803691238, 1.9082149292705877e-10];

/** Under the first, e to a power is 0. Over the second it grows no more, so a product of two is finite. */
const [LEAST_POWER, MOST_POWER] = [-700, 300];

/** Highest power first. */
const EXP_SERIES = Array.from({ length: 13 }, (_, at) => 1 / factorial(12 - at));
const ATANH_SERIES = Array.from({ length: 10 }, (_, at) => 2 / (19 - 2 * at));

function factorial(count: number): number {
  return count < 2 ? 1 : count * factorial(count - 1);
}

export const ZERO = i32.constant(0);

export class Doubles extends Assembly {
  private readonly known = new Map<Node, Code>();

  /**
   * @param constantAt The address of a vector that holds a number.
   * @param stored Loads a node that is in memory, and gives `null` for one that is to be worked out.
   */
  constructor(
    private readonly constantAt: (value: number) => number,
    private readonly stored: (node: Node) => Code | null,
  ) {
    super();
  }

  value(expression: Expression): Code {
    if (typeof expression === 'number') return v128.load(ZERO, this.constantAt(expression));
    const code =
      this.known.get(expression) ?? this.hold(this.stored(expression) ?? this.work(expression));
    this.known.set(expression, code);
    return code;
  }

  /** The sum of the first's lanes, and that of the second's. */
  sums(first: Code, second: Code): Code {
    const lane = (at: number): number[] => [0, 1, 2, 3, 4, 5, 6, 7].map((byte) => 8 * at + byte);
    return f64x2.add(
      v128.shuffle(first, second, [...lane(0), ...lane(2)]),
      v128.shuffle(first, second, [...lane(1), ...lane(3)]),
    );
  }

  private work({ operation, operands }: Node): Code {
    if (operation === 'pick') return this.pick(operands[0], operands.slice(1));
    const [left, right] = operands.map((operand) => this.value(operand));
    switch (operation) {
      case 'add':
      case 'subtract':
      case 'multiply':
      case 'divide':
      case 'min':
      case 'max':
      case 'sqrt':
      case 'abs':
        return f64x2[operation](left, right);
      case 'less':
      case 'equal':
        return v128.and(f64x2[operation](left, right), this.value(1));
      case 'exp':
      case 'log':
        return this[operation](left);
      default:
        throw new Error(`An objective cannot compute a ${operation}.`);
    }
  }

  /** Most options of a slope are the same, and cost nothing. */
  private pick(index: Expression, options: readonly Expression[]): Code {
    const usual = options[0] === options[1] ? options[0] : options[options.length - 1];
    return options.reduce<Code>(
      (rest, option, at) =>
        option === usual
          ? rest
          : v128.select(this.value(option), rest, f64x2.equal(this.value(index), this.value(at))),
      this.value(usual),
    );
  }

  private exp(power: Code): Code {
    const limited = this.hold(f64x2.min(power, this.value(MOST_POWER)));
    const offset = this.value(ROUNDING_OFFSET + EXPONENT_BIAS);
    const rounded = this.hold(f64x2.add(f64x2.multiply(limited, this.value(Math.LOG2E)), offset));
    const exponent = this.hold(f64x2.subtract(rounded, offset));
    const rest = LN2.reduce(
      (left, part) => f64x2.subtract(left, f64x2.multiply(exponent, this.value(part))),
      limited,
    );
    const scale = i64x2.shiftLeft(rounded, MANTISSA_BITS);
    const whole = f64x2.multiply(this.polynomial(rest, EXP_SERIES), scale);
    return v128.select(this.value(0), whole, f64x2.less(limited, this.value(LEAST_POWER)));
  }

  /** Of 0, it is −709. */
  private log(value: Code): Code {
    const shifted = i64x2.add(value, i64x2.subtract(this.value(1), this.value(Math.SQRT1_2)));
    const biased = this.hold(i64x2.shiftRight(shifted, MANTISSA_BITS));
    const mantissa = this.hold(
      i64x2.add(i64x2.subtract(value, i64x2.shiftLeft(biased, MANTISSA_BITS)), this.value(1)),
    );
    // log m = 2 atanh((m − 1) / (m + 1)), and m is within a factor of √2 of 1.
    const argument = this.hold(
      f64x2.divide(f64x2.subtract(mantissa, this.value(1)), f64x2.add(mantissa, this.value(1))),
    );
    const series = this.polynomial(f64x2.multiply(argument, argument), ATANH_SERIES);
    const exponent = f64x2.subtract(
      i64x2.add(biased, this.value(ROUNDING_OFFSET)),
      this.value(ROUNDING_OFFSET + EXPONENT_BIAS),
    );
    return f64x2.add(
      f64x2.multiply(exponent, this.value(Math.LN2)),
      f64x2.multiply(series, argument),
    );
  }

  /** By Horner's rule on the even and the odd powers, so that neither waits for the other. */
  private polynomial(argument: Code, coefficients: readonly number[]): Code {
    const held = this.hold(argument);
    const square = this.hold(f64x2.multiply(held, held));
    const [even, odd] = [1, 0].map((parity) =>
      coefficients
        .filter((_, at) => (coefficients.length - at) % 2 === parity)
        .map((coefficient) => this.value(coefficient))
        .reduce((partial, next) => f64x2.add(f64x2.multiply(partial, square), next)),
    );
    return f64x2.add(even, f64x2.multiply(odd, held));
  }
}
