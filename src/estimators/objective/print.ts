/**
 * Prints an objective's loops as WebAssembly. What varies over one axis alone is worked out once for each
 * of its units, into a row of memory, and only the rest for each cell.
 */
import { assemble, doWhile, f64x2, i32, v128 } from '../../engines/simd/assembler.js';
import type { Assembly, Code, Local } from '../../engines/simd/assembler.js';
import { dependsOn, derivative, nodesOf, recursion } from '../../model/algebra.js';
import * as math from '../../model/expression.js';
import { GLOBAL, is, ITEMS, RESPONDENTS, RESPONSES } from '../../model/expression.js';
import type { Expression, Node, Side } from '../../model/expression.js';
import { CELL_WORDS } from './cells.js';
import { Doubles, ZERO } from './doubles.js';
import type { Layout } from './layout.js';

/** Beside the bits of the two sides: a value varies over a grid's nodes. */
export const NODES = 4;

/** A node with less weight than this counts for nothing, even if its slope is infinite. */
const LEAST_COUNT = 1e-200;

/** Parameters, each with the address of its first unit's sums. */
type Targets = ReadonlyMap<Node, number>;

export class Printer {
  private readonly functions: Assembly[] = [];
  /** For each axis, what its loop must store, and where. */
  private readonly stores = new Map<number, Map<number, Expression>>(
    [GLOBAL, RESPONDENTS, ITEMS, NODES].map((axis) => [axis, new Map()]),
  );
  private readonly totals = new Map<Node, number>();
  private readonly stages = new Map<Node, number>();

  constructor(
    private readonly layout: Layout,
    private readonly side: Side,
    leaves: readonly Node[],
  ) {
    for (const leaf of leaves) this.stages.set(leaf, NODES);
  }

  /**
   * Prints a function that fills in cells, and then one that takes their slopes. Each is given the
   * address of a run of cells, and of its end.
   *
   * @returns The index of the first.
   */
  printCells(chance: Expression, least: number, targets: Targets): number {
    const { table, counts } = this.layout;
    const value = math.max(withReciprocals(chance), least);
    this.forCells([value], (out, row) => {
      out.emit(v128.store(row, table, out.value(value)));
    });

    // To each parameter's sums goes its slope's mean, and mean square, at the expected counts.
    const logChance = expandLogarithms(math.log(chance));
    const fields = [...targets.keys()].filter((field) => dependsOn(logChance, [field]));
    const slopes = fields.map((field) => withReciprocals(derivative(field)(logChance)));
    const sums: Local[][] = [];
    this.forCells(
      slopes,
      (out, row) => {
        const count = out.hold(v128.load(row, counts));
        const isFelt = out.hold(f64x2.less(out.value(LEAST_COUNT), count));
        for (const expression of slopes) {
          const slope = out.hold(v128.and(out.value(expression), isFelt));
          const term = out.hold(f64x2.multiply(count, slope));
          const [first, second] = [out.local(), out.local()];
          out.emit(first.set(f64x2.add(first.get, term)));
          out.emit(second.set(f64x2.add(second.get, f64x2.multiply(term, slope))));
          sums.push([first, second]);
        }
      },
      (out, placeOf) => {
        sums.forEach(([first, second], at) => {
          const unit = placeOf(fields[at].over);
          const [place, offset] = [i32.add(unit, unit), targets.get(fields[at]) as number];
          const more = out.sums(first.get, second.get);
          out.emit(v128.store(place, offset, f64x2.add(v128.load(place, offset), more)));
          out.emit(first.set(out.value(0)), second.set(out.value(0)));
        });
      },
    );
    return this.functions.length - 2;
  }

  /**
   * Prints the loops that must run, in order, before any of cells.
   *
   * @param outputs More for them to store: an address, its axis and its value, which may hold totals.
   */
  finish(outputs: readonly (readonly [number, number, Expression])[]): {
    code: Uint8Array<ArrayBuffer>;
    prelude: number[];
  } {
    const last = new Map<number, Expression>();
    for (const [address, axis, value] of outputs)
      (axis === GLOBAL ? last : this.storesOf(axis)).set(address, value);
    // Each loop asks those that run before it for what it reads, so they are printed last to first.
    const prelude = [this.printUnits(GLOBAL, last)];
    for (const axis of [NODES, RESPONDENTS, ITEMS, GLOBAL])
      prelude.unshift(this.printUnits(axis, this.storesOf(axis)));
    return { code: assemble(this.functions), prelude };
  }

  private storesOf(axis: number): Map<number, Expression> {
    return this.stores.get(axis) as Map<number, Expression>;
  }

  private stageOf(value: Expression): number {
    if (typeof value === 'number' || is(value, 'total')) return GLOBAL;
    const stage =
      this.stages.get(value) ??
      value.operands.reduce<number>(
        (bits, operand) => bits | this.stageOf(operand),
        value.operands.length === 0 ? value.over : GLOBAL,
      );
    this.stages.set(value, stage);
    return stage;
  }

