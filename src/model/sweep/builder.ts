/** Turns assignments into loops. Whatever varies over one side alone is computed once, into a table. */
import { nodesOf, recursion, substitution, valueAt } from '../algebra.js';
import {
  choose,
  data,
  equal,
  exp,
  field,
  GLOBAL,
  is,
  lookup,
  multiply,
  otherSide,
  overOf,
  pick,
  rebuild,
  SIDES,
  type Axis,
  type Expression,
  type Node,
  type Side,
} from '../expression.js';
import type { BothLines } from '../kinds.js';
import { leavesOf } from '../likelihood.js';
import {
  linesOf,
  type Action,
  type Assignment,
  type Condition,
  type Memory,
  type Step,
} from './program.js';

const AXES: readonly Axis[] = [GLOBAL, ...SIDES];

type Region = 'state' | 'moments' | 'proposals' | 'scratch';

export class Builder {
  private steps: Step[] = [];
  private conditions: readonly Condition[] = [];
  private readonly places = new Map<Node, readonly [Region, number]>();
  private readonly state: Node[] = [];
  private readonly used = { state: 0, moments: 0, proposals: 0, scratch: 0 };
  private mostScratch = 0;
  /** Fields that are stored with their exponential, which then costs nothing. */
  private readonly exponentials = new Map<Node, Node>();
  private readonly drawn = new Set<Node>();

  constructor(
    private readonly units: readonly number[],
    private lines: BothLines,
  ) {}

  /** Finds room for a field. Scratch lasts until the `scope` in hand ends. */
  place(region: Region, target: Node): Node {
    this.places.set(target, [region, this.used[region]]);
    if (region === 'state') this.state.push(target);
    this.used[region] += this.units[target.over];
    this.mostScratch = Math.max(this.mostScratch, this.used.scratch);
    return target;
  }

  fields(region: Region, axis: Axis, length: number): Node[] {
    return Array.from({ length }, () => this.place(region, field(axis)));
  }

  /** From now on, the field's exponential is stored beside it. */
  cacheExponential(region: Region, target: Node): void {
    this.exponentials.set(target, this.place(region, field(target.over as Axis)));
  }

  /** A scratch field to stand in for another. */
  twin(original: Node): Node {
    const twin = this.place('scratch', field(original.over as Axis));
    if (this.exponentials.has(original)) this.cacheExponential('scratch', twin);
    return twin;
  }

  /** All that is stored for a field. */
  storage(target: Node): Node[] {
    const cached = this.exponentials.get(target);
    return cached ? [target, cached] : [target];
  }

  /** Works the exponentials out again, after the host has written fields. */
  refreshExponentials(): void {
    this.loop([...this.exponentials].map(([target, cached]) => [cached, exp(target)]));
  }

  /** Global values are stored first. Those of one axis are all worked out before any is stored. */
  assign(assignments: readonly Assignment[]): void {
    const values = this.stage(assignments.map(([, value]) => value));
    const stores = assignments.flatMap(([target], index): Assignment[] => {
      const [value, cached] = [values[index], this.exponentials.get(target)];
      return cached
        ? [
            [target, value],
            [cached, exponentialOf(value)],
          ]
        : [[target, value]];
    });
    this.loop(stores.map(([target, value]) => [target, this.lower(value)]));
  }

  /** Works values out now, into scratch. A random value must be kept to be used twice. */
  keep(axis: Axis, values: readonly Expression[]): Node[] {
    const targets = this.fields('scratch', axis, values.length);
    this.assign(targets.map((target, index) => [target, values[index]]));
    return targets;
  }

  /** Works out now every sum over responses or units within these, and puts a field in its place. */
  stage(expressions: readonly Expression[]): Expression[] {
    const ready = innermostReductions(expressions);
    if (ready.length === 0) return [...expressions];

    const constants = ready.filter(
      (node) => is(node, 'total') && overOf(node.operands[0]) === GLOBAL,
    );
    if (constants.length > 0) {
      const whole = (node: Node): Expression => multiply(this.units[node.detail], node.operands[0]);
      const changes = new Map(constants.map((node) => [node, whole(node)]));
      return this.stage(expressions.map(substitution(changes)));
    }

    const results = new Map(
      ready.map((node) => [node, this.fields('scratch', node.over as Axis, 1)[0]]),
    );
    for (const side of SIDES) {
      const own = (wanted: (node: Node) => boolean): (readonly [Node, Node])[] =>
        [...results].filter(([node]) => wanted(node)).map(([node, target]) => [target, node]);
      const totals = own((node) => node.over === GLOBAL && node.detail === side).map(
        ([target, { operands }]): Assignment => [target, this.lower(operands[0])],
      );
      if (totals.length > 0) this.add({ kind: 'units', axis: side, stores: [], totals });
      this.loopOverResponses(
        side,
        own((node) => node.over === side),
      );
    }
    return this.stage(expressions.map(substitution(results)));
  }

  add(action: Action): void {
    if (action.kind === 'units') {
      for (const node of nodesOf([...action.stores, ...action.totals].map(([, value]) => value))) {
        if (this.drawn.has(node)) throw new Error('A random value is used in two loops.');
        if (node.operation === 'uniform') this.drawn.add(node);
      }
    }
    this.steps.push({ action, conditions: this.conditions });
  }

