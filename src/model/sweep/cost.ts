/** What a program's sweep costs, counted from its loops. */
import { nodesOf } from '../algebra.js';
import { is, RESPONSES, type Node } from '../expression.js';
import { responsesOfKind } from '../kinds.js';
import { linesOf, type Action, type Condition, type Program } from './program.js';

/** An exponential or a logarithm takes about this many operations. */
const SERIES = 20;

const USUAL: readonly Condition[] = ['jumping', 'released'];

/** The arithmetic operations in a usual sweep of one chain. */
export function countOperations(program: Program): number {
  const steps = program.sweep.filter(({ conditions }) =>
    conditions.every((each) => USUAL.includes(each)),
  );
  return steps.reduce((sum, { action }) => sum + operationsOf(program, action), 0);
}

function operationsOf({ units }: Program, action: Action): number {
  if (action.kind === 'units') {
    const values = [...action.stores, ...action.totals].map(([, value]) => value);
    return units[action.axis] * weightOf(nodesOf(values));
  }
  if (action.kind !== 'responses') return 0;
  let sum = units[action.side] * action.stores.length * SERIES;
  const running = linesOf(action);
  for (let kind = 0; kind < action.lines.labels; kind++) {
    const terms = running.map(({ operands }) => operands[kind]);
    const nodes = nodesOf(terms).filter(({ over }) => over === RESPONSES);
    const updates = terms.filter((term) => typeof term !== 'number').length;
    sum += responsesOfKind(action.lines, kind) * (weightOf(nodes) + updates);
  }
  return sum;
}

function weightOf(nodes: readonly Node[]): number {
  return nodes.reduce((sum, node) => sum + (is(node, 'exp') || is(node, 'log') ? SERIES : 1), 0);
}
