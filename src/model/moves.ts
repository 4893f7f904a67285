/** What follows from a move that is declared to leave the likelihood as it is. */
import { InputError } from '../platform/errors.js';
import { dependsOn, derivative, fieldsOf, substitution, valueAt } from './algebra.js';
import { add, log, multiply, total, type Expression } from './expression.js';
import type { Graph, Real } from './graph.js';

/** Each real, with its new coordinate. */
export type Moved = ReadonlyMap<Real, Expression>;

/** The determinant is the product of the diagonal, if the reals have an order in which none reads a later one. */
export function logJacobianOf(moved: Moved): Expression {
  for (let rest = [...moved]; rest.length > 0;) {
    const fields = rest.map(([{ field }]) => field);
    const waiting = rest.filter(([real, value]) =>
      fields.some((field) => field !== real.field && dependsOn(value, [field])),
    );
    if (waiting.length === rest.length) {
      const names = [...new Set(rest.map(([{ name }]) => name))].join(' and ');
      throw new InputError(`The changes of ${names} depend on each other in a circle.`);
    }
    rest = waiting;
  }
  return add(
    ...[...moved].map(([{ axis, field, isFree }, value]) =>
      total(axis, multiply(isFree, log(derivative(field)(value)))),
    ),
  );
}

/** Whether it would have to move a unit that is fixed. The responses then feel it after all. */
export function leavesBehind(moved: Moved, units: Graph['units']): boolean {
  return [...moved].some(([{ axis, field, isFree, centre }, value]) => {
    if (isFree === 1) return false;
    const typical = [...fieldsOf(value)].map(
      (each) => [each, each === field ? centre : 1] as const,
    );
    const after = substitution(new Map(typical))(value);
    for (let unit = 0; unit < units[axis]; unit++)
      if (!valueAt(isFree, unit) && valueAt(after, unit) !== valueAt(centre, unit)) return true;
    return false;
  });
}
