/** Mistakes that would not stop a fit, but would make it wrong. The graph is read at some random points. */
import { listed, quote } from '../../data/phrases.js';
import { forEachInLine, offers, type Responses } from '../../data/responses.js';
import { drawNormal, randomStream, type Random } from '../../math/random.js';
import { fieldsOf, nodesOf, substitution, valueAt, type Changes } from '../../model/algebra.js';
import {
  add,
  is,
  negate,
  pick,
  type Axis,
  type Expression,
  type Node,
} from '../../model/expression.js';
import { IMPOSSIBLE, type Graph } from '../../model/graph.js';
import { Point } from '../../model/point.js';
import { InputError } from '../../platform/errors.js';

/** A point costs a value for each unit, so large data gets fewer. */
const POINTS = { most: 24, units: 20_000 };
const CELLS = 40;
const TOLERANCE = 1e-5;

type Cell = readonly [respondent: number, item: number, number: number];

export function verify(graph: Graph, data: Responses): void {
  refuseUnused(graph);
  refuseFarPriors(graph);
  const random = randomStream('verify', 'points');
  const [, respondents, items] = graph.units;
  const count = Math.min(POINTS.most, Math.ceil(POINTS.units / (respondents + items)));
  for (let made = 0; made < count; made++) {
    const probe = new Probe(graph, data, random);
    probe.checkPicks();
    probe.checkPriors();
    probe.checkResponse();
    probe.checkSymmetries();
  }
}

function namesIn({ reals, discretes }: Graph, expressions: readonly Expression[]): string {
  const fields = new Set(expressions.flatMap((each) => [...fieldsOf(each)]));
  const names = [...reals, ...discretes].filter(({ field }) => fields.has(field));
  return listed([...new Set(names.map(({ name }) => name))], 'and') || 'no variable';
}

function refuseUnused({ reals, discretes, response, kept }: Graph): void {
  const variables = [...reals, ...discretes];
  if (response.every((chance) => fieldsOf(chance).size === 0))
    throw new InputError('The response depends on no variable, so there is nothing to fit.');
  const derived = kept.reals.flatMap(({ isDerived, values }) => (isDerived ? values : []));
  const used = new Set([...response, ...derived].flatMap((each) => [...fieldsOf(each)]));
  for (const each of used)
    for (const parent of fieldsOf(variables.find(({ field }) => field === each)?.logPrior ?? 0))
      used.add(parent);
  const idle = variables.find(
    ({ name }) => !variables.some((other) => other.name === name && used.has(other.field)),
  );
  if (idle)
    throw new InputError(
      `${idle.name} is declared, but no response depends on it. Use it or drop it. ` +
        "JavaScript's if, ?: and === cannot see a variable: use choose and equal.",
    );
}

/** The sampler never goes beyond a coordinate's bound. */
function refuseFarPriors({ reals, units }: Graph): void {
  for (const { name, axis, centre, bound, law } of reals) {
    for (let unit = 0; unit < (typeof centre === 'number' ? 1 : units[axis]); unit++) {
      if (!(Math.abs(valueAt(centre, unit)) > 0.75 * bound)) continue;
      const scale = law.family === 'normal' ? 'it' : 'its logit or logarithm';
      throw new InputError(
        `The prior of ${name} lies too far out: the sampler keeps ${scale} within ±${bound}. Declare it on a smaller scale, and multiply.`,
      );
    }
  }
}

class Probe {
  private readonly point: Point;
  private readonly cells: Cell[];

  constructor(
    private readonly graph: Graph,
    private readonly data: Responses,
    random: Random,
  ) {
    const { units, reals, discretes } = graph;
    const below = (count: number): number => Math.floor(random() * count);
    const fill = (field: Node, valueOf: (unit: number) => number): void => {
      this.point.set(
        field,
        Float64Array.from({ length: units[field.over as Axis] }, (_, unit) => valueOf(unit)),
      );
    };
    this.point = new Point(graph);
    // Near the middle of each prior, since a vague one's tails would overflow in the soundest model.
    for (const { field, centre, precision } of reals) {
      const spreadAt = (unit: number): number =>
        Math.min(1.5, valueAt(precision, unit) ** -0.5) || 1;
      fill(field, (unit) => (valueAt(centre, unit) || 0) + spreadAt(unit) * drawNormal(random));
    }
    for (const { field, chances } of discretes) fill(field, () => below(chances.length));
    this.cells = Array.from({ length: CELLS }, (): Cell => {
      let cell: Cell = [below(units[1]), below(units[2]), NaN];
      const [, item] = cell;
      if (graph.draw !== null)
        forEachInLine(data.byItem, item, (respondent, _, number = NaN) => {
          if (respondent <= cell[0] || Number.isNaN(cell[2])) cell = [cell[0], item, number];
        });
      return cell;
    });
  }

  checkPicks(): void {
    const { graph } = this;
    const derived = graph.kept.reals.flatMap(({ values }) => values);
    const priors = [...graph.reals, ...graph.discretes].map(({ logPrior }) => logPrior);
    for (const node of nodesOf([...graph.response, ...priors, ...derived])) {
      if (!is(node, 'pick')) continue;
      const [index, ...options] = node.operands;
      const known = typeof index === 'number' ? undefined : index.values;
      const wrong = (known ?? this.valuesOf(index)).find((value) => !(value in options));
      if (wrong !== undefined)
        throw new InputError(
          `A pick or choose by ${namesIn(graph, [index])} has ${options.length} options, counted from 0, but its index can be ${shown(wrong)}.`,
        );
    }
  }

