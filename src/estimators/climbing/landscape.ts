/** A compiled objective beside its graph: what the coordinates of a point stand for. */
import { sumOf } from '../../math/vectors.js';
import { nodesOf, substitution, valueAt } from '../../model/algebra.js';
import { exp, GLOBAL, is, normalised } from '../../model/expression.js';
import type { Axis, Expression, Node } from '../../model/expression.js';
import type { Discrete, Graph } from '../../model/graph.js';
import { Point } from '../../model/point.js';
import { compile, type Compiled } from '../objective/compile.js';
import type { Grid } from '../objective/grids.js';
import type { Objective, Parameter } from '../objective/objective.js';
import { Surface } from '../objective/surface.js';

/** Each field's value at every unit. */
export type Fields = Map<Node, Float64Array>;

/** For each discrete variable, `[value][unit]`. */
export type Chances = ReadonlyMap<Discrete, readonly Float64Array[]>;

export class Landscape {
  readonly graph: Graph;
  readonly surface: Surface;
  private readonly batches: Compiled['batches'];
  /** For each parameter: the coordinate of each unit, or −1. */
  private readonly coordinates = new Map<Node, Int32Array>();
  private readonly centres: Fields = new Map();

  constructor(readonly objective: Objective) {
    const { image, batches } = compile(objective);
    this.graph = objective.posterior.graph;
    this.surface = new Surface(image);
    this.batches = batches;
    let next = 0;
    for (const { field, axis, units, centre } of objective.parameters) {
      const own = new Int32Array(this.graph.units[axis]).fill(-1);
      for (const unit of units) own[unit] = next++;
      this.coordinates.set(field, own);
      const centreAt = (_: number, unit: number): number => valueAt(centre, unit);
      this.centres.set(field, new Float64Array(own.length).map(centreAt));
    }
  }

  /** −1 where the field is not climbed. */
  coordinateOf(field: Node, unit: number): number {
    return this.coordinates.get(field)?.[field.over === GLOBAL ? 0 : unit] ?? -1;
  }

  /** A value for each coordinate. */
  byCoordinate(valueOf: (parameter: Parameter, unit: number) => number): Float64Array {
    const values = new Float64Array(this.surface.image.places.length);
    let next = 0;
    for (const parameter of this.objective.parameters)
      for (const unit of parameter.units) values[next++] = valueOf(parameter, unit);
    return values;
  }

  /** `undefined` if it would hold nothing. */
  mask(holds: (parameter: Parameter, unit: number) => boolean): Uint8Array | undefined {
    const mask = Uint8Array.from(this.byCoordinate((...place) => Number(holds(...place))));
    return mask.includes(1) ? mask : undefined;
  }

  /** What is not climbed is at its centre. */
  fieldsAt(point: Float64Array = new Float64Array(0)): Fields {
    const fields: Fields = new Map();
    let next = 0;
    for (const { field, units } of this.objective.parameters) {
      const values = (this.centres.get(field) as Float64Array).slice();
      if (point.length > 0) for (const unit of units) values[unit] = point[next++];
      fields.set(field, values);
    }
    return fields;
  }

  pointOf(fields: Fields): Float64Array {
    return this.byCoordinate(({ field }, unit) => (fields.get(field) as Float64Array)[unit]);
  }

  /** Gives each unit's value of an expression of the fields, which may hold totals. */
  readerOf(fields: Fields): (expression: Expression, axis: Axis) => Float64Array {
    const point = new Point(this.graph);
    for (const [field, values] of fields) point.set(field, values);
    const read = (expression: Expression, axis: Axis): Float64Array => {
      const totals = nodesOf([expression], (node) => is(node, 'total'))
        .filter((node) => is(node, 'total'))
        .map((node) => [node, sumOf(read(node.operands[0], node.detail as Axis))] as const);
      const reader = point.reader(
        totals.length > 0 ? substitution(new Map(totals))(expression) : expression,
      );
      return new Float64Array(this.graph.units[axis]).map((_, unit) => reader(unit, unit));
    };
    return read;
  }

  /** Visits the units of some grids, each with its posterior: the weights of its nodes, times `scale`. */
  forEachPosterior(
    point: Float64Array,
    visitorOf: (
      grid: Grid,
      weights: Float64Array,
    ) => ((unit: number, scale: number) => void) | null,
  ): void {
    this.surface.forEachPosterior(point, (batch, weights) => {
      const { grid, units } = this.batches[batch];
      const visit = visitorOf(grid, weights);
      return (
        visit &&
        ((line, scale) => {
          visit(units[line], scale);
        })
      );
    });
  }

  chancesAt(point: Float64Array): Chances {
    const { graph, objective } = this;
    const chances = new Map(
      graph.discretes.map((discrete) => {
        const logs = objective.memberships.get(discrete);
        const read = logs && this.readerOf(this.fieldsAt(point));
        const own = logs
          ? normalised(logs.map(exp)).map((share) => read?.(share, discrete.axis) as Float64Array)
          : discrete.chances.map(() => new Float64Array(graph.units[discrete.axis]));
        return [discrete, own];
      }),
    );
    this.forEachPosterior(point, ({ meanings, leaves, size }, weights) => {
      const summed = [...chances]
        .filter(([{ field }]) => meanings.has(field))
        .map(([{ field }, rows]) => ({ rows, values: leaves.get(meanings.get(field) as Node) }));
      if (summed.length === 0) return null;
      return (unit) => {
        for (const { rows, values } of summed) {
          let total = 0;
          for (let node = 0; node < size; node++)
            rows[(values as Float64Array)[node]][unit] += weights[node];
          // By their own sum, so that rounding takes none past 1.
          for (const row of rows) total += row[unit];
          for (const row of rows) row[unit] /= total;
        }
      };
    });
    return chances;
  }

  /** The same optimum with its classes largest first, and with the signs that the statement asks for. */
  arranged(point: Float64Array): Float64Array {
    const { classes, signs } = this.graph;
    if (classes === null && signs.length === 0) return point;
    const fields = this.fieldsAt(point);
    for (const { orientation, fields: own } of signs) {
      if (this.readerOf(fields)(orientation, GLOBAL)[0] >= 0) continue;
      for (const values of own.flatMap((field) => [fields.get(field) ?? []]))
        values.forEach((value, unit) => (values[unit] = -value));
    }
    if (classes !== null) {
      const members = this.chancesAt(point).get(classes.membership) as Float64Array[];
      // Between classes of one size, that of the first respondent leads.
      const sizes = members.map((own) => sumOf(own) + own[0] / 1000);
      const order = [...sizes.keys()].sort((first, second) => sizes[second] - sizes[first]);
      const logs = this.objective.memberships.get(classes.membership);
      const owned = classes.fields.map((own, at) => (logs ? [...own, logs[at]] : own));
      const old = new Map(fields);
      order.forEach((from, to) => {
        owned[from].forEach((field, at) => {
          if (old.has(field)) fields.set(owned[to][at], old.get(field) as Float64Array);
        });
      });
    }
    return this.pointOf(fields);
  }
}

/** For each unit, the row in which it is largest. */
export function likeliestOf(rows: readonly ArrayLike<number>[]): Float64Array {
  const likeliest = new Float64Array(rows[0].length);
  rows.forEach((row, value) => {
    for (let unit = 0; unit < row.length; unit++)
      if (row[unit] > rows[likeliest[unit]][unit]) likeliest[unit] = value;
  });
  return likeliest;
}
