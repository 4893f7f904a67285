/** Arithmetic on four chains at a time, in float32. No lane ever affects another. */
import { is, type Expression, type Node } from '../../model/expression.js';
import { Assembly, f32x4, i32, i32x4, v128, type Code } from './assembler.js';
import type { Image } from './image.js';

export const MANTISSA_BITS = 23;
const EXPONENT_BIAS = 127;

/** Adding this to a small float leaves its nearest integer in the low bits. */
const ROUNDING_OFFSET = 1.5 * 2 ** MANTISSA_BITS;

/** Minimax polynomials, from the highest power. Each is within 1e-7 of what it stands for. */
const SERIES = {
  /** 2ˣ, for x within ½ of 0. */
  power: [0.00132645877, 0.00967152286, 0.0555073427, 0.240222419, 0.693146977, 1],
  /** 2 atanh(x) / x in terms of x², for x within ⅕ of 0. */
  atanh: [0.417676305, 0.666418741, 2],
};

const FLOAT = new Float32Array(1);
const WORD = new Uint32Array(FLOAT.buffer);

export const ZERO = i32.constant(0);

export class Vectors extends Assembly {
  /** The nodes that have been worked out. */
  known = new Map<Node, Code>();
  private readonly masks = new Map<Node, Code>();
  private readonly constants = new Map<number, Code>();

  /** @param isMovable The function's second parameter says how far past the image's its bundle lies. */
  constructor(
    readonly image: Image,
    private readonly isMovable = false,
  ) {
    super();
  }

  /** Every address of a field or of the random stream goes through this. */
  inBundle(address: Code): Code {
    return this.isMovable ? i32.add(address, this.parameters[1].get) : address;
  }

  bits(word: number): Code {
    const code =
      this.constants.get(word) ??
      this.holdThroughout(v128.load(ZERO, this.image.constant(word >>> 0)));
    this.constants.set(word, code);
    return code;
  }

  /** Drops all that has been worked out, but for these. */
  knowOnly(known: Iterable<readonly [Node, Code]>): void {
    this.known = new Map(known);
    this.masks.clear();
  }

  number(value: number): Code {
    FLOAT[0] = value;
    return this.bits(WORD[0]);
  }

  /** @param special Gives the nodes that are no arithmetic. */
  value(expression: Expression, special: (node: Node) => Code): Code {
    if (typeof expression === 'number') return this.number(expression);
    const code = this.known.get(expression) ?? this.hold(this.work(expression, special));
    this.known.set(expression, code);
    return code;
  }

  /** The nearest integers to floats under 2²². */
  round(value: Code): Code {
    const offset = this.number(ROUNDING_OFFSET);
    return i32x4.subtract(f32x4.add(value, offset), offset);
  }

  /**
   * log(2^exponent × top / bottom), for positive floats and integer `exponent`, to about one rounding error.
   * It is NaN if either is not finite.
   */
  logRatio(top: Code, bottom: Code, exponent?: Code): Code {
    const half = this.bits(1 << (MANTISSA_BITS - 1));
    const gap = this.hold(
      i32x4.shiftRightSigned(i32x4.add(i32x4.subtract(top, bottom), half), MANTISSA_BITS),
    );
    const aligned = this.hold(i32x4.subtract(top, i32x4.shiftLeft(gap, MANTISSA_BITS)));
    // log(p / q) = 2 atanh((p − q) / (p + q)), and here that argument is within 1/5 of 0.
    const argument = this.hold(
      f32x4.divide(f32x4.subtract(aligned, bottom), f32x4.add(aligned, bottom)),
    );
    const series = this.polynomial(f32x4.multiply(argument, argument), SERIES.atanh);
    const power = i32x4.toFloats(exponent ? i32x4.add(gap, exponent) : gap);
    const whole = f32x4.add(f32x4.multiply(power, this.number(Math.LN2)), f32x4.subtract(top, top));
    return f32x4.add(whole, f32x4.multiply(series, argument));
  }

  /** It stays finite, and e⁻⁸⁸ comes out as 0. */
  private exp(value: Code): Code {
    const exponent = f32x4.multiply(value, this.number(Math.LOG2E));
    const limited = this.hold(
      f32x4.max(f32x4.min(exponent, this.number(EXPONENT_BIAS)), this.number(-EXPONENT_BIAS)),
    );
    const offset = this.number(ROUNDING_OFFSET + EXPONENT_BIAS);
    const rounded = this.hold(f32x4.add(limited, offset));
    const rest = f32x4.subtract(limited, f32x4.subtract(rounded, offset));
    return f32x4.multiply(
      this.polynomial(rest, SERIES.power),
      i32x4.shiftLeft(rounded, MANTISSA_BITS),
    );
  }

  /** By Horner's rule, from the highest power. */
  private polynomial(argument: Code, coefficients: readonly number[]): Code {
    const held = this.hold(argument);
    return coefficients
      .map((coefficient) => this.number(coefficient))
      .reduce((partial, next) => f32x4.add(f32x4.multiply(partial, held), next));
  }

  private work(node: Node, special: (node: Node) => Code): Code {
    const { operation, operands } = node;
    const each = (): Code[] => operands.map((operand) => this.value(operand, special));
    switch (operation) {
      case 'add':
      case 'subtract':
      case 'multiply':
      case 'divide':
      case 'min':
      case 'max':
      case 'sqrt':
      case 'abs':
        return f32x4[operation](...(each() as [Code, Code?]));
      case 'less':
      case 'equal':
        this.masks.set(node, this.hold(f32x4[operation](...(each() as [Code, Code]))));
        return v128.and(this.masks.get(node) as Code, this.number(1));
      case 'exp':
        return this.exp(each()[0]);
      case 'log': {
        const parts = is(operands[0], 'divide') ? operands[0].operands : [operands[0], 1];
        return this.logRatio(this.value(parts[0], special), this.value(parts[1], special));
      }
      case 'pick': {
        const [condition, ifNot, ifSo] = each();
        const mask = this.masks.get(operands[0] as Node);
        return v128.select(ifSo, ifNot, mask ?? f32x4.notEqual(condition, this.number(0)));
      }
      default:
        return special(node);
    }
  }
}