  checkPriors(): void {
    const { reals, discretes } = this.graph;
    const require = (
      name: string,
      value: Expression,
      isRight: (value: number) => boolean,
      need: string,
    ): void => {
      const wrong = this.valuesOf(value).find((each) => !(Number.isFinite(each) && isRight(each)));
      if (wrong === undefined) return;
      const source =
        typeof value === 'number' ? '' : ` It depends on ${namesIn(this.graph, [value])}.`;
      throw new InputError(
        `The prior of ${name} needs ${need}, but can get ${shown(wrong)}.${source}`,
      );
    };
    for (const { name, law } of reals)
      law.parameters.forEach((value, place) => {
        if (law.family === 'normal' && place === 0) require(name, value, () => true, 'a mean');
        else require(name, value, (each) => each > 0, 'a positive scale or shape');
      });
    for (const { name, weights } of discretes) {
      for (const weight of weights)
        require(name, weight, (each) => each >= 0, 'chances from 0 to 1');
      require(name, add(...weights), (each) => each > 0, 'some chance above 0');
    }
  }

  checkResponse(): void {
    const { graph, data, cells } = this;
    const table = graph.response.map((chance) => this.valuesOf(chance));
    const fault = (what: string, remedy: string): InputError =>
      new InputError(
        `In the response, which depends on ${namesIn(graph, graph.response)}, ${what}. ${remedy}`,
      );
    cells.forEach(([, item, number], cell) => {
      if (graph.draw !== null) {
        if (Number.isNaN(number) || table[0][cell] >= 0) return;
        throw fault(
          `the density of ${number} is not a number`,
          'Make sure that its scale is positive, and that it allows such a response.',
        );
      }
      const labels = [...data.labels.keys()].filter((label) => offers(data, item, label));
      const wrong = labels.find(
        (label) => !(Math.abs(table[label][cell] - 0.5) <= 0.5 + TOLERANCE),
      );
      if (wrong !== undefined)
        throw fault(
          `the chance of ${quote(data.labels[wrong])} can be ${shown(table[wrong][cell])}`,
          'Keep it from 0 to 1, as sigmoid does.',
        );
      const sum = labels.reduce((all, label) => all + table[label][cell], 0);
      if (Math.abs(sum - 1) > TOLERANCE)
        throw fault(
          `the chances of the labels can add up to ${shown(sum)}`,
          'They must add up to 1, as those of bernoulli and categorical do.',
        );
    });
  }

  /** The sampler takes each on trust, and would draw from another posterior. */
  checkSymmetries(): void {
    const { reals, discretes, shifts, moves, signs, classes, response } = this.graph;
    const priors = [add(...[...reals, ...discretes].map(({ logPrior }) => logPrior))];
    const changing = (fields: Iterable<Node>, change: (field: Node) => Expression): Changes =>
      new Map([...fields].map((field) => [field, change(field)]));
    for (const { of } of shifts)
      this.requireSame(
        'shift',
        changing(of.keys(), (field) => add(field, 0.3)),
        response,
      );
    for (const { step, changes } of moves) {
      const taken = substitution(new Map([[step, 0.3]]));
      this.requireSame(
        'stretch',
        changing(changes.keys(), (field) => taken(changes.get(field) ?? 0)),
        response,
      );
    }
    for (const { fields } of signs)
      this.requireSame('sign', changing(fields, negate), [...response, ...priors]);
    if (classes === null) return;
    const { fields, membership } = classes;
    const next = (own: number): number => (own + 1) % fields.length;
    const swaps = fields.flatMap((owned, own) =>
      owned.map((field, place): [Node, Expression] => [field, fields[next(own)].at(place) ?? NaN]),
    );
    const earlier = pick(
      membership.field,
      fields.map((_, own) => (own || fields.length) - 1),
    );
    this.requireSame('exchangeable', new Map([...swaps, [membership.field, earlier]]), [
      ...response,
      ...priors,
    ]);
  }

  private requireSame(call: string, changes: Changes, expressions: readonly Expression[]): void {
    const changed = substitution(changes);
    for (const expression of expressions) {
      const [before, after] = [expression, changed(expression)].map((each) => this.valuesOf(each));
      const isSame = (value: number, cell: number): boolean =>
        !(value > IMPOSSIBLE / 2) ||
        Math.abs(after[cell] - value) <= TOLERANCE * (Math.abs(value) + TOLERANCE);
      if (before.every(isSame)) continue;
      const what = this.graph.response.includes(expression)
        ? 'the chance of a response'
        : 'the priors';
      throw new InputError(
        `The ${call} of ${namesIn(this.graph, [...changes.keys()])} changes ${what}, and must not. Correct it, or drop it.`,
      );
    }
  }

  private valuesOf(expression: Expression): number[] {
    const read = this.point.reader(expression);
    return this.cells.map((cell) => read(...cell));
  }
}

function shown(value: number): string {
  return String(Number(value.toPrecision(4)));
}
