/** A model is stated once, as a function. Tracing runs it, and leaves a graph. */
import type { Responses } from '../data/responses.js';
import { InputError } from '../platform/errors.js';
import { nodesOf } from './algebra.js';
import type { Distribution } from './distributions.js';
import {
  field,
  GLOBAL,
  ITEMS,
  min,
  overOf,
  RESPONDENTS,
  type Axis,
  type Expression,
  type Node,
  type Side,
} from './expression.js';
import {
  LARGEST_PROBABILITY,
  type Discrete,
  type Graph,
  type Layout,
  type Move,
  type Parts,
  type Quantity,
  type Real,
  type Scoring,
  type Simplex,
} from './graph.js';

/** A variable, and what a move says of it. */
export type Pair = readonly [variable: Expression, value: Expression];

type Declared = Expression | Expression[];

const AXIS_NAMES = ['global', 'by respondent', 'by item', 'by respondent and item'];

export class Statement {
  private readonly units: Graph['units'];
  private readonly reals: Real[] = [];
  private readonly discretes: Discrete[] = [];
  private readonly simplexes: Simplex[] = [];
  private readonly shifts: Parts[] = [];
  private readonly moves: Move[] = [];
  private readonly kept: Record<keyof Graph['kept'], Quantity[]> = {
    reals: [],
    categories: [],
    probabilities: [],
  };
  private readonly values = new Map<string, Expression[]>();
  private chances: Expression[] = [];
  private classes: Graph['classes'] = null;
  private scoring: Scoring = { answer: 1, knowing: 1, skill: 0, membership: 0, classes: 1 };

  private constructor(readonly responses: Responses) {
    this.units = [1, responses.byRespondent.count, responses.byItem.count];
  }

  static trace(responses: Responses, state: (model: Statement) => void): Graph {
    const model = new Statement(responses);
    state(model);
    const { units, reals, discretes, simplexes, chances, shifts, moves, classes, kept } = model;
    if (chances.length === 0) throw new InputError('The model states no response.');
    const variables = { units, reals, discretes, simplexes };
    return {
      ...variables,
      response: chances,
      shifts,
      moves,
      classes,
      scoring: model.scoring,
      kept,
    };
  }

  global<Value extends Declared>(name: string, prior: Distribution<Value>): Value {
    return this.declare(name, GLOBAL, prior);
  }

  respondent<Value extends Declared>(name: string, prior: Distribution<Value>): Value {
    return this.declare(name, RESPONDENTS, prior);
  }

  item<Value extends Declared>(name: string, prior: Distribution<Value>): Value {
    return this.declare(name, ITEMS, prior);
  }

  /** All that has been declared under a name. */
  declared(name: string): Expression[] {
    return this.values.get(name) ?? [];
  }

  /** @param chanceOf The chance of a label, for an item that offers it. "Don't know" comes last. */
  response(chanceOf: (label: number) => Expression): void {
    this.chances = Array.from({ length: this.responses.byItem.labels }, (_, label) =>
      chanceOf(label),
    );
  }

  /** Tells the checks what is right. By default label 1 is, and respondents are all of one rank and class. */
  score(scoring: Partial<Scoring>): void {
    this.scoring = { ...this.scoring, ...scoring };
  }

  /**
   * Declares that the likelihood stays the same when one number is added to some coordinates. Each
   * variable comes with the part that its units are in, of `count` parts that can shift apart.
   */
  shift(parts: readonly Pair[], count = 1): void {
    this.shifts.push({ count, of: this.byCoordinate(parts) });
  }

  /** Declares new coordinates for a step of some size. They must keep volume, and −step undo them. */
  move(changesAt: (step: Expression) => readonly Pair[]): void {
    const step = field(GLOBAL);
    this.moves.push({ step, changes: this.byCoordinate(changesAt(step)) });
  }

  /**
   * Declares that the values of `membership` can swap names.
   *
   * @param owned For each class, its variables. Constants are passed over.
   * @param pivot `[class][respondent]`: a guess at the chance of belonging.
   * @param skill A respondent's variable that means something else for someone alone in a class.
   */
  exchangeable(
    membership: Expression,
    owned: readonly (readonly Expression[])[],
    pivot: readonly number[],
    skill: Expression,
  ): void {
    this.classes = {
      membership: this.discrete(membership),
      fields: owned.map((variables) =>
        variables
          .filter((each) => typeof each !== 'number')
          .map((variable) => this.coordinate(variable)),
      ),
      pivot,
      skill: this.real(skill),
    };
  }