  /** Of a node that varies over one axis. It is stored there if it is not already. */
  private rowOf(node: Node): number {
    const axis = this.stageOf(node);
    const address = this.layout.rowOf(node, axis);
    if (is(node, 'total')) this.totals.set(node, address);
    else if (node.operands.length > 0) this.storesOf(axis).set(address, node);
    return address;
  }

  private printUnits(axis: number, stores: ReadonlyMap<number, Expression>): number {
    const out: Doubles = this.open((node) => {
      const isOwn = this.stageOf(node) === axis;
      if (isOwn && node.operands.length > 0 && !is(node, 'total')) return null;
      const row = this.rowOf(node);
      return isOwn && axis !== GLOBAL ? v128.load(unit.get, row) : f64x2.loadSplat(ZERO, row);
    });
    const unit = out.local('i32');
    const totals = [...this.totals]
      .filter(([{ detail }]) => detail === axis)
      .map(([{ operands }, address]) => ({ term: operands[0], address, sum: out.local() }));
    const body = out.nested(() => {
      for (const [address, value] of stores)
        out.emit(v128.store(unit.get, address, out.value(value)));
      for (const { term, sum } of totals) {
        const isUnit = v128.load(unit.get, this.layout.maskOf(axis));
        const value = v128.and(out.value(term), isUnit);
        out.emit(sum.set(f64x2.add(sum.get, value)));
      }
      out.emit(unit.set(i32.add(unit.get, i32.constant(16))));
    });
    out.emit(doWhile(body, i32.less(unit.get, i32.constant(8 * this.layout.lengths[axis]))));
    for (const { address, sum } of totals)
      out.emit(v128.store(ZERO, address, out.sums(sum.get, sum.get)));
    return this.functions.length - 1;
  }

  /** A run begins with its grid's place among the nodes, and the length of a row. All are in bytes. */
  private forCells(
    values: readonly Expression[],
    atNode: (out: Doubles, row: Code) => void,
    atEnd?: (out: Doubles, placeOf: (axis: number) => Code) => void,
  ): void {
    const placeOf = (axis: number): Code =>
      axis === GLOBAL ? ZERO : axis === this.side ? own.get : other.get;
    const out: Doubles = this.open((leaf) => {
      const stage = this.stageOf(leaf);
      if (is(leaf, 'number')) return f64x2.loadSplat(i32.load(cell.get, 12), this.layout.numbers);
      if (stage === NODES) return v128.load(node.get, this.rowOf(leaf));
      return stage < RESPONSES ? f64x2.loadSplat(placeOf(stage), this.rowOf(leaf)) : null;
    });
    const [run, end] = out.parameters;
    const [cell, own, other, node, row, rowEnd] = Array.from({ length: 6 }, () => out.local('i32'));
    const advance = (local: Local, bytes: number): Code =>
      local.set(i32.add(local.get, i32.constant(bytes)));
    const isSteady = (each: Node): boolean => this.stageOf(each) < NODES;
    const isLeaf = (each: Node): boolean => this.stageOf(each) <= NODES;

    const body = out.nested(() => {
      out.emit(own.set(i32.load(cell.get, 4)), other.set(i32.load(cell.get, 8)));
      out.emit(node.set(i32.load(run.get, 0)), row.set(i32.load(cell.get, 0)));
      out.emit(rowEnd.set(i32.add(row.get, i32.load(run.get, 4))));
      for (const steady of nodesOf(values, isLeaf).filter(isSteady)) out.value(steady);
      const inner = out.nested(() => {
        atNode(out, row.get);
        out.emit(advance(node, 16), advance(row, 16));
      });
      out.emit(doWhile(inner, i32.less(row.get, rowEnd.get)));
      atEnd?.(out, placeOf);
      out.emit(advance(cell, 4 * CELL_WORDS));
    });
    out.emit(cell.set(i32.add(run.get, i32.constant(8))));
    out.emit(doWhile(body, i32.less(cell.get, end.get)));
  }

  private open(stored: (node: Node) => Code | null): Doubles {
    const out = new Doubles((value) => this.layout.constantAt(value), stored);
    this.functions.push(out);
    return out;
  }
}

/** The logarithm of a product becomes a sum, whose slopes are short and share their parts. Use only those. */
export function expandLogarithms(expression: Expression): Expression {
  const expand = recursion((node, recur) =>
    is(node, 'log') ? logOf(node.operands[0]) : math.rebuild(node, node.operands.map(recur)),
  );
  const logOf: typeof expand = recursion((node, recur) => {
    const [left, ...rest] = node.operands;
    if (is(node, 'multiply')) return math.add(recur(left), recur(rest[0]));
    if (is(node, 'divide')) return math.subtract(recur(left), recur(rest[0]));
    if (is(node, 'pick')) return math.pick(left, rest.map(recur));
    return is(node, 'exp') ? expand(left) : math.log(node);
  }, Math.log);
  return expand(expression);
}

/** A division costs several multiplications, and most reciprocals are shared or leave the loop. */
function withReciprocals(expression: Expression): Expression {
  return recursion((node, recur) => {
    const [left, right] = node.operands.map(recur);
    if (is(node, 'divide')) return math.multiply(left, math.divide(1, right));
    return math.rebuild(node, node.operands.map(recur));
  })(expression);
}
