/**
 * A processor looks only about a hundred instructions ahead, so it idles through a long chain of divisions and
 * series. Cut into stages, each a short loop over a few units, the chains of several units overlap.
 */
import { nodesOf } from '../../model/algebra.js';
import { GLOBAL, is, type Expression, type Node } from '../../model/expression.js';

/** In cycles, roughly. */
const LATENCIES: Partial<Record<Node['operation'], number>> = {
  divide: 10,
  sqrt: 14,
  exp: 45,
  log: 45,
};
const USUAL_LATENCY = 3;
const STAGE_LATENCY = 40;

/** For each stage but the last, the values that it leaves for later ones. Each is made as late as it can be. */
export function stagesOf(results: readonly Expression[]): Node[][] {
  // The cycles from each node to the results.
  const waits = new Map<Expression, number>(results.map((result) => [result, 0]));
  const stageOf = (node: Expression): number => Math.floor((waits.get(node) ?? 0) / STAGE_LATENCY);
  const nodes = nodesOf(results).reverse();
  for (const node of nodes) {
    const wait = waits.get(node);
    if (wait === undefined) continue;
    const longer = wait + (LATENCIES[node.operation] ?? USUAL_LATENCY);
    for (const input of inputsOf(node)) waits.set(input, Math.max(waits.get(input) ?? 0, longer));
  }

  const wanted = new Set(results);
  for (const node of nodes.filter((each) => waits.has(each)))
    for (const input of inputsOf(node)) if (stageOf(input) > stageOf(node)) wanted.add(input);
  const left = nodes.filter((node) => wanted.has(node) && stageOf(node) > 0 && !isAtHand(node));
  return [...new Set(left.map(stageOf))]
    .sort((first, second) => second - first)
    .map((stage) => left.filter((node) => stageOf(node) === stage));
}

/** The quotient under a logarithm is never worked out. */
function inputsOf(node: Node): readonly Expression[] {
  const [first] = node.operands;
  return is(node, 'log') && is(first, 'divide') ? first.operands : node.operands;
}

function isAtHand({ operation, over }: Node): boolean {
  return over === GLOBAL || ['field', 'data', 'gather'].includes(operation);
}