  /** Adds a quantity to each draw. One that is constant is left out. */
  keep(name: string, axis: Axis, values: readonly Expression[], layout?: Layout): void {
    this.addQuantity('reals', { name, axis, values, ...layout });
  }

  /** The same for probabilities, which are never rounded up to 1. */
  keepChances(name: string, axis: Axis, values: readonly Expression[], layout?: Layout): void {
    this.keep(
      name,
      axis,
      values.map((value) => min(value, LARGEST_PROBABILITY)),
      layout,
    );
  }

  keepCategories(name: string, axis: Side, values: readonly Expression[], layout?: Layout): void {
    this.addQuantity('categories', { name, axis, values, ...layout });
  }

  /** Adds probabilities that are averaged over all sweeps, instead of being kept. */
  average(name: string, axis: Side, values: readonly Expression[], layout?: Layout): void {
    this.addQuantity('probabilities', { name, axis, values, ...layout });
  }

  /** A discrete variable's probabilities given all else. Their average is better than its draws'. */
  chancesOf(variable: Expression): readonly Expression[] {
    return this.discrete(variable).chances;
  }

  /** What a variable is sampled as: a probability's logit, a scale's logarithm, or itself. */
  coordinate(variable: Expression): Node {
    const fields = nodesOf([variable]).filter(({ operation }) => operation === 'field');
    const simplex = this.simplexes.find(({ chances }) => chances.includes(variable));
    if (simplex && fields.length > 1) return simplex.reals[simplex.chances.indexOf(variable)].field;
    if (fields.length === 1) return fields[0];
    throw new InputError(`One variable is needed here, and this is ${this.describe(variable)}.`);
  }

  private declare<Value extends Declared>(
    name: string,
    axis: Axis,
    prior: Distribution<Value>,
  ): Value {
    const { reals, discretes, simplexes } = this;
    const value = prior({ name, axis, units: this.units[axis], reals, discretes, simplexes });
    for (const variable of [...reals, ...discretes].filter((each) => each.name === name))
      requireWithin(axis, variable.logPrior, `${name} is`, 'its prior');
    if (axis === GLOBAL && discretes.some((each) => each.name === name))
      throw new InputError(`${name} is discrete, so it must be by respondent or by item.`);
    this.values.set(name, this.declared(name).concat(value));
    return value;
  }

  private addQuantity(kind: keyof Graph['kept'], quantity: Quantity): void {
    const { name, axis, values } = quantity;
    for (const value of values) requireWithin(axis, value, `${name} is kept`, 'its value');
    const isConstant = values.every((value) => typeof value === 'number');
    this.kept[kind].push(isConstant ? { ...quantity, values: [] } : quantity);
  }

  private byCoordinate(pairs: readonly Pair[]): Map<Node, Expression> {
    return new Map(
      pairs.map(([variable, value]) => {
        const { field, axis, name } = this.real(variable);
        requireWithin(axis, value, `${name} is`, 'its move');
        return [field, value];
      }),
    );
  }

  private real(variable: Expression): Real {
    const found = this.reals.find((each) => each.field === this.coordinate(variable));
    if (found) return found;
    throw new InputError(`A real variable is needed here, not ${this.describe(variable)}.`);
  }

  private discrete(variable: Expression): Discrete {
    const found = this.discretes.find((each) => each.field === variable);
    if (found) return found;
    throw new InputError(`A discrete variable is needed here, not ${this.describe(variable)}.`);
  }

  private describe(expression: Expression): string {
    const nodes = nodesOf([expression]);
    const within = [...this.reals, ...this.discretes].filter((each) => nodes.includes(each.field));
    const names = [...new Set(within.map(({ name }) => name))];
    return names.length > 1 ? `made of ${names.join(' and ')}` : (names.at(0) ?? 'a constant');
  }
}

function requireWithin(axis: number, value: Expression, subject: string, part: string): void {
  const over = overOf(value) | axis;
  if (over === axis) return;
  throw new InputError(`${subject} ${AXIS_NAMES[axis]}, but ${part} varies ${AXIS_NAMES[over]}.`);
}
