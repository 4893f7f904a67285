/** What the draws' variables and chains are called outside, in Zarr and in CSV alike. */
import type { ScalarKind } from '../models/draws.js';
import { axesOf, type Model, type Variable } from '../models/model.js';
import type { Plan } from '../sampling/plan.js';
import { chainNumber } from '../sampling/sampler.js';

export interface NamedVariable extends Variable {
  readonly kind: ScalarKind;
  /** It describes a draw, and is no parameter. */
  readonly isStatistic: boolean;
  readonly axes: ReturnType<typeof axesOf>;
  /** Added to each value, since places on an axis count from 1. */
  readonly origin: number;
}

const STATISTICS: Partial<Record<string, string>> = { deviance: 'deviance', logPosterior: 'lp' };

/** In Zarr, a variable cannot share its name with a dimension, as one that says which class would. */
function nameOf({ name, indexes }: Variable): string {
  return indexes === `${name}s` ? 'membership' : snakeCase(name);
}

/** In snake case: those over respondents or items, and then the rest. None that is fixed. */
export function namedVariables(model: Model): NamedVariable[] {
  const { reals, categories } = model;
  const named = (kind: ScalarKind, variable: Variable): NamedVariable => ({
    ...variable,
    kind,
    name: STATISTICS[variable.name] ?? nameOf(variable),
    axes: axesOf(model, variable),
    origin: variable.indexes ? 1 : 0,
    isStatistic: variable.name in STATISTICS,
  });
  return [
    ...reals.map((variable) => named('reals', variable)),
    ...categories.map((variable) => named('categories', variable)),
  ]
    .filter(({ size }) => size > 0)
    .sort((first, second) => Number(first.over === null) - Number(second.over === null));
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** From 1, and in a shard as the whole run has them. */
export function chainNumbers(plan: Plan): Int32Array {
  return Int32Array.from({ length: plan.chains }, (_, chain) => chainNumber(plan, chain));
}
