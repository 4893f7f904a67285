/** Where a program's numbers lie on the device. Each has a row, with a word for each chain. */
import { field, type Axis, type Node } from '../../../model/expression.js';
import { MOVES, type Output, type Program } from '../../../model/sweep/program.js';
import type { DrawShape } from '../../../models/draws.js';
import { offsetOf, RANDOM_WORDS } from '../../program/memory.js';
import type { Span } from '../layout.js';
import { floatBits } from './shader.js';

export class Layout {
  /** The most rows that any step needs. */
  rows: number;
  /** Of the chain's random numbers. */
  readonly key: Span;
  readonly outputs: Readonly<Record<Output['target'], Span>>;
  private next: number;
  private readonly added = new Map<Node, number>();
  private readonly data = new Map<Node, number>();
  private dataWords = 0;

  /** The program's own memory comes first. */
  constructor(
    readonly program: Program,
    shape: DrawShape,
  ) {
    this.rows = this.next = program.memory.end;
    this.key = this.reserve(RANDOM_WORDS);
    this.outputs = {
      accepted: this.reserve(MOVES.length),
      probabilities: this.reserve(shape.probabilities),
      reals: this.reserve(shape.reals),
      categories: this.reserve(shape.categories),
    };
  }

  rowOf(target: Node): number {
    return this.added.get(target) ?? offsetOf(this.program, target);
  }

  spanOf(target: Node): Span {
    return { first: this.rowOf(target), count: this.program.units[target.over] };
  }

  fieldAt(axis: Axis, row: number): Node {
    const added = field(axis);
    this.added.set(added, row);
    return added;
  }

  /** Rows after the last that were reserved. They last until the `scope` in hand ends. */
  spare(axis: Axis, units: number): Node {
    return this.fieldAt(axis, this.reserve(units).first);
  }

  scope<Result>(build: () => Result): Result {
    const { next } = this;
    const result = build();
    this.next = next;
    return result;
  }

  /** Where a `data` node begins in `dataTable`. */
  placeOf(node: Node): number {
    const place = this.data.get(node) ?? this.dataWords;
    if (!this.data.has(node)) this.dataWords += node.values?.length ?? 0;
    this.data.set(node, place);
    return place;
  }

  dataTable(): Uint32Array<ArrayBuffer> {
    // An empty buffer cannot be bound.
    const table = new Uint32Array(Math.max(1, this.dataWords));
    for (const [{ values = [] }, place] of this.data) table.set(floatBits(values), place);
    return table;
  }

  private reserve(count: number): Span {
    const first = this.next;
    this.next += count;
    this.rows = Math.max(this.rows, this.next);
    return { first, count };
  }
}
