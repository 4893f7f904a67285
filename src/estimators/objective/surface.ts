/** Evaluates a compiled objective, with its gradient and a guess at its curvature. */
import { beyondThreadMemory } from '../../platform/address-space.js';
import { InputError } from '../../platform/errors.js';
import { Order } from './order.js';

type Address =
  | (
      | 'memory'
      | 'table'
      | 'counts'
      | 'weights'
      | 'exponents'
      | 'temperature'
      | 'priorWeight'
      | 'power'
    )
  | ('values' | 'sums' | 'priorSlopes' | 'priorCurvatures' | 'logPrior');

/** It holds no graph, and so can be sent to a thread. */
export interface Image {
  readonly modules: Readonly<Record<'printed' | 'expectation', WebAssembly.Module>>;
  readonly memory: Uint8Array;
  readonly addresses: Readonly<Record<Address, number>>;
  /** The printed functions that run before any batch. */
  readonly prelude: readonly number[];
  readonly batches: readonly PlacedBatch[];
  /** Whether their samples are much less than they are. */
  readonly hasSample: boolean;
  /** How many values the parameters have, with those that are not climbed. */
  readonly slots: number;
  /** For each coordinate of a point: its slot, and how far from 0 it can go. */
  readonly places: Uint32Array;
  readonly edges: Float64Array;
  /** Slots whose values must descend. */
  readonly orders: readonly (readonly number[])[];
}

export interface PlacedBatch extends Readonly<
  Record<'rowBytes' | 'rows' | 'pairs' | 'pairCount' | 'lines' | 'lineCount', number>
> {
  /** The lines that scouts climb on, and how many they are. */
  readonly sample: readonly [number, number];
  /** Finite differences take one line in so many. */
  readonly stride: number;
  /** The printed function `index` fills in the cells of one formula, and the next takes their slopes. */
  readonly runs: readonly Readonly<Record<'index' | 'start' | 'end', number>>[];
}

/** Which of a family of objectives is meant. */
export interface Conditions {
  /** Discrete variables are summed out as T·log Σ exp(· / T): plainly at 1, and by their best value at 0. */
  readonly temperature: number;
  /** Of the prior that fades, and of the barrier that keeps an order. */
  readonly priorWeight: number;
  /** Of each response's density, if they are numbers. Default: 1. */
  readonly power?: number;
  /** Whether only the batches' samples count. */
  readonly isSampled?: boolean;
  /** 1 for each coordinate that stays where it is. */
  readonly held?: Uint8Array | undefined;
}

export const POSTERIOR: Conditions = { temperature: 1, priorWeight: 1 };

/** A point, and what was found there. */
export class Site {
  /** −∞ well beyond an edge, and where it cannot be worked out. */
  objective = NaN;
  readonly gradient: Float64Array;
  /** The inverse of each coordinate's `curvature`; 0 if it is held, or pressed against its edge. */
  readonly reach: Float64Array;

  constructor(readonly point: Float64Array) {
    this.gradient = new Float64Array(point.length);
    this.reach = new Float64Array(point.length);
  }
}

interface Expectation {
  place(table: number, counts: number, weights: number, exponents: number): void;
  joinPairs(rowBytes: number, rows: number, pairs: number, count: number): void;
  splitPairs(rows: number, pairs: number, count: number): void;
  expect(lines: number, count: number, temperature: number, stride: number): number;
  weigh(line: number, temperature: number, isNear: boolean): number;
}

type Printed = Record<number, (start?: number, end?: number) => void>;

const PAGE_BYTES = 2 ** 16;
const LINE_BYTES = 16;

export class Surface {
  /** At the point that was last evaluated, as are all the methods' results. */
  logLikelihood = NaN;
  private readonly heap: Float64Array;
  private readonly printed: Printed;
  private readonly expectation: Expectation;
  private readonly orders: Order[];
  private readonly values: Float64Array;
  /** For each slot: the likelihood's slope, and the sum of its cells' squared slopes. */
  private readonly sums: Float64Array;
  private readonly priorSlopes: Float64Array;
  private readonly priorCurvatures: Float64Array;

  constructor(readonly image: Image) {
    const { modules, addresses: at, slots } = image;
    const memory = createMemory(at.memory + image.memory.length);
    new Uint8Array(memory.buffer).set(image.memory, at.memory);
    const open = (module: WebAssembly.Module): unknown =>
      new WebAssembly.Instance(module, { host: { memory }, env: { memory } }).exports;
    this.printed = open(modules.printed) as Printed;
    this.expectation = open(modules.expectation) as Expectation;
    this.expectation.place(at.table, at.counts, at.weights, at.exponents);
    this.heap = new Float64Array(memory.buffer);
    this.values = new Float64Array(memory.buffer, at.values, slots);
    this.sums = new Float64Array(memory.buffer, at.sums, 2 * slots);
    this.priorSlopes = new Float64Array(memory.buffer, at.priorSlopes, slots);
    this.priorCurvatures = new Float64Array(memory.buffer, at.priorCurvatures, slots);
    this.orders = image.orders.map((order) => new Order(order, image.places));
  }

