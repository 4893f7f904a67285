/** The checks that one replicate of all the responses serves: eqs. 20 and 22, and two of the whole table. */
import type { Responses } from '../../data/responses.js';
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { allUnits } from '../formulas/rows.js';
import { setUpKernel } from '../kernel.js';
import {
  BYTES_PER_LINE,
  COST_PER_LINE,
  shareDraws,
  weighLines,
  type CheckContext,
} from '../share-draws.js';
import { compare, type Compared } from './comparison.js';
import { Correlations, eigenvalueRatio } from './correlations.js';
import type { Subsample } from './draw-keys.js';
import { varianceOfItemVariances } from './item-variance.js';
import type { MatrixPanel } from './matrix-panel.js';
import { Replicator, type Replicated } from './replicator.js';
import { createTallies, MISFIT_UNITS, PROBABILITY_UNITS, type Tallies } from './tallies.js';

export interface ResponseChecks {
  /** How many were checked. A time limit can make them fewer than the subsample's. */
  readonly draws: number;
  /**
   * For each response, in the order of `byItem`: the chance that a replicate repeats it. That is
   * both its fitted probability and its p-value (eq. 20).
   */
  readonly responsePValues: Float32Array;
  /** Of the deviance (eq. 22). */
  readonly pValue: number;
  readonly respondentPValues: Float64Array;
  /** This and the other figures of items are `[class][item]`. */
  readonly itemPValues: Float64Array;
  /** Of agreement with the key beyond chance. */
  readonly discriminationPValues: Float64Array;
  /** For each respondent, the posterior probability that they know little. */
  readonly ignorance: Float64Array;
  /** For each item, its mean G² over thirds of ability. */
  readonly itemMisfits: Float64Array;
  /** For each item, the mean number of responses from the class's members. */
  readonly itemResponses: Float64Array;
  readonly itemVariance: Compared | null;
  readonly eigenvalues: { readonly leading: number[]; readonly ratio: Compared } | null;
}

const REPLICATOR = { module: 'checks/predictive/replicator.js', type: Replicator };

const LEADING_EIGENVALUES = 10;
/** A correlation, with its part in finding the eigenvalues, takes as long as this many responses. */
const COST_PER_CORRELATION = 3;
const BYTES_PER_RESPONSE = 4;

export async function checkResponses(
  data: Responses,
  subsample: Subsample,
  panel: MatrixPanel | null,
  context: CheckContext,
): Promise<ResponseChecks> {
  const { byItem } = data;
  const { layout } = subsample;
  const { draws, tallies, replicated } = await replicate(data, subsample, panel, context);
  const shares = (counts: Uint16Array): Float64Array =>
    new Float64Array(counts).map((count) => count / draws);
  const sharesOfRest = (counts: Uint16Array): Float64Array =>
    shares(counts.map((count) => draws - count));
  const [isWorse, itemVariances, ratios] = [
    replicated.isWorse,
    replicated.itemVariance,
    replicated.eigenvalueRatio,
  ].map((all) => all.subarray(0, draws));

  const itemVariance = varianceOfItemVariances(byItem);
  const listed = Math.max(LEADING_EIGENVALUES, layout.classes + 1);
  const leading = panel && new Correlations(panel, layout).eigenvalues(panel.kinds, listed);
  return {
    draws,
    responsePValues: meanProbabilities(tallies.responseProbability, draws),
    pValue: isWorse.filter((each) => each === 0).length / draws,
    respondentPValues: sharesOfRest(tallies.respondentWorse),
    itemPValues: sharesOfRest(tallies.itemWorse),
    discriminationPValues: shares(tallies.discrimination),
    ignorance: shares(tallies.ignorance),
    itemMisfits: tallies.itemMisfit.map((sum) => sum / (draws * MISFIT_UNITS)),
    itemResponses: tallies.itemResponses.map((sum) => sum / draws),
    itemVariance: Number.isNaN(itemVariance) ? null : compare(itemVariance, itemVariances, 'high'),
    eigenvalues: leading && {
      leading,
      ratio: compare(eigenvalueRatio(leading, layout.classes), ratios, 'low'),
    },
  };
}

async function replicate(
  { byItem, count }: Responses,
  subsample: Subsample,
  panel: MatrixPanel | null,
  context: CheckContext,
): Promise<{ draws: number; tallies: Tallies; replicated: Replicated }> {
  const draws = subsample.picks.length;
  const replicated = {
    isWorse: sharedArray(Float64Array, draws),
    itemVariance: sharedArray(Float64Array, draws),
    eigenvalueRatio: sharedArray(Float64Array, draws),
  };
  const tallies = createTallies(subsample.layout, count);
  const lines = weighLines(subsample.layout);
  const correlations = (panel?.respondents.length ?? 0) ** 2 / 2;
  const units = {
    [RESPONDENTS]: allUnits(subsample.layout.respondents),
    [ITEMS]: allUnits(byItem.count),
  };
  const setup = setUpKernel(subsample, units, BYTES_PER_LINE * lines);
  const { lanes } = setup;
  const batches = await shareDraws(
    REPLICATOR,
    { ...setup, byItem, panel, tallies, replicated },
    {
      draws: Math.ceil(draws / lanes),
      costPerDraw: lanes * (count + COST_PER_LINE * lines + COST_PER_CORRELATION * correlations),
      bytesPerThread: BYTES_PER_RESPONSE * count + lanes * BYTES_PER_LINE * lines,
    },
    context,
  );
  return { draws: Math.min(draws, batches * lanes), tallies, replicated };
}

/** In place. Never 0: a sum that was rounded away counts as one unit. */
function meanProbabilities(sums: Uint32Array, draws: number): Float32Array {
  const means = new Float32Array(sums.buffer, sums.byteOffset, sums.length);
  for (let index = 0; index < sums.length; index++)
    means[index] = Math.max(1, sums[index]) / (draws * PROBABILITY_UNITS);
  return means;
}
