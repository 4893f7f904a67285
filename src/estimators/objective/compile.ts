/** An objective as plain data that any thread can evaluate: printed code, and the memory that it runs on. */
import { derivative, valueAt } from '../../model/algebra.js';
import { GLOBAL, ITEMS, otherSide } from '../../model/expression.js';
import type { Expression, Node } from '../../model/expression.js';
import { LOGIT_BOUND } from '../../model/graph.js';
import { simdModule } from '../../platform/assets.js';
import { batchesOf, CELL_WORDS, formulasOf, sortedLines, type Batch } from './cells.js';
import type { Grid } from './grids.js';
import { Layout } from './layout.js';
import { logPriorOf, type Objective } from './objective.js';
import { expandLogarithms, NODES, Printer } from './print.js';
import type { Image, PlacedBatch } from './surface.js';

/** No response is quite impossible, so that a poor start can still be climbed from. */
const LEAST_CHANCE = 1e-300;

/** How many times its bound in MCMC a coordinate can reach. Only a likelihood without priors leads there. */
const EDGE = 2.5;

/** The information comes from a sample of the units, if that has so many, and of each kind of response to each other unit. */
const SAMPLED = { units: 8000, responses: 300 };

/** Scouts climb on a sample of at least so many items, and responses to each respondent, if that is at most a third. */
const SCOUTED = { items: 2000, responses: 20, leastStride: 3 };

export interface Compiled {
  readonly objective: Objective;
  readonly image: Image;
  /** In the order of the image's. */
  readonly batches: readonly Pick<Batch, 'grid' | 'units'>[];
}

const inVectors = (count: number): number => count + (count % 2);

export function compile(objective: Objective): Compiled {
  const { posterior, side, parameters, grids, controls } = objective;
  const { units } = posterior.graph;
  const lines = sortedLines(posterior.kinds, side);
  const batches = grids.flatMap((grid) => batchesOf(grid, side, lines, units[otherSide(side)]));

  // The nodes of all the grids are one axis. A spare lane has the last node again, with no weight.
  let nodes = 0;
  const firstNodes = new Map(
    grids.map((grid) => [grid, (nodes += inVectors(grid.size)) - inVectors(grid.size)]),
  );
  const widest = batches.reduce(
    (most, { grid, rows, pairs }) =>
      Math.max(most, (rows + pairs.length / 2) * inVectors(grid.size)),
    0,
  );
  const layout = new Layout([...units, 0, nodes], 8 * widest, lines.numbers);
  const leaves = leafValues(firstNodes, nodes);
  for (const [leaf, values] of leaves) layout.rowOf(leaf, NODES, values);

  // So are the units of all the parameters: a slot has a value, and the sums and slopes that go with it.
  const values = layout.end;
  const firstSlots = parameters.map(({ field, axis, centre }) => {
    const centres = new Float64Array(units[axis]).map((_, unit) => valueAt(centre, unit));
    return (layout.rowOf(field, axis, centres) - values) / 8;
  });
  const slots = (layout.end - values) / 8;
  const [sums, priorSlopes, priorCurvatures] = [16, 8, 8].map((bytes) =>
    layout.reserve(bytes * slots),
  );
  const [weights, exponents, logPrior] = [nodes, nodes, 1].map((count) =>
    layout.reserve(8 * count),
  );

  const printer = new Printer(layout, side, [...leaves.keys()]);
  const climbed = [...parameters.entries()].filter(([, each]) => each.units.length > 0);
  const targets = new Map(climbed.map(([at, { field }]) => [field, sums + 16 * firstSlots[at]]));
  const printed = new Map<Expression, number>();
  const functionOf = (formula: Expression, isPrior: boolean): number => {
    const index =
      printed.get(formula) ?? printer.printCells(formula, isPrior ? 0 : LEAST_CHANCE, targets);
    printed.set(formula, index);
    return index;
  };
  const scoutStride = scoutStrideOf(objective);
  const placed = batches.map((batch) => ({
    ...place(layout, batch, firstNodes.get(batch.grid) as number, functionOf, scoutStride),
    stride: strideOf(objective, batch),
  }));

  const whole = logPriorOf(objective);
  const { code, prelude } = printer.finish([
    [logPrior, GLOBAL, whole],
    ...climbed.flatMap(([at, { field, axis }]) => {
      const term = expandLogarithms(axis === GLOBAL ? whole : objective.logPriors[axis]);
      const slope = derivative(field)(term);
      return [
        [priorSlopes + 8 * firstSlots[at], axis, slope],
        [priorCurvatures + 8 * firstSlots[at], axis, derivative(field)(slope)],
      ] as const;
    }),
  ]);
  const [temperature, priorWeight, power] = [
    controls.temperature,
    controls.priorWeight,
    controls.power,
  ].map((field) => layout.rowOf(field, GLOBAL));
  const { table, counts, numbers } = layout;
  const image: Image = {
    modules: { printed: new WebAssembly.Module(code), expectation: simdModule('expectation') },
    memory: layout.image(numbers),
    addresses: {
      ...{ table, counts, memory: numbers, weights, exponents, temperature, priorWeight, power },
      ...{ values, sums, priorSlopes, priorCurvatures, logPrior },
    },
    ...{ prelude, slots, batches: placed, hasSample: scoutStride > 1 },
    places: Uint32Array.from(
      parameters.flatMap((each, at) => each.units.map((unit) => firstSlots[at] + unit)),
    ),
    edges: Float64Array.from(
      parameters.flatMap(({ units: own, real }) =>
        own.map(() => EDGE * (real?.bound ?? LOGIT_BOUND)),
      ),
    ),
    orders: parameters.flatMap(({ real }, at) =>
      real?.order ? [real.order.map((unit) => firstSlots[at] + unit)] : [],
    ),
  };
  return {
    objective,
    image,
    batches: batches.map(({ grid, units: own }) => ({ grid, units: own })),
  };
}

