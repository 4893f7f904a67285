/** A model is stated once, as a function. Tracing runs it, and leaves a graph. */
import { hasNumbers, labelCount, levelsOf, type Responses } from '../data/responses.js';
import { InputError } from '../platform/errors.js';
import { fieldsOf, nodesOf, type Changes } from './algebra.js';
import type { Distribution, OverLabels, OverNumbers } from './distributions.js';
import {
  add,
  data,
  exp,
  field,
  GLOBAL,
  is,
  ITEMS,
  multiply,
  overOf,
  pick,
  RESPONDENTS,
  responseNumber,
  total,
  type Axis,
  type Expression,
  type Node,
  type Side,
} from './expression.js';
import {
  LOGIT_BOUND,
  NUMBER_BOUND,
  type Discrete,
  type Frame,
  type Graph,
  type Layout,
  type Move,
  type Parts,
  type Quantity,
  type Real,
  type Scoring,
  type Sign,
  type Simplex,
} from './graph.js';
import { leavesBehind, logJacobianOf, type Moved } from './moves.js';
import { lengthOf, Quantities, requireWithin, roundedDown } from './quantities.js';

/** A variable, and what a move says of it. */
export type Pair = readonly [variable: Expression, value: Expression];

type Declared = Expression | Expression[];

export interface ClassOptions {
  /** `[class][respondent]`: a guess at the chance of belonging. Without one, larger classes come first. */
  readonly pivot?: readonly number[];
  /** A respondent's variable that means something else for someone alone in a class. */
  readonly skill?: Expression;
}

export class Statement {
  private readonly units: Graph['units'];
  private readonly reals: Real[] = [];
  private readonly discretes: Discrete[] = [];
  private readonly simplexes: Simplex[] = [];
  private readonly shifts: Parts[] = [];
  private readonly moves: Move[] = [];
  private readonly frames = new Map<Node, Frame>();
  private readonly signs: Sign[] = [];
  private readonly regularized: Node[] = [];
  private readonly unbounded = new Set<number>();
  private readonly quantities = new Quantities();
  private readonly variables = new Map<string, Quantity>();
  private outcome: Pick<Graph, 'response' | 'draw'> | null = null;
  private readonly guesses: Changes[] = [];
  private classes: Graph['classes'] = null;
  private grades: Graph['grades'] = null;
  private scoring: Partial<Scoring> = {};

  private constructor(readonly responses: Responses) {
    this.units = [1, responses.byRespondent.count, responses.byItem.count];
    this.axis('labels', responses.labels);
  }

  static trace(responses: Responses, state: (model: Statement) => void): Graph {
    const model = new Statement(responses);
    state(model);
    const { units, reals, discretes, simplexes, shifts, moves, signs, classes, regularized } =
      model;
    if (model.outcome === null) throw new InputError('The model states no response.');
    const graph = {
      units,
      reals,
      discretes,
      simplexes,
      shifts,
      moves,
      signs,
      classes,
      frames: model.frames,
      grades: model.grades,
      guesses: model.guesses,
      regularized,
      unbounded: model.unbounded,
    };
    for (const variable of model.variables.values()) model.quantities.addVariable(variable, graph);
    const { kept, axes } = model.quantities;
    const scoring = { ...model.usualScoring(), ...model.scoring };
    return { ...graph, ...model.outcome, scoring, kept, axes: Object.fromEntries(axes) };
  }

  /** Declares a variable. Each draw keeps it, on the axes of `layout`. */
  global<Value extends Declared>(name: string, prior: Distribution<Value>, layout?: Layout): Value {
    return this.declare(name, GLOBAL, prior, layout);
  }

  respondent<Value extends Declared>(
    name: string,
    prior: Distribution<Value>,
    layout?: Layout,
  ): Value {
    return this.declare(name, RESPONDENTS, prior, layout);
  }

  item<Value extends Declared>(name: string, prior: Distribution<Value>, layout?: Layout): Value {
    return this.declare(name, ITEMS, prior, layout);
  }