  /** @param isNear The point is within a finite difference of the last that was not. Use only the gradient. */
  evaluate(site: Site, conditions: Conditions, isNear = false): Site {
    const { printed, expectation, sums, priorSlopes } = this;
    const { batches, addresses, edges } = this.image;
    const places = this.moveTo(site.point, conditions);
    sums.fill(0);
    this.logLikelihood = 0;
    for (const batch of batches) {
      const { rows, pairs, pairCount, stride } = batch;
      const [lines, lineCount] = conditions.isSampled
        ? batch.sample
        : [batch.lines, batch.lineCount];
      this.fillTable(batch);
      this.logLikelihood += expectation.expect(
        lines,
        lineCount,
        conditions.temperature,
        isNear ? stride : 0,
      );
      expectation.splitPairs(rows, pairs, pairCount);
      for (const { index, start, end } of batch.runs) printed[index + 1](start, end);
    }
    let objective = this.logLikelihood + this.heap[addresses.logPrior / 8];
    for (const order of this.orders)
      objective += order.addBarrier(
        conditions.priorWeight,
        this.values,
        priorSlopes,
        this.priorCurvatures,
      );

    const { point, gradient, reach } = site;
    const { held } = conditions;
    let check = objective;
    for (let index = 0; index < places.length; index++) {
      const slot = places[index];
      const curvature = this.curvatureAt(slot);
      const beyond = Math.abs(point[index]) - edges[index];
      gradient[index] = sums[2 * slot] + priorSlopes[slot];
      const isStuck = beyond > -1e-9 && gradient[index] * point[index] > 0;
      reach[index] = curvature > 0 && held?.[index] !== 1 && !isStuck ? 1 / curvature : 0;
      check += beyond > 1 ? NaN : curvature;
    }
    site.objective = Number.isFinite(check) ? objective : -Infinity;
    return site;
  }

  /** For each coordinate: Fisher's information if the latent variables were known. */
  information(): Float64Array {
    return this.byCoordinate((slot) => this.sums[2 * slot + 1]);
  }

  curvature(): Float64Array {
    return this.byCoordinate((slot) => this.curvatureAt(slot));
  }

  priorCurvature(): Float64Array {
    return this.byCoordinate((slot) => Math.abs(this.priorCurvatures[slot]));
  }

  /** The same point, with the units of each order in their places. */
  sorted(point: Float64Array): Float64Array {
    this.write(point);
    return this.byCoordinate((slot) => this.values[slot]);
  }

  /** Visits each unit of each batch with its posterior: the weights of its nodes, times `scale`. */
  forEachPosterior(
    point: Float64Array,
    visitorOf: (
      batch: number,
      weights: Float64Array,
    ) => ((line: number, scale: number) => void) | null,
  ): void {
    const { batches, addresses } = this.image;
    this.moveTo(point, POSTERIOR);
    batches.forEach((batch, index) => {
      const visit = visitorOf(index, this.heap.subarray(addresses.weights / 8));
      if (visit === null) return;
      this.fillTable(batch);
      for (let line = 0; line < batch.lineCount; line++)
        visit(line, this.expectation.weigh(batch.lines + line * LINE_BYTES, 1, false));
    });
  }

  private byCoordinate(valueAt: (slot: number) => number): Float64Array {
    const { places } = this.image;
    const values = new Float64Array(places.length);
    for (let index = 0; index < places.length; index++) values[index] = valueAt(places[index]);
    return values;
  }

  /** Positive. Where an estimate runs off to infinity, the squares vanish, and the slope is the curvature. */
  private curvatureAt(slot: number): number {
    return (
      this.sums[2 * slot + 1] + Math.abs(this.sums[2 * slot]) + Math.abs(this.priorCurvatures[slot])
    );
  }

  /** @returns The slot of each coordinate. */
  private write(point: Float64Array): Uint32Array {
    const { values } = this;
    const places = this.orders.reduce((own, order) => order.sort(own, point), this.image.places);
    for (let index = 0; index < places.length; index++) values[places[index]] = point[index];
    return places;
  }

  private moveTo(
    point: Float64Array,
    { temperature, priorWeight, power = 1 }: Conditions,
  ): Uint32Array {
    const { addresses, prelude } = this.image;
    const places = this.write(point);
    this.heap[addresses.temperature / 8] = temperature;
    this.heap[addresses.priorWeight / 8] = priorWeight;
    this.heap[addresses.power / 8] = power;
    for (const index of prelude) this.printed[index]();
    return places;
  }

  private fillTable({ runs, rowBytes, rows, pairs, pairCount }: PlacedBatch): void {
    for (const { index, start, end } of runs) this.printed[index](start, end);
    this.expectation.joinPairs(rowBytes, rows, pairs, pairCount);
  }
}

function createMemory(bytes: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  } catch (cause) {
    throw new InputError(beyondThreadMemory(), { cause });
  }
}