/** A batch's lines are in the order of their scores, so every few of them are a stratified sample. */
function strideOf(objective: Objective, { units }: Batch): number {
  const { posterior, side } = objective;
  if (units.length < 2 * SAMPLED.units || climbsLatentSide(objective)) return 1;
  const { starts } = posterior.kinds.lines[otherSide(side)];
  const rarest = starts.reduce(
    (least, start, at) => Math.min(least, starts[at + 1] - start || least),
    Infinity,
  );
  const stride = Math.floor(Math.min(units.length / SAMPLED.units, rarest / SAMPLED.responses));
  return Math.max(1, stride);
}

/** Rival keys differ on many items, and so show in a sample. The optima of classes can differ too little. */
function scoutStrideOf(objective: Objective): number {
  const { graph, kinds } = objective.posterior;
  const [, respondents, items] = graph.units;
  if (objective.side !== ITEMS || climbsLatentSide(objective)) return 1;
  const stride = Math.min(items / SCOUTED.items, kinds.responses / respondents / SCOUTED.responses);
  return stride < SCOUTED.leastStride ? 1 : Math.floor(stride);
}

function climbsLatentSide({ parameters, side }: Objective): boolean {
  return parameters.some(({ axis, units }) => axis === side && units.length > 0);
}

function leafValues(firstNodes: ReadonlyMap<Grid, number>, nodes: number): Map<Node, Float64Array> {
  const all = new Map<Node, Float64Array>();
  for (const [{ leaves, size }, first] of firstNodes) {
    [...leaves].forEach(([leaf, own], at) => {
      const values = all.get(leaf) ?? new Float64Array(nodes);
      values.set(own, first);
      // The first leaf is the weight.
      if (at > 0) values.fill(own[size - 1], first + size, first + inVectors(size));
      all.set(leaf, values);
    });
  }
  return all;
}

/** Writes a batch as kernels/simd/expectation and the printed loops read it. */
function place(
  layout: Layout,
  { grid, cells, rows, pairs, entries, ends }: Batch,
  firstNode: number,
  functionOf: (formula: Expression, isPrior: boolean) => number,
  scoutStride: number,
): Omit<PlacedBatch, 'stride'> {
  const rowBytes = 8 * inVectors(grid.size);
  const runs = formulasOf(grid).flatMap((formula, kind) => {
    if (cells[kind].length === 0) return [];
    const words = new Uint32Array(2 + cells[kind].length);
    words.set([8 * firstNode, rowBytes]);
    cells[kind].forEach((word, at) => (words[2 + at] = word * (at % CELL_WORDS ? 8 : rowBytes)));
    const start = layout.put(words);
    const index = functionOf(formula, kind === grid.chances.length);
    return [{ index, start, end: start + words.byteLength }];
  });

  const padded = new Uint32Array(entries.length + 3 * ends.length);
  const lines = new Uint32Array(4 * ends.length);
  const first = layout.put(padded);
  for (let line = 0, from = 0, to = 0; line < ends.length; line++) {
    lines[4 * line] = first + 4 * to;
    while (from < ends[line]) padded[to++] = entries[from++] * rowBytes;
    to += -to & 3;
    lines[4 * line + 1] = first + 4 * to;
  }
  const address = layout.put(lines);
  const count = Math.ceil(ends.length / scoutStride);
  const lineAt = (_: number, at: number): number => lines[(at & ~3) * scoutStride + (at & 3)];
  return {
    sample: [scoutStride > 1 ? layout.put(new Uint32Array(4 * count).map(lineAt)) : address, count],
    ...{ runs, rowBytes, rows, pairCount: pairs.length / 2, lineCount: ends.length },
    pairs: layout.put(Uint32Array.from(pairs, (row) => row * rowBytes)),
    lines: address,
  };
}