  /** All that has been declared under a name. */
  declared(name: string): Expression[] {
    return [...(this.variables.get(name)?.values ?? [])];
  }

  /** Names an axis for layouts, by its length or its ids. @returns Its indices. */
  axis(name: string, ids: number | readonly string[]): number[] {
    this.quantities.axes.set(name, ids);
    return Array.from({ length: lengthOf(ids) }, (_, index) => index);
  }

  /**
   * @param outcome A distribution; or the chance of a label, for an item that offers it. "Don't know"
   *   comes last.
   */
  response(outcome: OverLabels | OverNumbers | ((label: number) => Expression)): void {
    const { responses } = this;
    const length = responses.byItem.labels;
    if ('logDensity' in outcome !== hasNumbers(responses)) {
      const [given, stated] = hasNumbers(responses) ? ['numbers', 'labels'] : ['labels', 'numbers'];
      throw new InputError(`The responses are ${given}, but the model's are ${stated}.`);
    }
    if ('logDensity' in outcome) {
      const value = responseNumber();
      this.outcome = { response: [exp(outcome.logDensity(value))], draw: outcome.draw(value) };
    } else {
      const response =
        'chances' in outcome ? outcome.chances : Array.from({ length }, (_, at) => outcome(at));
      if (response.length !== length)
        throw new InputError(
          `The model has ${response.length} labels, but the responses ${length}.`,
        );
      this.outcome = { response, draw: null };
    }
    requireNoTotal(this.outcome.response, 'The response');
  }

  /** For labels that are in order. Items may differ in their `count` of levels, which start at 0. */
  levels(chanceOf: (level: number, count: number) => Expression): void {
    this.response({ chances: this.byLabel(chanceOf) });
  }

  /** For each label, a value that goes by its place among those of the item; 0 if it is not among them. */
  byLabel(valueOf: (level: number, count: number) => Expression): Expression[] {
    const ofItem = this.responses.items.map((_, item) => levelsOf(this.responses, item));
    const scales = new Map(ofItem.map((labels) => [labels.join(), labels]));
    const names = [...scales.keys()];
    const scale = data(
      ITEMS,
      ofItem.map((labels) => names.indexOf(labels.join())),
    );
    return Array.from({ length: this.responses.byItem.labels }, (_, label) =>
      pick(
        scale,
        [...scales.values()].map((own) =>
          own.includes(label) ? valueOf(own.indexOf(label), own.length) : 0,
        ),
      ),
    );
  }

  /** Tells the checks what is right, for a model that has a key. */
  score(scoring: Partial<Scoring>): void {
    this.scoring = { ...this.scoring, ...scoring };
  }

  /**
   * Declares that the likelihood stays the same when one number is added to some coordinates. Each
   * variable comes with the part that its units are in, of `count` parts that can shift apart.
   */
  shift(parts: readonly Pair[], count = 1): void {
    this.shifts.push({ count, of: byField(this.byReal(parts)) });
  }

  /** The same, when each variable is multiplied by one number to its own power. */
  stretch(powers: readonly Pair[]): void {
    this.invariance((step) =>
      powers.flatMap(([variable, power]) =>
        [...fieldsOf(variable)].map((each): Pair => {
          const isLogarithm = nodesOf([variable]).includes(exp(each) as Node);
          const growth = multiply(power, step);
          return [each, isLogarithm ? add(each, growth) : multiply(each, exp(growth))];
        }),
      ),
    );
  }

  /**
   * The same, for any new coordinates at a step of some size. −step must undo them.
   *
   * @param isRough The likelihood stays only roughly the same.
   */
  invariance(changesAt: (step: Expression) => readonly Pair[], isRough = false): void {
    const step = field(GLOBAL);
    const moved = this.byReal(changesAt(step));
    const [logJacobian, isFelt] = [
      logJacobianOf(moved),
      isRough || leavesBehind(moved, this.units),
    ];
    this.moves.push({ step, changes: byField(moved), logJacobian, isFelt });
  }

