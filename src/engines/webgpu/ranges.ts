/** What threads range over: an axis's units, runs of those, or segments of lines. */
import type { Lines } from '../../data/responses.js';
import { field, GLOBAL, type Axis, type Node } from '../../model/expression.js';
import type { Program } from '../../model/sweep/program.js';

/** Runs are added up in runs again. Such a tree keeps float32's errors small, and depends on no limit. */
const RUN = 32;

/** One thread adds up this many in about the time that another dispatch would take. */
const LAST_RUN = 128;

export interface Range {
  readonly count: number;
}

export class Ranges {
  readonly axes: readonly Range[];
  /** The spare fields that hold two numbers side by side. */
  readonly pairs = new Set<Node>();
  private readonly ofSpares = new Map<Node, Range>();
  private readonly coarser = new Map<Range | Lines, Range>();

  constructor(readonly program: Program) {
    this.axes = program.units.map((count) => ({ count }));
  }

  /** It has a value for each member of this. */
  of(target: Node): Range {
    return this.ofSpares.get(target) ?? this.axes[target.over];
  }

  /** A field of the printer's own. To an expression, it varies over `axis`. */
  spare(axis: Axis, range = this.axes[axis]): Node {
    const added = field(axis);
    this.ofSpares.set(added, range);
    return added;
  }

  pair(axis: Axis): Node {
    const added = this.spare(axis);
    this.pairs.add(added);
    return added;
  }

  /** The last run is the chain's one global task. */
  runsOf(range: Range): { runs: Range; length: number } {
    if (range.count <= LAST_RUN) return { runs: this.axes[GLOBAL], length: LAST_RUN };
    return { runs: this.partsOf(range, Math.ceil(range.count / RUN)), length: RUN };
  }

  /** It is the same range each time. */
  partsOf(whole: Range | Lines, count: number): Range {
    const parts = this.coarser.get(whole) ?? { count };
    this.coarser.set(whole, parts);
    return parts;
  }
}
