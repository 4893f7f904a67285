/** One value of a graph's unknowns, at which any of its expressions can be read in float64. */
import { nodesOf, type Rewrite } from './algebra.js';
import {
  ARITHMETIC,
  divide,
  GLOBAL,
  is,
  ITEMS,
  log,
  max,
  min,
  odds,
  RESPONDENTS,
  RESPONSES,
  subtract,
  type Arithmetic,
  type Expression,
  type Node,
} from './expression.js';
import { LARGEST_PROBABILITY, type Graph, type Quantity } from './graph.js';

/** Numbers by name. Each name has a row of units for each of its values, one after another. */
export type Values = Readonly<Partial<Record<string, ArrayLike<number>>>>;

/** An index that the expression does not vary over is ignored. */
export type Reader = (respondent: number, item: number, number?: number) => number;

/** A logit this far out is as good as certain, and yet products of a few such odds are finite. */
export const FARTHEST_LOGIT = 100;

export class Point {
  private readonly known = new Map<Node, Float64Array>();
  private readonly terms = new Map<Expression, Term>();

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

    const inverse = implication(expression);
    if (inverse)
      this.set(
        expression.operands[0],
        values.map((value) => inverse(value) as number),
      );
  }

  /** Whether every unit of it has been set. */
  has(node: Node): boolean {
    return this.known.get(node)?.includes(NaN) === false;
  }

  reader(expression: Expression): Reader {
    const term = this.termOf(expression);
    return (respondent, item, number = 0) => term.moveTo(respondent, item, number).value;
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

  private termOf(expression: Expression): Term {
    const term = this.terms.get(expression) ?? this.createTerm(expression);
    this.terms.set(expression, term);
    return term;
  }

  private createTerm(expression: Expression): Term {
    if (typeof expression === 'number')
      return new Term('data', GLOBAL, Float64Array.of(expression), []);
    const { operation, over, operands } = expression;
    const known = expression.values ?? this.known.get(expression);
    if (known?.includes(NaN) === false) return new Term('data', over, known, []);
    if (operation === 'pick' || operation === 'number' || operation in ARITHMETIC)
      return new Term(
        operation,
        over,
        known,
        operands.map((operand) => this.termOf(operand)),
      );
    const { reals, discretes } = this.graph;
    const variable = [...reals, ...discretes].find(({ field }) => field === expression);
    throw new Error(`${variable?.name ?? `A ${operation}`} has no value.`);
  }
}

/** A node with its latest value, so that what several expressions share is computed once. */
class Term {
  value = NaN;
  private respondent = -1;
  private item = -1;
  private number = 0;

  /** @param known By unit. Where it is NaN, the operands give the value. */
  constructor(
    private readonly operation: Node['operation'],
    private readonly over: number,
    private readonly known: Float64Array | undefined,
    private readonly operands: readonly Term[],
  ) {}

  moveTo(anyRespondent: number, anyItem: number, anyNumber: number): this {
    const respondent = this.over & RESPONDENTS ? anyRespondent : 0;
    const item = this.over & ITEMS ? anyItem : 0;
    const number = this.over === RESPONSES ? anyNumber : 0;
    if (respondent === this.respondent && item === this.item && number === this.number) return this;
    this.respondent = respondent;
    this.item = item;
    this.number = number;
    this.value = this.known === undefined ? NaN : this.known[respondent + item];
    if (this.operation === 'number') this.value = number;
    else if (Number.isNaN(this.value)) this.compute();
    return this;
  }

  private compute(): void {
    const { operation, operands, respondent, item, number } = this;
    const left = operands[0].moveTo(respondent, item, number).value;
    // Only the option that is picked is read, so a response costs no more among many classes.
    const second = operation === 'pick' ? 1 + left : operands.length - 1;
    const right = operands[second].moveTo(respondent, item, number).value;
    // The commonest are written out, since V8 boxes the numbers in a call that it cannot foresee.
    if (operation === 'multiply') this.value = left * right;
    else if (operation === 'add') this.value = left + right;
    else if (operation === 'divide') this.value = left / right;
    else if (operation === 'pick') this.value = right;
    else this.value = ARITHMETIC[operation as Arithmetic](left, right);
  }
}

/** How a value gives its first operand's: a chance its odds, those their logarithm, and a measure its standard score. */
export function implication(node: Node): Rewrite | null {
  if (is(node, 'exp')) return log;
  const constant = node.operands.at(1);
  if (typeof constant === 'number' && is(node, 'add')) return (sum) => subtract(sum, constant);
  if (typeof constant === 'number' && is(node, 'multiply'))
    return (whole) => divide(whole, constant);
  if (odds(node) !== node.operands[0]) return null;
  const [least, most] = [Math.exp(-FARTHEST_LOGIT), Math.exp(FARTHEST_LOGIT)];
  return (chance) => max(least, min(most, odds(chance)));
}

/** What a draw keeps, but for what is derived or holds a total over units, and with no chance rounded down for float32. */
export function parametersOf({ kept }: Graph): Quantity[] {
  const unrounded = (value: Expression): Expression =>
    is(value, 'min') && value.operands[1] === LARGEST_PROBABILITY ? value.operands[0] : value;
  return [...kept.reals, ...kept.categories]
    .filter(({ values, isDerived }) => values.length > 0 && !isDerived)
    .filter(({ values }) => !nodesOf(values).some((node) => is(node, 'total')))
    .map((quantity) => ({ ...quantity, values: quantity.values.map(unrounded) }));
}