  /** Declares a ridge that the likelihood does feel. The changes must keep volume, and −step undo them. */
  move(changesAt: (step: Expression) => readonly Pair[]): void {
    const step = field(GLOBAL);
    const changes = byField(this.byReal(changesAt(step)));
    this.moves.push({ step, changes, logJacobian: 0, isFelt: true });
  }

  /** Says where the declared moves leave a coordinate, in totals over the other side. Its proposals follow. */
  frame(variable: Expression, centre: Expression, stretch: Expression = 1): void {
    this.frames.set(this.coordinate(variable), { centre, stretch });
  }

  /**
   * Declares that the posterior stays the same when some coordinates all change sign. Each draw takes
   * the sign that makes `positive` so, in total over its units.
   */
  sign(variables: readonly Expression[], positive: Expression): void {
    const fields = variables.map((variable) => this.real(variable).field);
    this.signs.push({ fields, orientation: total(overOf(positive) as Axis, positive) });
  }

  /**
   * Declares that the values of `membership` can swap names.
   *
   * @param owned For each class, its variables. Constants are passed over.
   */
  exchangeable(
    membership: Expression,
    owned: readonly (readonly Expression[])[],
    { pivot, skill }: ClassOptions = {},
  ): void {
    const fields = owned.map((own) => [...new Set(own.flatMap((each) => this.coordinates(each)))]);
    const discrete = this.discrete(membership);
    if (discrete.axis !== RESPONDENTS || discrete.chances.length !== fields.length)
      throw new InputError(`${discrete.name} must be by respondent, with a value for each class.`);
    this.classes = {
      membership: discrete,
      fields,
      pivot: pivot ?? new Array<number>(fields.length * this.units[RESPONDENTS]).fill(0),
      skill: skill === undefined ? null : this.real(skill),
    };
  }

  /**
   * The same for classes that each respondent belongs to in part. What a draw keeps by `axis` takes the
   * names of the pivot.
   */
  exchangeableInPart(
    weights: readonly Expression[],
    axis: string,
    pivot?: readonly number[],
  ): void {
    this.grades = { weights, axis, pivot: pivot ?? [] };
  }

  /** Gives some variables' coordinates, as data. Each dispersed start is near one of the guesses. */
  guess(coordinates: readonly Pair[]): void {
    this.guesses.push(new Map(coordinates.map(([each, value]) => [this.coordinate(each), value])));
  }

  /** Declares variables whose priors marginal maximum likelihood must keep, to have a finite maximum. */
  regularize(...variables: Expression[]): void {
    this.regularized.push(...variables.flatMap((variable) => this.coordinates(variable)));
  }

  /** Declares that an item has no finite maximum if some label that it offers was never given. */
  regularizeUnusedLabels(): void {
    const { items, byItem } = this.responses;
    items.forEach((_, item) => {
      const counts = levelsOf(this.responses, item).map((label) => labelCount(byItem, item, label));
      if (counts.includes(0) && counts.some(Boolean)) this.unbounded.add(item);
    });
  }

  /** Adds to each draw a quantity that follows from the variables. It may hold totals over units. */
  derive(
    name: string,
    value: Expression | readonly Expression[],
    layout?: Layout,
    by?: Side,
  ): void {
    const values = [value].flat();
    const axis = ([RESPONDENTS, ITEMS] as const).find((side) =>
      values.some((each) => overOf(each) & side),
    );
    this.quantities.add('reals', {
      name,
      axis: by ?? axis ?? GLOBAL,
      values,
      ...layout,
      isDerived: true,
    });
  }

  /** Keeps a variable in another form than it was declared in. One that is constant is left out. */
  keep(name: string, axis: Axis, values: readonly Expression[], layout?: Layout): void {
    this.quantities.add('reals', { name, axis, values, ...layout });
  }

