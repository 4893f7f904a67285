/**
 * A sweep as plain data, for one chain. It names no model and no machine: an engine prints its loops
 * in its own language, and runs them for many chains at once.
 */
import type { Lines } from '../../data/responses.js';
import { nodesOf } from '../algebra.js';
import { is, RESPONSES, type Axis, type Expression, type Node, type Side } from '../expression.js';
import type { BothLines } from '../kinds.js';

/** It rises with any change to a program's steps, state or random numbers. Release 0.1.0's sweeps have 1. */
export const PROGRAM_VERSION = 3;

export type Assignment = readonly [target: Node, value: Expression];

/** One loop over an axis's units. Every value is worked out before any is stored. */
export interface UnitLoop {
  readonly kind: 'units';
  readonly axis: Axis;
  readonly stores: readonly Assignment[];
  /** Each global field takes its value's sum over the units. */
  readonly totals: readonly Assignment[];
}

/** One loop over each row or column. Each value is a `sum` or a `logQuotient`, of fields alone. */
export interface ResponseLoop {
  readonly kind: 'responses';
  readonly side: Side;
  /** All of the side's responses, or those that can change the results' differences. */
  readonly lines: Lines;
  readonly stores: readonly (readonly [target: Node, value: Node])[];
}

/** Hands a field to the host: as part of a draw, or added to the block's sums. */
export interface Output {
  readonly kind: 'output';
  readonly source: Node;
  readonly target: 'reals' | 'categories' | 'probabilities' | 'accepted';
  readonly offset: number;
}

/** Gives the classes the names of the pivot's. The host does it, for every engine. */
export interface Relabelling {
  readonly kind: 'relabel';
  readonly membership: Node;
  /** Chains in which this global field is 0 keep their names. */
  readonly isDue: Node;
  /** For each class, its fields, and a uniform draw to break ties. */
  readonly fields: readonly (readonly Node[])[];
  readonly lots: readonly Node[];
  readonly pivot: readonly number[];
}

export type Action = UnitLoop | ResponseLoop | Output | Relabelling;

/** What sets one sweep apart from another. */
export type Condition =
  | 'walking'
  | 'jumping'
  | 'tuning'
  /** Global variables are no longer held at their starts. */
  | 'released'
  | 'averaging'
  | 'recording';

export interface Step {
  readonly action: Action;
  /** It runs if all of these hold. */
  readonly conditions: readonly Condition[];
}

/** The kinds of Metropolis move whose acceptances are counted. */
export const MOVES = ['respondents', 'items', 'shift'] as const;

/** The fields of a block that has reals, in the order of `Proposals` and `Moments`. */
export interface Group {
  readonly coordinates: readonly Node[];
  readonly proposals: Readonly<Record<'location' | 'spread' | 'step', readonly Node[]>>;
  readonly moments: Readonly<Record<'sums' | 'products', readonly Node[]>>;
}

/** A chain's numbers lie end to end: its state, which is saved; its proposals; and then scratch. */
export interface Memory {
  readonly offsets: ReadonlyMap<Node, number>;
  /** The state ends with the groups' moments, which are 0 outside warm-up. */
  readonly momentsStart: number;
  readonly stateEnd: number;
  readonly proposalsEnd: number;
  readonly end: number;
}

export interface Program {
  readonly units: readonly [1, number, number];
  readonly lines: BothLines;
  readonly memory: Memory;
  readonly groups: readonly Group[];
  /** What the arrays of a `Position` fill, after those of the groups. */
  readonly otherStarts: readonly Node[];
  /** Run once, when the starts are in place. */
  readonly start: readonly Step[];
  /** The same action may come many times. */
  readonly sweep: readonly Step[];
}

export function actionsOf({ start, sweep }: Program): Action[] {
  return [...new Set([...start, ...sweep].map(({ action }) => action))];
}

/** The sums and products that a loop keeps running along each line. */
export function linesOf({ stores }: Pick<ResponseLoop, 'stores'>): Node[] {
  const lines = stores.flatMap(([, value]) =>
    value.operation === 'sum' ? [value] : value.operands,
  );
  return [...new Set(lines as Node[])];
}

/** The fields that some terms read at every response. Of those in a `lookup`, only one is read. */
export function loadsOf(terms: readonly Expression[]): Node[] {
  const nodes = nodesOf(terms, (node) => node.over !== RESPONSES || is(node, 'lookup'));
  const indices = nodes.flatMap((node) => (is(node, 'lookup') ? (node.operands[0] as Node) : []));
  return [...new Set([...nodes.filter(({ over }) => over !== RESPONSES), ...indices])];
}
