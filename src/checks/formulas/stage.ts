/**
 * Cuts expressions that vary by response in two. What varies over one side is worked out once for each
 * unit, into rows, and a loop over responses reads those.
 */
import { dependsOn, nodesOf, recursion } from '../../model/algebra.js';
import {
  divide,
  field,
  is,
  ITEMS,
  multiply,
  pick,
  rebuild,
  RESPONDENTS,
  RESPONSES,
  type Expression,
  type Node,
  type Side,
} from '../../model/expression.js';
import type { Kept, Place } from './kept.js';
import { printLoop, type Index } from '../../engines/float64-loop.js';

/** Makes one side's rows, from draws and from data. */
export interface Stage {
  readonly inputs: readonly (Place | Float64Array)[];
  readonly source: string;
  readonly rows: number;
}

/** Plain data, so that it can go to a thread. */
export interface Formulas {
  readonly stages: Readonly<Record<Side, Stage>>;
  /** Each takes a row of classes, the respondents' rows, and the items'. */
  readonly loops: readonly string[];
}

interface Wanted {
  /** The field that stands for a respondent's class. Nothing that reads it is staged, so any can be tried. */
  readonly anyClass?: Node;
  /** The outputs of each loop. */
  readonly loops: readonly (readonly Expression[])[];
  /** They come first among a side's rows. */
  readonly rows: Readonly<Record<Side, readonly Expression[]>>;
  /**
   * Whether a loop goes over the cells of one draw, or over the draws of one cell. Then the respondents'
   * rows may hold several respondents, and are read from `firstCell` on.
   */
  readonly over: 'cells' | 'draws';
}

/** The loops as they are before they are printed. They read `anyClass` and the rows, and nothing else. */
export interface Staged extends Pick<Formulas, 'stages'>, Required<Wanted> {}

const sideOf = (node: Node): Side => (node.over === RESPONDENTS ? RESPONDENTS : ITEMS);

export function stageFormulas(kept: Kept, wanted: Wanted): Formulas {
  return printFormulas(stage(kept, wanted));
}

export function printFormulas({ stages, anyClass, rows, loops, over }: Staged): Formulas {
  const indexOf = (input: Node): Index => {
    if (over === 'cells') return sideOf(input) === RESPONDENTS ? 'respondent' : 'item';
    return sideOf(input) === RESPONDENTS && input !== anyClass ? 'cell' : 'place';
  };
  const inputs = [anyClass, ...rows[RESPONDENTS], ...rows[ITEMS]];
  return { stages, loops: loops.map((outputs) => printLoop(inputs, outputs, indexOf)) };
}

/** @param wanted In terms of what is kept. */
export function stage({ places, refuse }: Kept, wanted: Wanted): Staged {
  const { anyClass = field(RESPONDENTS), over } = wanted;
  // A comparison is cheaper to make again than to store for every label.
  const isStaged = (node: Node): boolean =>
    node.over !== RESPONSES && !is(node, 'equal') && !dependsOn(node, [anyClass]);
  const cheapen = cheapening(isStaged);
  const loops = wanted.loops.map((outputs) => outputs.map(cheapen));
  const staged = nodesOf(loops.flat(), isStaged).filter(isStaged);
  const rowsOf = (side: Side): Expression[] => {
    const first = wanted.rows[side];
    return [...first, ...staged.filter((node) => sideOf(node) === side && !first.includes(node))];
  };

  const stageOf = (side: Side): Stage => {
    const rows = rowsOf(side);
    const leaves = nodesOf(rows).filter(({ operands }) => operands.length === 0);
    const inputs = leaves.map((leaf) => leaf.values ?? places.get(leaf) ?? refuse(leaf));
    return { inputs, source: printLoop(leaves, rows), rows: rows.length };
  };
  return {
    ...{ anyClass, loops, over },
    stages: { [RESPONDENTS]: stageOf(RESPONDENTS), [ITEMS]: stageOf(ITEMS) },
    rows: { [RESPONDENTS]: rowsOf(RESPONDENTS), [ITEMS]: rowsOf(ITEMS) },
  };
}

function cheapening(isStaged: (node: Node) => boolean): (output: Expression) => Expression {
  const isOpen = (each: Expression): each is Node => typeof each !== 'number' && !isStaged(each);

  /** Options of one shape become one formula, whose operands are picked. So more classes cost no more. */
  const pickOperands = (index: Expression, options: readonly Expression[]): Expression => {
    const [first] = options;
    const isAlike = (other: Expression): other is Node =>
      isOpen(other) &&
      is(first, other.operation) &&
      first.operands.length === other.operands.length;
    if (!options.every(isAlike)) return pick(index, options);
    const operands = options[0].operands.map((_, at) =>
      pickOperands(
        index,
        options.map((option) => option.operands[at]),
      ),
    );
    return rebuild(options[0], operands);
  };

  return recursion((node, recur) => {
    if (isStaged(node)) return node;
    const operands = node.operands.map(recur);
    if (is(node, 'pick')) return pickOperands(operands[0], operands.slice(1));
    // A reciprocal is shared by all labels, or else leaves the loop.
    if (is(node, 'divide')) return multiply(operands[0], divide(1, operands[1]));
    return rebuild(node, operands);
  });
}
