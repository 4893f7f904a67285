/** Expressions in terms of what a draw keeps, in place of the coordinates that were sampled. */
import { substitution, type Rewrite } from '../../model/algebra.js';
import { field, type Expression, type Node } from '../../model/expression.js';
import { implication, parametersOf } from '../../model/point.js';
import type { ScalarKind } from '../../models/draws.js';
import { variableNamed, type Model } from '../../models/model.js';
import { InputError } from '../../platform/errors.js';

/** Where a draw has a value for each unit, or one for them all. */
export interface Place {
  readonly kind: ScalarKind;
  readonly offset: number;
  readonly isGlobal: boolean;
}

export interface Kept {
  readonly rewrite: Rewrite;
  /** Of each field that the rewriting brings in. */
  readonly places: ReadonlyMap<Node, Place>;
  /** @throws InputError for a variable that a formula reads, and that no draw holds. */
  readonly refuse: (field: Node) => never;
}

export function keptOf(model: Model): Kept {
  const { graph } = model.posterior;
  const changes = new Map<Node, Expression>();
  const places = new Map<Node, Place>();
  const replace = (expression: Expression, value: Expression): void => {
    if (typeof expression === 'number') return;
    changes.set(expression, value);
    const inverse = implication(expression);
    if (inverse) replace(expression.operands[0], inverse(value));
  };
  for (const { name, axis, values } of parametersOf(graph)) {
    const kind = graph.kept.reals.some((each) => each.name === name) ? 'reals' : 'categories';
    const { offset, over } = variableNamed(model[kind], name);
    values.forEach((value, row) => {
      const scalar = field(axis);
      places.set(scalar, { kind, offset: offset + row * graph.units[axis], isGlobal: !over });
      replace(value, scalar);
    });
  }
  const refuse = (unkept: Node): never => {
    const { name } =
      [...graph.reals, ...graph.discretes].find((each) => each.field === unkept) ?? {};
    throw new InputError(
      `The checks need ${name ?? 'every variable'} just as the response uses it, and the draws of ${model.name} do not keep it so. Keep it, or fit with --no-checks.`,
    );
  };
  return { rewrite: substitution(changes), places, refuse };
}
