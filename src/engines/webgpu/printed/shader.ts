/** The source of one kernel, and its inputs. It holds no name from a model, and no size of the data. */
import type { Expression, Node } from '../../../model/expression.js';
import { readTextAsset } from '../../../platform/assets.js';

/** The first inputs of every kernel, which are set when it is bound. */
export const HEADER = ['TASKS', 'STEP'] as const;

/** WGSL has no dependable infinity. */
export const LARGEST = 3e38;

export interface Kernel {
  /** It defines `run(task)`, for kernels/wgsl/printed/thread.wgsl. */
  readonly source: string;
  /** Those after the header. */
  readonly inputs: readonly number[];
}

const FORMULAS: Partial<Record<Node['operation'], (...operands: string[]) => string>> = {
  add: (left, right) => `${left} + ${right}`,
  subtract: (left, right) => `${left} - ${right}`,
  multiply: (left, right) => `${left} * ${right}`,
  divide: (left, right) => `${left} / ${right}`,
  min: (left, right) => `lesser(${left}, ${right})`,
  max: (left, right) => `greater(${left}, ${right})`,
  less: (left, right) => `f32(isLess(${left}, ${right}))`,
  equal: (left, right) => `f32(${left} == ${right})`,
  pick: (condition, ifNot, ifSo) => `select(${ifNot}, ${ifSo}, ${condition} != 0)`,
  exp: (value) => `exponential(${value})`,
  log: (value) => `logarithm(${value})`,
  sqrt: (value) => `sqrt(${value})`,
  abs: (value) => `abs(${value})`,
};

export function floatBits(values: ArrayLike<number>): Uint32Array {
  const floats = Float32Array.from(values, (value) => Math.max(-LARGEST, Math.min(value, LARGEST)));
  return new Uint32Array(floats.buffer);
}

/** A kernel of kernels/wgsl/printed that is written by hand, and finds its inputs by these names. */
export function writtenKernel(name: string, inputs: Record<string, number>, prelude = ''): Kernel {
  const places = declareInputs(Object.keys(inputs), HEADER.length);
  return {
    source: [prelude, places, readTextAsset(`kernels/wgsl/printed/${name}.wgsl`)].join('\n'),
    inputs: Object.values(inputs),
  };
}

export function declareInputs(names: readonly string[], first: number): string {
  return names.map((name, index) => `const ${name} = ${first + index}u;`).join('\n');
}

export class Shader {
  private readonly lines: string[] = [];
  private readonly inputs: number[] = [];
  private readonly numbers = new Map<number, string>();
  /** The nodes that have been worked out, in the block in hand or one around it. */
  private known = new Map<Node, string>();

  emit(line: string): void {
    this.lines.push(line);
  }

  /** Gives a value a name. */
  hold(code: string, keyword: 'let' | 'var' = 'let'): string {
    const name = `value${this.lines.length}`;
    this.emit(`${keyword} ${name} = ${code};`);
    return name;
  }

  block(head: string, build: () => void): void {
    const outer = this.known;
    this.known = new Map(outer);
    this.emit(`${head} {`);
    build();
    this.emit('}');
    this.known = outer;
  }

  word(value: number): string {
    return `input(${HEADER.length + this.inputs.push(value) - 1})`;
  }

  /** @param special Gives the nodes that are no arithmetic. */
  value(expression: Expression, special: (node: Node) => string): string {
    if (typeof expression === 'number') return this.number(expression);
    const { operation, operands } = expression;
    const name =
      this.known.get(expression) ??
      this.hold(
        FORMULAS[operation]?.(...operands.map((operand) => this.value(operand, special))) ??
          special(expression),
      );
    this.known.set(expression, name);
    return name;
  }

  finish(): Kernel {
    return { source: `fn run(task: u32) {\n${this.lines.join('\n')}\n}`, inputs: this.inputs };
  }

  private number(value: number): string {
    if (value === 0 || value === 1) return `${value}f`;
    const code = this.numbers.get(value) ?? `bitcast<f32>(${this.word(floatBits([value])[0])})`;
    this.numbers.set(value, code);
    return code;
  }
}
