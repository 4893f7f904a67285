/** Sets what an engine's likelihood kernels give beside the model's own float64 figures. */
import { forEachInLine, lineLength, type Responses } from '../data/responses.js';
import { logAddExp } from '../math/special.js';
import { given } from '../model/algebra.js';
import { ITEMS, RESPONDENTS, type Axis } from '../model/expression.js';
import type { Graph } from '../model/graph.js';
import { Point } from '../model/point.js';
import { logLikelihoods } from '../model/reference.js';
import type { Model } from '../models/model.js';
import type { Engine, Evaluation, Probe } from './engine.js';

/** One figure of one probe. It is a logarithm, even for a probability. */
export interface Comparison {
  readonly what: keyof Evaluation;
  readonly actual: number;
  readonly expected: number;
  /** Rounding grows with these two: the responses behind it, and the size of the logarithms. */
  readonly responses: number;
  readonly magnitude: number;
}

export async function compareWithFloat64(
  engine: Engine,
  model: Model,
  probes: readonly Probe[],
): Promise<Comparison[]> {
  const evaluations = await engine.evaluate(model, probes);
  return probes.flatMap((probe, index) => compareProbe(model, probe, evaluations[index]));
}

function compareProbe(
  { data, posterior: { graph } }: Model,
  probe: Probe,
  evaluation: Evaluation,
): Comparison[] {
  const comparisons: Comparison[] = [];
  const note = (
    what: keyof Evaluation,
    actual: number,
    expected: number,
    responses: number,
    magnitude: number,
  ): void => {
    comparisons.push({ what, actual, expected, responses, magnitude });
  };

  const current = pointOf(graph, probe);
  const rows = [current, pointOf(graph, probe, RESPONDENTS)].map((point) =>
    logLikelihoods(point, data, RESPONDENTS),
  );
  for (const row of data.respondents.keys()) {
    const [before, after] = rows.map((each) => each[row]);
    const length = lineLength(data.byRespondent, row);
    note('rowLogLikelihood', evaluation.rowLogLikelihood[row], before, length, -before);
    note('rowLogRatio', evaluation.rowLogRatio[row], after - before, length, -before - after);
  }

  const columns = [current, pointOf(graph, probe, ITEMS)].map((point) => jointOf(point, data));
  for (const item of data.items.keys()) {
    const [before, after] = columns.map(([no, yes]) => logAddExp(no[item], yes[item]));
    const logOdds = columns[0][1][item] - columns[0][0][item];
    const length = lineLength(data.byItem, item);
    const size = Math.abs(logOdds) - before;
    note('discreteLogOdds', evaluation.discreteLogOdds[item], logOdds, length, size);
    note('columnLogRatio', evaluation.columnLogRatio[item], after - before, length, size - after);
  }

  const cells = evaluation.responseProbability;
  for (let row = 0, cell = 0; cells && row < data.respondents.length; row++) {
    forEachInLine(data.byRespondent, row, (item, label) => {
      const expected = Math.log(current.reader(graph.response[label])(row, item));
      note('responseProbability', Math.log(cells[cell++]), expected, 1, 0);
    });
  }
  return comparisons;
}

/** @param moved The side that takes its proposed values. */
function pointOf(graph: Graph, probe: Probe, moved?: Axis): Point {
  const point = new Point(graph);
  for (const { name, field, axis } of [...graph.reals, ...graph.discretes]) {
    const state = new Map<string, number | ArrayLike<number>>(
      Object.entries({ ...probe.current, ...(axis === moved && probe.proposed) }),
    );
    const values = state.get(name) ?? [];
    point.set(field, Float64Array.from(typeof values === 'number' ? [values] : values));
  }
  return point;
}

/** `[value][item]`: the log probability of the items' discrete variable, together with their responses. */
function jointOf(point: Point, data: Responses): Float64Array[] {
  const { response, discretes } = point.graph;
  const [{ field, logPrior, chances }] = discretes;
  return chances.map((_, value) => {
    const fixed = given(field, value);
    const prior = point.reader(fixed(logPrior));
    const columns = logLikelihoods(point, data, ITEMS, response.map(fixed));
    return columns.map((sum, item) => sum + prior(0, item));
  });
}
