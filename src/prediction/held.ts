/** The saved side of a prediction. */
import { dependsOn, derivative, fieldsOf, given, recursion } from '../model/algebra.js';
import { data, GLOBAL, is, rebuild, type Expression, type Side } from '../model/expression.js';
import { dot } from '../model/functions.js';
import type { Discrete, Graph } from '../model/graph.js';
import { parametersOf, Point, type Values } from '../model/point.js';

/** A variable with more values stays as it was drawn. */
const MOST_SUMMED = 32;

/** A prior may read global variables that are kept only as orthogonal contrasts, so those are undone. */
export function heldPoints(graph: Graph, draws: readonly Values[]): Point[] {
  const contrasts = parametersOf(graph)
    .filter(({ axis, values }) => axis === GLOBAL && values.length > 1)
    .flatMap(({ name, values }) =>
      [...new Set(values.flatMap((value) => [...fieldsOf(value)]))].flatMap((field) => {
        const slopes = values.map(derivative(field));
        return slopes.every((slope) => typeof slope === 'number') ? { name, field, slopes } : [];
      }),
    );
  return draws.map((values) => {
    const point = Point.at(graph, values);
    for (const { name, field, slopes } of contrasts) {
      const product = dot(slopes, Array.from(values[name] ?? [])) as number;
      point.set(field, Float64Array.of(product / (dot(slopes, slopes) as number)));
    }
    return point;
  });
}

/**
 * The chance of each response, with the held side's discrete variables summed out at their posterior
 * shares. Against a key as it was drawn, a respondent would be blamed for the draw's own mistakes.
 */
export function summedResponse(graph: Graph, held: Side, points: readonly Point[]): Expression[] {
  return graph.discretes
    .filter(({ axis, chances }) => axis === held && chances.length <= MOST_SUMMED)
    .reduce(
      (chances, variable) => chances.map(expectation(variable, sharesOf(graph, variable, points))),
      [...graph.response],
    );
}

function sharesOf(
  { units }: Graph,
  { field, axis, chances }: Discrete,
  points: readonly Point[],
): Expression[] {
  const counts = chances.map(() => new Float64Array(units[axis]));
  for (const read of points.map((point) => point.reader(field)))
    for (let unit = 0; unit < units[axis]; unit++)
      counts[read(unit, unit)][unit] += 1 / points.length;
  return counts.map((shares) => data(axis, shares));
}

/** It passes through whatever is linear in the variable, so that few terms are repeated for each value. */
function expectation(
  { field }: Discrete,
  shares: readonly Expression[],
): (value: Expression) => Expression {
  return recursion((node, recur) => {
    if (!dependsOn(node, [field])) return node;
    const [first, second] = node.operands.map((operand) => dependsOn(operand, [field]));
    const isLinear =
      is(node, 'add') ||
      (is(node, 'multiply') && first !== second) ||
      (is(node, 'divide') && !second) ||
      (is(node, 'pick') && !first);
    if (isLinear) return rebuild(node, node.operands.map(recur));
    return dot(
      shares,
      shares.map((_, value) => given(field, value)(node)),
    );
  });
}
