/** The source of one kernel, and its inputs. It holds no name from a model, and no size of the data. */
import type { Lines } from '../../data/responses.js';
import { GLOBAL, type Expression, type Node } from '../../model/expression.js';
import type { Ranges, Range } from './ranges.js';
import type { Span } from './tables.js';

/** WGSL has no dependable infinity. */
export const LARGEST = 3e38;

/** What a thread does for its `task`, which is one member of a range. */
export interface Part {
  readonly range: Range;
  /** Every node that it works out. */
  readonly reads: readonly Node[];
  readonly writes: readonly Node[];
  /** The responses that it goes through. Each task is then one of their segments. */
  readonly lines?: Lines;
  print(out: Shader, serial: number): void;
}

/** A field's first row. */
export interface Place {
  readonly table: 'state' | 'scratch' | 'pairs' | 'proposals';
  readonly first: number;
}

/** What a shader needs of a `Layout`. */
interface Places {
  readonly ranges: Ranges;
  readonly key: Span;
  readonly sums: Readonly<Record<'accepted' | 'probabilities', Span>>;
  readonly data: ReadonlyMap<Node, number>;
  placeOf(field: Node): Place | undefined;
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

export function floatBits(values: ArrayLike<number>): Uint32Array<ArrayBuffer> {
  const floats = Float32Array.from(values, (value) => Math.max(-LARGEST, Math.min(value, LARGEST)));
  return new Uint32Array(floats.buffer);
}

export class Shader {
  /** The first is the number of tasks, which is set when the kernel is bound. */
  readonly inputs = [0];
  /** Source that comes before `run`. */
  readonly declarations = new Set<string>();
  private readonly lines: string[] = [];
  private readonly numbers = new Map<number, string>();
  private readonly firstRows = new Map<Node, string>();
  /** The variables of fields that have no place. */
  private readonly locals = new Map<Node, string>();
  /** The nodes that the part in hand has worked out, in the block in hand or one around it. */
  private known = new Map<Node, string>();
  /** In the same way, the values that this thread's own cells are known to have. */
  private held = new Map<Node, string>();

  constructor(
    readonly layout: Places,
    private readonly range: Range,
  ) {}

  get source(): string {
    const locals = [...this.locals.values()].map((name) => `var ${name} = 0f;`);
    return [...this.declarations, 'fn run(place: u32) {', ...locals, ...this.lines, '}'].join('\n');
  }

  emit(line: string): void {
    this.lines.push(line);
  }

  /** Gives a value a name. */
  hold(code: string, keyword: 'let' | 'var' = 'let'): string {
    const name = `value${this.lines.length}`;
    this.emit(`${keyword} ${name} = ${code};`);
    return name;
  }

  /** What `build` works out is forgotten afterwards, and so can be worked out anew. */
  apart<Result>(build: () => Result): Result {
    const { known } = this;
    this.known = new Map(known);
    const result = build();
    this.known = known;
    return result;
  }

  block(head: string, build: () => void): void {
    const outer = this.held;
    this.held = new Map(outer);
    this.emit(`${head} {`);
    this.apart(build);
    this.emit('}');
    this.held = new Map([...outer].filter(([field, name]) => this.held.get(field) === name));
  }

  word(value: number): string {
    return `input(${this.inputs.push(value) - 1})`;
  }

  read(field: Node, unit: string): string {
    const table = this.layout.placeOf(field)?.table;
    if (!table) return this.local(field);
    const at = this.address(field, unit);
    const load = {
      state: `bitcast<f32>(state[cell(${at})])`,
      scratch: `scratch[cell(${at})]`,
      pairs: `pairs[cell(${at})]`,
      proposals: `proposal(${at})`,
    }[table];
    if (!this.isOwn(field, unit)) return load;
    const name = this.held.get(field) ?? this.hold(load);
    this.held.set(field, name);
    return name;
  }

  /** @param value A name that `hold` or `value` gave. */
  write(field: Node, unit: string, value: string): void {
    const table = this.layout.placeOf(field)?.table;
    const target = table ? `${table}[cell(${this.address(field, unit)})]` : this.local(field);
    this.emit(`${target} = ${table === 'state' ? `bitcast<u32>(${value})` : value};`);
    if (table && this.isOwn(field, unit)) this.held.set(field, value);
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

  private isGlobal(field: Node): boolean {
    const { ranges } = this.layout;
    return ranges.of(field) === ranges.axes[GLOBAL];
  }

  private isOwn(field: Node, unit: string): boolean {
    return this.isGlobal(field) || (unit === 'task' && this.layout.ranges.of(field) === this.range);
  }

  private address(field: Node, unit: string): string {
    const first = this.firstRows.get(field) ?? this.word(this.layout.placeOf(field)?.first ?? 0);
    this.firstRows.set(field, first);
    return `${first}, ${this.isGlobal(field) ? 0 : unit}`;
  }

  private local(field: Node): string {
    const name = this.locals.get(field) ?? `local${this.locals.size}`;
    this.locals.set(field, name);
    return name;
  }

  private number(value: number): string {
    if (value === 0 || value === 1) return `${value}f`;
    const code = this.numbers.get(value) ?? `bitcast<f32>(${this.word(floatBits([value])[0])})`;
    this.numbers.set(value, code);
    return code;
  }
}