  scope(build: () => void): void {
    const { scratch } = this.used;
    build();
    this.used.scratch = scratch;
  }

  when(due: Condition | readonly Condition[], build: () => void): void {
    const { conditions } = this;
    this.conditions = conditions.concat(due);
    this.scope(build);
    this.conditions = conditions;
  }

  /** The loops over responses that `build` makes take only these. */
  within(lines: BothLines, build: () => void): void {
    const all = this.lines;
    this.lines = lines;
    build();
    this.lines = all;
  }

  /** Builds steps once, to be taken at each call of the result. Calls must be in the scope in hand. */
  routine(build: () => void): () => void {
    const first = this.steps.length;
    this.scope(build);
    const steps = this.steps.splice(first);
    return () => this.steps.push(...steps);
  }

  /** The steps since the last call. */
  takeSteps(): Step[] {
    const { steps } = this;
    this.steps = [];
    return steps;
  }

  memory(): Memory {
    const { state, moments, proposals } = this.used;
    const stateEnd = state + moments;
    const starts = { state: 0, moments: state, proposals: stateEnd, scratch: stateEnd + proposals };
    const offsets = new Map(
      [...this.places].map(([target, [region, offset]]) => [target, starts[region] + offset]),
    );
    const end = starts.scratch + this.mostScratch;
    return { offsets, momentsStart: state, stateEnd, proposalsEnd: starts.scratch, end };
  }

  private loop(assignments: readonly Assignment[]): void {
    for (const axis of AXES) {
      const stores = assignments.filter(([target]) => target.over === axis);
      if (stores.length > 0) this.add({ kind: 'units', axis, stores, totals: [] });
    }
  }

  private loopOverResponses(side: Side, stores: readonly (readonly [Node, Node])[]): void {
    if (stores.length === 0) return;
    const lowered = stores.map(([target, value]) => [target, this.lower(value) as Node] as const);
    const leaves = leavesOf(linesOf({ stores: lowered }).flatMap(({ operands }) => operands));
    this.scope(() => {
      const tables = leaves
        .filter(({ operation, over }) => operation !== 'field' || over === GLOBAL)
        .map((leaf) => [this.fields('scratch', (leaf.over || side) as Side, 1)[0], leaf] as const);
      this.loop(tables);
      const tabled = substitution(new Map(tables.map(([table, leaf]) => [leaf, table])));
      this.add({
        kind: 'responses',
        side,
        lines: this.lines[side],
        stores: lowered.map(([target, value]) => [target, tabled(value) as Node]),
      });
    });
  }

  /** Leaves only what engines print: a `pick` has two options, and data is worked out in advance. */
  private readonly lower = recursion((node, recur) => {
    const operands = node.operands.map(recur);
    const [first, ...options] = operands;
    const cached = node.operation === 'exp' && this.exponentials.get(first as Node);
    if (cached) return cached;

    const rebuilt = rebuild(node, operands);
    if (isData(rebuilt)) {
      const values = new Float64Array(this.units[rebuilt.over]);
      return data(
        rebuilt.over as Side,
        values.map((_, unit) => valueAt(rebuilt, unit)),
      );
    }
    if (node.operation !== 'pick' || options.length === 2) return rebuilt;
    const row = is(first, 'data') ? this.rowAround(options, otherSide(first.over as Side)) : null;
    return options.reduce(
      (earlier, option, index) =>
        option === (row ? row[index] : options[0])
          ? earlier
          : choose(equal(first, index), option, earlier),
      row ? lookup(first, row) : options[0],
    );
  });

  /** Fields that lie end to end in the state, if some options are those but for one that a step has changed. */
  private rowAround(options: readonly Expression[], side: Side): Node[] | null {
    const { state } = this;
    const known = options.findIndex((option) => this.places.get(option as Node)?.[0] === 'state');
    const first = state.indexOf(options[known] as Node) - known;
    const row = known < 0 || first < 0 ? [] : state.slice(first, first + options.length);
    const isRow = row.length === options.length && row.every(({ over }) => over === side);
    return isRow && row.filter((each, at) => each !== options[at]).length <= 1 ? row : null;
  }
}

function isReduction({ operation }: Node): boolean {
  return operation === 'total' || operation === 'sum' || operation === 'logQuotient';
}

function innermostReductions(expressions: readonly Expression[]): Node[] {
  const holding = new Set<Expression>();
  return nodesOf(expressions).filter((node) => {
    const holdsOne = node.operands.some((operand) => holding.has(operand));
    if (holdsOne || isReduction(node)) holding.add(node);
    return isReduction(node) && !holdsOne;
  });
}

/** Whether it is arithmetic on one side's data. */
function isData(value: Expression): value is Node {
  return (
    typeof value !== 'number' &&
    SIDES.includes(value.over as Side) &&
    value.operands.length > 0 &&
    value.operands.every((operand) => typeof operand === 'number' || is(operand, 'data')) &&
    !['sum', 'product', 'preceding'].includes(value.operation)
  );
}

/** Where a value is one of several, so is its exponential, and those may be at hand. */
function exponentialOf(value: Expression): Expression {
  if (!is(value, 'pick')) return exp(value);
  return pick(value.operands[0], value.operands.slice(1).map(exponentialOf));
}
