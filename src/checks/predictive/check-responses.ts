/** The checks that one replicate of all the responses serves: eqs. 20 and 22, and two of the whole table. */
import { labelCount, YES, type Lines, type Responses } from '../../data/responses.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { compare, TIE, type Compared } from './comparison.js';
import { Correlations, eigenvalueRatio } from './correlations.js';
import { varianceOfItemVariances } from './item-variance.js';
import type { MatrixPanel } from './matrix-panel.js';
import type { Subsample } from './odds.js';
import { Replicator, type Replicated } from './replicator.js';
import { BYTES_PER_LINE, COST_PER_LINE, shareDraws, type CheckContext } from './share-draws.js';
import {
  addTallies,
  createTallies,
  MISFIT_UNITS,
  PROBABILITY_UNITS,
  type Tallies,
} from './tallies.js';

export interface ResponseChecks {
  /**
   * For each response, in the order of `byItem`: the chance that a replicate repeats it. That is
   * both its fitted probability and its p-value (eq. 20).
   */
  readonly responsePValues: Float32Array;
  /** Of the deviance (eq. 22). */
  readonly pValue: number;
  readonly respondentPValues: Float64Array;
  readonly itemPValues: Float64Array;
  /** Of hit rate minus false-alarm rate. */
  readonly discriminationPValues: Float64Array;
  /** For each respondent, the posterior probability that they know little. */
  readonly ignorance: Float64Array;
  /** For each item, its mean G² over thirds of ability. */
  readonly itemMisfits: Float64Array;
  readonly itemVariance: Compared | null;
  readonly eigenvalues: { readonly leading: number[]; readonly ratio: Compared } | null;
}

const REPLICATOR = { module: 'checks/predictive/replicator.js', type: Replicator };

const LEADING_EIGENVALUES = 10;
/** A correlation, with its part in finding the eigenvalues, takes as long as this many responses. */
const COST_PER_CORRELATION = 3;
const BYTES_PER_RESPONSE = 5;

export async function checkResponses(
  data: Responses,
  subsample: Subsample,
  panel: MatrixPanel | null,
  context: CheckContext,
): Promise<ResponseChecks> {
  const { byItem } = data;
  const draws = subsample.picks.length;
  const { tallies, replicated } = await replicate(data, subsample, panel, context);
  const shares = (counts: Uint16Array): Float64Array =>
    new Float64Array(counts).map((count) => count / draws);

  const yesCounts = new Uint32Array(byItem.count).map((_, item) => labelCount(byItem, item, YES));
  const itemVariance = varianceOfItemVariances(byItem, yesCounts);
  const leading =
    panel && new Correlations(panel).eigenvalues(observedLabels(byItem), LEADING_EIGENVALUES);
  return {
    responsePValues: meanProbabilities(tallies.responseProbability, draws),
    pValue: replicated.excessDeviance.filter((excess) => excess >= -TIE).length / draws,
    respondentPValues: shares(tallies.respondentDeviance),
    itemPValues: shares(tallies.itemDeviance),
    discriminationPValues: shares(tallies.discrimination),
    ignorance: shares(tallies.ignorance),
    itemMisfits: tallies.itemMisfit.map((sum) => sum / (draws * MISFIT_UNITS)),
    itemVariance: Number.isNaN(itemVariance)
      ? null
      : compare(itemVariance, replicated.itemVariance, 'high'),
    eigenvalues: leading && {
      leading,
      ratio: compare(eigenvalueRatio(leading), replicated.eigenvalueRatio, 'low'),
    },
  };
}

async function replicate(
  { byRespondent, byItem, count }: Responses,
  subsample: Subsample,
  panel: MatrixPanel | null,
  context: CheckContext,
): Promise<{ tallies: Tallies; replicated: Replicated }> {
  const draws = subsample.picks.length;
  const replicated = {
    excessDeviance: sharedArray(Float64Array, draws),
    itemVariance: sharedArray(Float64Array, draws),
    eigenvalueRatio: sharedArray(Float64Array, draws),
  };
  const parts: Tallies[] = [];
  const lines = byRespondent.count + byItem.count;
  const correlations = (panel?.respondents.length ?? 0) ** 2 / 2;
  await shareDraws(
    REPLICATOR,
    () => {
      const tallies = createTallies(byRespondent.count, byItem);
      parts.push(tallies);
      return { subsample, byRespondent, byItem, panel, tallies, replicated };
    },
    {
      draws,
      costPerDraw: count + COST_PER_LINE * lines + COST_PER_CORRELATION * correlations,
      bytesPerThread: BYTES_PER_RESPONSE * count + BYTES_PER_LINE * lines,
    },
    context,
  );
  return { tallies: parts.reduce(addTallies), replicated };
}

/** Never 0: a sum that was rounded away counts as one unit. */
function meanProbabilities(sums: Uint32Array, draws: number): Float32Array {
  const means = new Float32Array(sums.length);
  for (let index = 0; index < sums.length; index++)
    means[index] = Math.max(1, sums[index]) / (draws * PROBABILITY_UNITS);
  return means;
}

function observedLabels({ count, starts, others }: Lines): Uint8Array {
  const labels = new Uint8Array(others.length);
  for (let item = 0; item < count; item++)
    labels.fill(YES, starts[2 * item + YES], starts[2 * item + YES + 1]);
  return labels;
}
