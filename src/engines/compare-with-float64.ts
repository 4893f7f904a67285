/** Sets what an engine's likelihood kernels give beside the model's own float64 figures. */
import { forEachInLine, lineLength } from '../data/responses.js';
import {
  keyLogOdds,
  marginalColumnLogLikelihood,
  responseProbability,
  rowLogLikelihood,
} from '../models/gcm/likelihood.js';
import type { GcmModel } from '../models/gcm/model.js';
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
  model: GcmModel,
  probes: readonly Probe[],
): Promise<Comparison[]> {
  const evaluations = await engine.evaluate(model, probes);
  return probes.flatMap((probe, index) => compareProbe(model, probe, evaluations[index]));
}

function compareProbe(
  { data }: GcmModel,
  { current, proposed }: Probe,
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

  const newRows = { ...current, ability: proposed.ability, bias: proposed.bias };
  for (const row of data.respondents.keys()) {
    const before = rowLogLikelihood(data, current, row);
    const after = rowLogLikelihood(data, newRows, row);
    const length = lineLength(data.byRespondent, row);
    note('rowLogLikelihood', evaluation.rowLogLikelihood[row], before, length, -before);
    note('rowLogRatio', evaluation.rowLogRatio[row], after - before, length, -before - after);
  }

  const newColumns = { ...current, difficulty: proposed.difficulty };
  for (const item of data.items.keys()) {
    const before = marginalColumnLogLikelihood(data, current, item);
    const after = marginalColumnLogLikelihood(data, newColumns, item);
    const logOdds = keyLogOdds(data, current, item);
    const length = lineLength(data.byItem, item);
    const size = Math.abs(logOdds) - before;
    note('keyLogOdds', evaluation.keyLogOdds[item], logOdds, length, size);
    note('columnLogRatio', evaluation.columnLogRatio[item], after - before, length, size - after);
  }

  const cells = evaluation.responseProbability;
  for (let row = 0, cell = 0; cells && row < data.respondents.length; row++) {
    forEachInLine(data.byRespondent, row, (item, label) => {
      const expected = Math.log(responseProbability(current, row, item, label, current.key[item]));
      note('responseProbability', Math.log(cells[cell++]), expected, 1, 0);
    });
  }
  return comparisons;
}
