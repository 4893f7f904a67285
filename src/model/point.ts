/** One value of a graph's unknowns, at which any of its expressions can be read in float64. */
import { nodesOf } from './algebra.js';
import {
  ARITHMETIC,
  is,
  ITEMS,
  odds,
  RESPONDENTS,
  type Expression,
  type Node,
} from './expression.js';
import { LARGEST_PROBABILITY, type Graph, type Quantity } from './graph.js';

/** Numbers by name. Each name has a row of units for each of its values, one after another. */
export type Values = Readonly<Partial<Record<string, ArrayLike<number>>>>;

/** An index that the expression does not vary over is ignored. */
export type Reader = (respondent: number, item: number) => number;

/** A logit this far out is as good as certain, and yet products of a few such odds are finite. */
export const FARTHEST_LOGIT = 100;

export class Point {
  private readonly known = new Map<Node, ArrayLike<number>>();
  private readonly readers = new Map<Node, Reader>();

  constructor(readonly graph: Graph) {}

  /** From the quantities that a draw keeps, on their own scales. NaN leaves a value open. */
  static at(graph: Graph, values: Values): Point {
    const point = new Point(graph);
    for (const { name, axis, values: rows } of parametersOf(graph)) {
      const [given, length] = [values[name], graph.units[axis]];
      if (given === undefined) continue;
      rows.forEach((value, row) => {
        point.set(
          value,
          new Float64Array(length).map((_, unit) => given[row * length + unit]),
        );
      });
    }
    return point;
  }

  /** Sets the values that are still open, and what they imply. It must come before they are read. */
  set(expression: Expression, values: Float64Array): void {
    if (typeof expression === 'number') return;
    const earlier = this.known.get(expression);
    const merged = earlier
      ? values.map((value, unit) => (Number.isNaN(earlier[unit]) ? value : earlier[unit]))
      : values;
    this.known.set(expression, merged);

    const [operand] = expression.operands;
    if (is(expression, 'exp')) this.set(operand, values.map(Math.log));
    else if (odds(expression) === operand) this.set(operand, values.map(finiteOdds));
  }

  reader(expression: Expression): Reader {
    if (typeof expression === 'number') return () => expression;
    const reader = this.readers.get(expression) ?? this.createReader(expression);
    this.readers.set(expression, reader);
    return reader;
  }

  /** What `at` takes. */
  values(): Values {
    const entries = parametersOf(this.graph).map(({ name, axis, values }) => {
      const [readers, units] = [values.map((value) => this.reader(value)), this.graph.units[axis]];
      const table = new Float64Array(readers.length * units);
      for (let unit = 0; unit < units; unit++)
        for (let row = 0; row < readers.length; row++)
          table[row * units + unit] = readers[row](unit, unit);
      return [name, table] as const;
    });
    return Object.fromEntries(entries);
  }

  private createReader(node: Node): Reader {
    const table = node.values ?? this.known.get(node);
    if (table === undefined) return this.compute(node);
    const lookUp: Reader =
      node.over === RESPONDENTS
        ? (respondent) => table[respondent]
        : node.over === ITEMS
          ? (_, item) => table[item]
          : () => table[0];
    if (!Array.prototype.includes.call(table, NaN)) return lookUp;
    const computed = this.compute(node);
    return (respondent, item) => {
      const value = lookUp(respondent, item);
      return Number.isNaN(value) ? computed(respondent, item) : value;
    };
  }

  private compute(node: Node): Reader {
    const { operation, over } = node;
    const [first, ...rest] = node.operands.map((operand) => this.reader(operand));
    // Only the option that is picked is read, so a response costs no more among many classes.
    if (operation === 'pick')
      return (respondent, item) => rest[first(respondent, item)](respondent, item);
    if (!(operation in ARITHMETIC)) throw new Error(`${this.describe(node)} has no value.`);

    const apply: (left: number, right: number) => number =
      ARITHMETIC[operation as keyof typeof ARITHMETIC];
    const second = rest.at(0);
    const [byRespondent, byItem] = [over & RESPONDENTS, over & ITEMS].map((bit) => bit && -1);
    // The latest value is kept, so what several expressions share is computed once.
    const latest = { respondent: -1, item: -1, value: NaN };
    return (respondent, item) => {
      if ((respondent & byRespondent) !== latest.respondent || (item & byItem) !== latest.item) {
        latest.value = apply(first(respondent, item), second ? second(respondent, item) : 0);
        latest.respondent = respondent & byRespondent;
        latest.item = item & byItem;
      }
      return latest.value;
    };
  }

  private describe(node: Node): string {
    const { reals, discretes } = this.graph;
    const variable = [...reals, ...discretes].find(({ field }) => field === node);
    return variable?.name ?? `A ${node.operation}`;
  }
}

function finiteOdds(chance: number): number {
  const [least, most] = [Math.exp(-FARTHEST_LOGIT), Math.exp(FARTHEST_LOGIT)];
  return Math.max(least, Math.min(most, chance / (1 - chance)));
}

/** What a draw keeps, but for totals over units, and with no chance rounded down for float32. */
function parametersOf({ kept }: Graph): Quantity[] {
  const unrounded = (value: Expression): Expression =>
    is(value, 'min') && value.operands[1] === LARGEST_PROBABILITY ? value.operands[0] : value;
  return [...kept.reals, ...kept.categories]
    .filter(({ values }) => values.length > 0 && !nodesOf(values).some((node) => is(node, 'total')))
    .map((quantity) => ({ ...quantity, values: quantity.values.map(unrounded) }));
}
