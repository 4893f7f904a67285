/** A program's kernels, and where its numbers lie on the device: each in a row of a table. */
import type { Node } from '../../model/expression.js';
import { MOVES, type Program } from '../../model/sweep/program.js';
import type { DrawShape } from '../../models/draws.js';
import { offsetOf, RANDOM_WORDS } from '../program/memory.js';
import { fieldsRead, fuse, gathers, type Fused } from './fusion.js';
import { Ranges } from './ranges.js';
import type { Place } from './shader.js';
import type { Span } from './tables.js';

/** For each real, a stretch has an origin, a mean and a sum of squares. */
const STRETCH_ENTRIES = 3;

/** Each is a buffer of its own. */
type TableName = Place['table'] | 'stretch';

export class Layout {
  readonly ranges: Ranges;
  readonly start: readonly Fused[];
  readonly sweep: readonly Fused[];
  /** In words, for one chain. */
  readonly rows: Record<TableName, number>;
  /** These follow the program's own state. The key is that of the chain's random numbers. */
  readonly key: Span;
  readonly sums: Readonly<Record<'accepted' | 'probabilities', Span>>;
  /** Where each `data` node begins in the table of them all. */
  readonly data = new Map<Node, number>();
  private readonly scratch = new Map<Node, Place>();

  constructor(
    readonly program: Program,
    readonly shape: DrawShape,
  ) {
    const { stateEnd, proposalsEnd } = program.memory;
    this.ranges = new Ranges(program);
    this.start = fuse(this.ranges, program.start, 0);
    this.sweep = fuse(this.ranges, program.sweep, this.start.flatMap((own) => own.members).length);
    this.rows = {
      state: stateEnd,
      scratch: 0,
      pairs: 0,
      proposals: proposalsEnd - stateEnd,
      stretch: STRETCH_ENTRIES * shape.reals,
    };
    this.key = this.reserve('state', RANDOM_WORDS);
    this.sums = {
      accepted: this.reserve('state', MOVES.length),
      probabilities: this.reserve('state', shape.probabilities),
    };
    this.placeScratch([...this.start, ...this.sweep]);

    let words = 0;
    for (const { members } of [...this.start, ...this.sweep])
      for (const node of members.flatMap(({ reads }) => reads))
        if (node.values && !this.data.has(node))
          this.data.set(node, (words += node.values.length) - node.values.length);
  }

  /** A field that stays within one thread has no place. */
  placeOf(field: Node): Place | undefined {
    const { offsets, stateEnd, proposalsEnd } = this.program.memory;
    const offset = offsets.get(field) ?? Infinity;
    if (offset < stateEnd) return { table: 'state', first: offset };
    if (offset < proposalsEnd) return { table: 'proposals', first: offset - stateEnd };
    return this.scratch.get(field);
  }

  /** Of a field of the state. */
  spanOf(field: Node): Span {
    return { first: offsetOf(this.program, field), count: this.ranges.of(field).count };
  }

  /** A field holds its rows from the first kernel that uses it to the last. */
  private placeScratch(kernels: readonly Fused[]): void {
    const lives = new Map<Node, { first: number; last: number; isShared: boolean }>();
    kernels.forEach(({ range, members }, last) => {
      for (const member of members) {
        for (const field of [...fieldsRead(member), ...member.writes]) {
          const { first = last, isShared = false } = lives.get(field) ?? {};
          const isOwn = first === last && this.ranges.of(field) === range && !gathers(member);
          lives.set(field, { first, last, isShared: isShared || !isOwn });
        }
      }
    });
    const slots: (Place & Span & { last: number })[] = [];
    for (const [field, { first, last, isShared }] of lives) {
      if (!isShared || this.placeOf(field)) continue;
      const { count } = this.ranges.of(field);
      const [table, words] = this.ranges.pairs.has(field)
        ? (['pairs', 2] as const)
        : (['scratch', 1] as const);
      let slot = slots.find(
        (own) => own.table === table && own.count === count && own.last < first,
      );
      if (!slot) {
        slot = { table, first: this.reserve(table, words * count).first / words, count, last };
        slots.push(slot);
      }
      slot.last = last;
      this.scratch.set(field, slot);
    }
  }

  private reserve(table: TableName, count: number): Span {
    this.rows[table] += count;
    return { first: this.rows[table] - count, count };
  }
}
