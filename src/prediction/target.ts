/**
 * The posterior of one new unit, as loops over particles. A particle is a value of each of the unit's
 * variables, and the number of a saved draw, which holds the other side and the global variables.
 */
import { compileLoop, printLoop, type Index } from '../engines/float64-loop.js';
import { forEachInLine, type Lines } from '../data/responses.js';
import { nodesOf } from '../model/algebra.js';
import { add, GLOBAL, is, otherSide, RESPONDENTS, RESPONSES } from '../model/expression.js';
import type { Expression, Node, Side } from '../model/expression.js';
import { IMPOSSIBLE, type Discrete, type Real } from '../model/graph.js';
import type { Point, Values } from '../model/point.js';
import { logChancesOf, tiesOf } from '../model/ranking.js';
import type { Model } from '../models/model.js';
import { heldPoints, summedResponse } from './held.js';

export const MOST_PARTICLES = 2048;

/** So many chances can be multiplied before their logarithm is taken. */
const FACTORS = 8;

/** Computes some expressions for the particles as they are now. Its rows are reused. */
export type Evaluation = () => readonly Float64Array[];

/** Each particle's chance of one response. The row is reused. */
type Chances = (other: number, label: number, value?: number) => Float64Array;

const rowsOf = ({ length }: readonly unknown[], size = MOST_PARTICLES): Float64Array[] =>
  Array.from({ length }, () => new Float64Array(size));

export class Target {
  readonly reals: readonly Real[];
  readonly discretes: readonly Discrete[];
  /** A row of particles for each real, then each discrete, and last the draw. */
  readonly state: readonly Float64Array[];
  readonly draws: number;
  lines: Lines;
  size = MOST_PARTICLES;
  private unit = 0;
  /** The two indices that the loops read: the unit, and each particle's draw. */
  private readonly cells = {
    respondent: new Int32Array(MOST_PARTICLES),
    item: new Int32Array(MOST_PARTICLES),
  };
  private readonly points: readonly Point[];
  private readonly data = new Set<Float64Array>();
  /** For the particles as they are now. */
  readonly chances: () => Chances;
  private readonly priors: Evaluation;
  private readonly isRanked: boolean;

  /** @param values The saved draws, with nothing of `side`. */
  constructor(
    model: Model,
    private readonly side: Side,
    values: readonly Values[],
  ) {
    const { graph } = model.posterior;
    this.reals = graph.reals.filter(({ axis }) => axis === side);
    this.discretes = graph.discretes.filter(({ axis }) => axis === side);
    this.state = rowsOf([...this.reals, ...this.discretes, 'draw']);
    this.draws = values.length;
    this.isRanked = model.data.ranked ?? false;
    this.lines = side === RESPONDENTS ? model.data.byRespondent : model.data.byItem;
    this.points = heldPoints(graph, values);
    this.chances = this.compileChances(summedResponse(graph, otherSide(side), this.points));
    this.priors = this.compile(
      [this.reals, this.discretes].map((own) => add(...own.map(({ logPrior }) => logPrior))),
    );
  }

  moveTo(unit: number, size: number): void {
    [this.unit, this.size] = [unit, size];
    this.cells.respondent.fill(unit);
  }

  /** Units with the same one have the same prior, and the same formulas. */
  signature(): string {
    return [this.size, ...[...this.data].map((values) => values[this.unit])].join();
  }

  /** The reals' log prior, and the logarithm of all else: the discrete ones' priors, and the likelihood. */
  densities(): [prior: Float64Array, rest: Float64Array] {
    const [prior, rest] = this.priors().map((row) => row.slice(0, this.size));
    if (this.isRanked) this.addRanking(rest);
    else this.addLikelihood(rest);
    return [prior, rest.map((value) => (value > IMPOSSIBLE ? value : IMPOSSIBLE))];
  }