  /** The same for probabilities, which are never rounded up to 1. */
  keepChances(name: string, axis: Axis, values: readonly Expression[], layout?: Layout): void {
    this.keep(name, axis, values.map(roundedDown), layout);
  }

  keepCategories(name: string, axis: Side, values: readonly Expression[], layout?: Layout): void {
    this.quantities.add('categories', { name, axis, values, ...layout });
  }

  /** Adds probabilities that are averaged over all sweeps, instead of being kept. */
  average(name: string, axis: Side, values: readonly Expression[], layout?: Layout): void {
    this.quantities.add('probabilities', { name, axis, values, ...layout });
  }

  /** A discrete variable's probabilities given all else. Their average is better than its draws'. */
  chancesOf(variable: Expression): readonly Expression[] {
    return this.discrete(variable).chances;
  }

  /** What a variable is sampled as: a probability's logit, a scale's logarithm, or itself. */
  coordinate(variable: Expression): Node {
    const fields = this.coordinates(variable);
    if (fields.length === 1) return fields[0];
    throw new InputError(`One variable is needed here, and this is ${this.describe(variable)}.`);
  }

  private coordinates(variable: Expression): Node[] {
    const fields = [...fieldsOf(variable)];
    const simplex = this.simplexes.find(({ chances }) => chances.includes(variable));
    if (simplex === undefined || fields.length === 1) return fields;
    return [simplex.reals[simplex.chances.indexOf(variable)].field];
  }

  private declare<Value extends Declared>(
    name: string,
    axis: Axis,
    prior: Distribution<Value>,
    layout?: Layout,
  ): Value {
    const { reals, discretes, simplexes } = this;
    if ((this.variables.get(name)?.axis ?? axis) !== axis)
      throw new InputError(`Two variables are named ${name}.`);
    const bound = hasNumbers(this.responses) ? NUMBER_BOUND : LOGIT_BOUND;
    const site = { name, axis, units: this.units[axis], bound, reals, discretes, simplexes };
    const value = prior.declare(site);
    const logPriors = [...reals, ...discretes].flatMap((each) =>
      each.name === name ? each.logPrior : [],
    );
    for (const logPrior of logPriors) requireWithin(axis, logPrior, `${name} is`, 'its prior');
    requireNoTotal(logPriors, `The prior of ${name}`);
    if (axis === GLOBAL && discretes.some((each) => each.name === name))
      throw new InputError(`${name} is discrete, so it must be by respondent or by item.`);
    this.variables.set(name, { name, axis, values: this.declared(name).concat(value), ...layout });
    return value;
  }

  /** With no key, the last label is right, and the first of the respondents' reals ranks them. */
  private usualScoring(): Scoring {
    const { responses, classes, reals } = this;
    const first = reals.find(({ axis }) => axis === RESPONDENTS);
    return {
      answer: Math.max(0, responses.labels.length - 1),
      knowing: 1,
      skill: first ? this.declared(first.name)[0] : 0,
      membership: classes?.membership.field ?? 0,
      classes: classes?.fields.length ?? 1,
    };
  }

  private byReal(pairs: readonly Pair[]): Moved {
    return new Map(
      pairs.map(([variable, value]) => {
        const real = this.real(variable);
        requireWithin(real.axis, value, `${real.name} is`, 'its move');
        return [real, value];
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
    const fields = fieldsOf(expression);
    const within = [...this.reals, ...this.discretes].filter(({ field }) => fields.has(field));
    const names = [...new Set(within.map(({ name }) => name))];
    return names.length > 1 ? `made of ${names.join(' and ')}` : (names.at(0) ?? 'a constant');
  }
}

function byField(moved: Moved): Map<Node, Expression> {
  return new Map([...moved].map(([{ field }, value]) => [field, value]));
}

/** Units are sampled side by side, so nothing in the posterior may join two of one side. */
function requireNoTotal(expressions: readonly Expression[], subject: string): void {
  if (nodesOf(expressions).some((node) => is(node, 'total')))
    throw new InputError(`${subject} holds a total over units. Use a global variable instead.`);
}
