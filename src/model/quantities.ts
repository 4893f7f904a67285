/** What a statement keeps of each draw, and the axes that it is laid out on. */
import { InputError } from '../platform/errors.js';
import { dependsOn, given } from './algebra.js';
import { equal, min, overOf, type Axis, type Expression } from './expression.js';
import { dot } from './functions.js';
import { LARGEST_PROBABILITY, type Graph, type Quantity } from './graph.js';

const AXIS_NAMES = ['global', 'by respondent', 'by item', 'by respondent and item'];

export function requireWithin(axis: Axis, value: Expression, subject: string, part: string): void {
  const over = overOf(value) | axis;
  if (over === axis) return;
  throw new InputError(`${subject} ${AXIS_NAMES[axis]}, but ${part} varies ${AXIS_NAMES[over]}.`);
}

export function lengthOf(axis: Graph['axes'][string]): number {
  return typeof axis === 'number' ? axis : axis.length;
}

export function roundedDown(chance: Expression): Expression {
  return min(chance, LARGEST_PROBABILITY);
}

export class Quantities {
  readonly kept: Record<keyof Graph['kept'], Quantity[]> = {
    reals: [],
    categories: [],
    probabilities: [],
  };
  readonly axes = new Map<string, Graph['axes'][string]>();

  has(name: string, ...kinds: (keyof Graph['kept'])[]): boolean {
    return kinds.some((kind) => this.kept[kind].some((each) => each.name === name));
  }

  /** One axis may be new: it takes the length that the values need. A vector that names none gets its own. */
  add(kind: keyof Graph['kept'], quantity: Quantity): void {
    const { name, axis, values } = quantity;
    if (this.has(name, kind)) throw new InputError(`${name} is kept twice.`);
    for (const value of values) requireWithin(axis, value, `${name} is kept`, 'its value');
    if (values.every((value) => typeof value === 'number')) {
      this.kept[kind].push({ name, axis, values: [] });
      return;
    }
    const by = quantity.by ?? (values.length > 1 ? [`${name}Index`] : undefined);
    const size = (): number =>
      (by ?? []).reduce((all, each) => all * lengthOf(this.axes.get(each) ?? 1), 1);
    const unknown = by?.find((each) => !this.axes.has(each));
    if (unknown) this.axes.set(unknown, Math.ceil(values.length / size()));
    if (size() !== values.length)
      throw new InputError(`${name} has ${values.length} values, but its axes hold ${size()}.`);
    this.kept[kind].push({ ...quantity, ...(by && { by }) });
  }

  /** Keeps a variable as it was declared, unless the statement has kept its name in another way. */
  addVariable(variable: Quantity, graph: Pick<Graph, 'reals' | 'discretes' | 'classes'>): void {
    const { name, axis, values, by } = variable;
    if (this.has(name, 'reals', 'categories')) return;
    const discretes = graph.discretes.filter((each) => each.name === name);
    if (discretes.length === 0) {
      const isChance = graph.reals.some(
        (each) => each.name === name && each.law.family === 'logitBeta',
      );
      this.add('reals', isChance ? { ...variable, values: values.map(roundedDown) } : variable);
      return;
    }

    this.add('categories', variable);
    const arePatterns = discretes[0].field !== values[0];
    if (this.has(name, 'probabilities')) return;
    const isBinary = arePatterns || (discretes[0].chances.length === 2 && !variable.indexes);
    const averaged = discretes.flatMap((discrete) => {
      const { field } = discrete;
      // Classes are renamed after they are drawn, and their conditional probabilities are not.
      const chances = discrete.chances.map((chance, value) =>
        discrete === graph.classes?.membership ? equal(field, value) : chance,
      );
      const meanOf = (value: Expression): Expression =>
        dot(
          chances,
          [...chances.keys()].map((each) => given(field, each)(value)),
        );
      return isBinary ? values.filter((value) => dependsOn(value, [field])).map(meanOf) : chances;
    });
    const outer = by ?? (values.length > 1 ? [`${name}Index`] : []);
    const inner = isBinary ? [] : [variable.indexes ?? `${name}Value`];
    this.add('probabilities', { name, axis, values: averaged, by: [...outer, ...inner] });
  }
}