  /** @param outputs Of the unit's own side. */
  compile(outputs: readonly Expression[]): Evaluation {
    const { cells, state } = this;
    const fields = [...this.reals, ...this.discretes].map(({ field }) => field);
    const isInput = (node: Node): boolean => node.over === GLOBAL || node.operands.length === 0;
    const inputs = nodesOf(outputs, isInput).filter(isInput);
    const indexOf = (input: Node): Index =>
      input.over === GLOBAL ? 'item' : input.values ? 'respondent' : 'place';
    const tables = inputs.map((input) => {
      if (input.over === GLOBAL) return this.tabulate(input)(0);
      if (input.values) this.data.add(input.values);
      return input.values ?? state[fields.indexOf(input)];
    });
    const rows = rowsOf(outputs);
    const fill = compileLoop(printLoop(inputs, outputs, indexOf))(tables, rows, cells);
    return () => {
      cells.item.set(state[fields.length].subarray(0, this.size));
      fill(this.size);
      return rows;
    };
  }

  private addLikelihood(logs: Float64Array): void {
    const { size } = this;
    const [chancesOf, products] = [this.chances(), new Float64Array(size).fill(1)];
    const settle = (): void => {
      for (let at = 0; at < size; at++) logs[at] += Math.log(products[at]);
      products.fill(1);
    };
    let factors = 0;
    forEachInLine(this.lines, this.unit, (...response) => {
      const chances = chancesOf(...response);
      for (let at = 0; at < size; at++) products[at] *= chances[at];
      if (++factors % FACTORS === 0) settle();
    });
    settle();
  }

  /** The "chances" of ranks are weights. */
  private addRanking(logs: Float64Array): void {
    const [ties, weightsOf] = [tiesOf(this.lines, this.unit), this.chances()];
    const weights = new Map(
      ties.flat().map((item) => [item, weightsOf(item, 0).slice(0, this.size)]),
    );
    for (let at = 0; at < this.size; at++)
      for (const each of logChancesOf(ties, (item) =>
        Math.log((weights.get(item) as Float64Array)[at]),
      ))
        logs[at] += each;
  }

  /** What varies over one side is worked out beforehand. Only the rest runs for each response. */
  private compileChances(response: readonly Expression[]): () => Chances {
    const isInput = (node: Node): boolean => node.over !== RESPONSES || is(node, 'number');
    const inputs = nodesOf(response, isInput).filter(isInput);
    const held = inputs.filter(({ over }) => over === otherSide(this.side));
    const numbers = inputs.filter(({ over }) => over === RESPONSES);
    const own = inputs.filter((node) => !held.includes(node) && !numbers.includes(node));

    const stageOwn = this.compile(own);
    const tables = held.map((node) => this.tabulate(node));
    const [heldRows, [number, chances]] = [rowsOf(held, this.draws), rowsOf([1, 2])];
    const rows = [...stageOwn(), ...heldRows, ...numbers.map(() => number)];
    const indexOf = (input: Node): Index => (held.includes(input) ? 'item' : 'place');
    const fills = response.map((chance) =>
      compileLoop(printLoop([...own, ...held, ...numbers], [chance], indexOf))(
        rows,
        [chances],
        this.cells,
      ),
    );

    const chancesOf: Chances = (other, label, value) => {
      tables.forEach((table, row) => {
        heldRows[row].set(table(other));
      });
      if (value !== undefined) number.fill(value, 0, this.size);
      fills[label](this.size);
      return chances;
    };
    return () => {
      stageOwn();
      return chancesOf;
    };
  }

  /** Gives a held unit's value in each draw. */
  private tabulate(node: Node): (unit: number) => Float64Array {
    const readers = this.points.map((point) => point.reader(node));
    const rows = new Map<number, Float64Array>();
    return (unit) => {
      const row = rows.get(unit) ?? Float64Array.from(readers, (read) => read(unit, unit));
      rows.set(unit, row);
      return row;
    };
  }
}
