/**
 * Each response beside what the respondent's other responses predict of it. If the model is right, it is a
 * draw from that prediction, whatever is missing. That cannot be said of a residual at the estimated ability.
 */
import { forEachInLine, lineLength } from '../../data/responses.js';
import { groupOf, type Scale } from './scale.js';

/** One item's responses, from those who were examined. */
export interface Column {
  count: number;
  readonly respondent: Uint32Array;
  readonly score: Uint8Array;
  /** The mean ability given the other responses, and then each level's chance. */
  readonly rest: Float32Array;
  readonly chances: readonly Float32Array[];
  /** The score less its mean, and its variance, under those chances. */
  readonly residual: Float32Array;
  readonly variance: Float32Array;
  /** Given all responses: the residual's mean, and how far the expected score moves with the ability. */
  readonly leftOver: Float32Array;
  readonly drift: Float32Array;
  /** Sums over the responses, each averaged over the ability's posterior. */
  readonly sums: { squares: number; variances: number; standardised: number };
}

export interface Residuals {
  readonly columns: readonly Column[];
  readonly examined: number;
  /** The marginal one, of those who were examined. */
  readonly logLikelihood: number;
}

/** Responses to examine. More would only make flaws significant that are too small to matter. */
const BUDGET = { perItem: 3000, most: 1_000_000 };
/** Nodes whose logarithm is this far under the posterior's peak are passed over. Leaving a response out can lift one by 28. */
const NEGLIGIBLE = 40;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export function residualsOf(scale: Scale): Residuals {
  const { data, nodes, items } = scale;
  const examined = chooseRespondents(scale);
  const counts = new Uint32Array(items.length);
  for (const respondent of examined)
    forEachInLine(data.byRespondent, respondent, (item) => counts[item]++);
  const columns = items.map(({ labels }, item) => emptyColumn(counts[item], labels.length));

  const logPriors = scale.priors.map((weights) => weights.map(Math.log));
  const weights = new Float64Array(nodes.length);
  let logLikelihood = 0;
  for (const respondent of examined) {
    weights.set(logPriors[groupOf(data, respondent)]);
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      const logs = items[item].logs[items[item].labels.indexOf(label)];
      for (let node = 0; node < logs.length; node++) weights[node] += logs[node];
    });
    const posterior = posteriorOf(weights, nodes);
    logLikelihood += posterior.logTotal;
    forEachInLine(data.byRespondent, respondent, (item, label) => {
      const column = columns[item];
      column.respondent[column.count] = respondent;
      column.score[column.count] = items[item].labels.indexOf(label);
      fillNext(column, items[item], posterior);
    });
  }
  return { columns, examined: examined.length, logLikelihood };
}

/** An even sample of each group, so that a small one is examined whole. */
function chooseRespondents({ data, priors }: Scale): number[] {
  const budget =
    Math.min(BUDGET.most, BUDGET.perItem * data.items.length) / Math.max(1, priors.length / 2);
  const [responses, seen] = [priors.map(() => 0), priors.map(() => 0)];
  const all = [...data.respondents.keys()].filter(
    (each) => lineLength(data.byRespondent, each) > 0,
  );
  for (const each of all) responses[groupOf(data, each)] += lineLength(data.byRespondent, each);
  return all.filter((each) => {
    const group = groupOf(data, each);
    return (seen[group]++ * GOLDEN_RATIO) % 1 < budget / responses[group];
  });
}

function emptyColumn(length: number, levels: number): Column {
  const row = (): Float32Array => new Float32Array(length);
  return {
    count: 0,
    respondent: new Uint32Array(length),
    score: new Uint8Array(length),
    rest: row(),
    chances: Array.from({ length: levels }, row),
    residual: row(),
    variance: row(),
    leftOver: row(),
    drift: row(),
    sums: { squares: 0, variances: 0, standardised: 0 },
  };
}

type Posterior = Readonly<
  Record<'weights' | 'nodes', Float64Array> &
    Record<'first' | 'end' | 'mean' | 'sd' | 'logTotal', number>
>;

/** @param weights Logarithms, which become the weights. */
function posteriorOf(weights: Float64Array, nodes: Float64Array): Posterior {
  let [peak, first, end] = [-Infinity, 0, nodes.length];
  for (const value of weights) peak = Math.max(peak, value);
  while (weights[first] < peak - NEGLIGIBLE) first++;
  while (weights[end - 1] < peak - NEGLIGIBLE) end--;
  let [total, mean, square] = [0, 0, 0];
  for (let node = first; node < end; node++)
    total += weights[node] = Math.exp(weights[node] - peak);
  for (let node = first; node < end; node++) {
    weights[node] /= total;
    mean += weights[node] * nodes[node];
    square += weights[node] * nodes[node] ** 2;
  }
  const sd = Math.sqrt(Math.max(square - mean ** 2, 1e-12));
  return { weights, nodes, first, end, mean, sd, logTotal: peak + Math.log(total) };
}

function fillNext(column: Column, curves: Scale['items'][number], posterior: Posterior): void {
  const { weights, nodes, first, end } = posterior;
  const at = column.count++;
  const score = column.score[at];
  const given = curves.chances[score];
  let total = 0,
    rest = 0,
    leftOver = 0,
    drift = 0,
    squares = 0,
    variances = 0,
    standardised = 0;
  for (let node = first; node < end; node++) {
    const weight = weights[node];
    const residual = score - curves.mean[node];
    total += weight / given[node];
    rest += (weight / given[node]) * nodes[node];
    leftOver += weight * residual;
    drift += weight * residual * (posterior.mean - nodes[node]);
    squares += weight * residual * residual;
    variances += weight * curves.variance[node];
    standardised += (weight * residual * residual) / curves.variance[node];
  }
  let mean = 0,
    square = 0;
  for (let level = 0; level < curves.chances.length; level++) {
    const chances = curves.chances[level];
    let chance = 0;
    for (let node = first; node < end; node++)
      chance += (weights[node] * chances[node]) / given[node];
    column.chances[level][at] = chance /= total;
    mean += chance * level;
    square += chance * level * level;
  }
  column.rest[at] = rest / total;
  column.residual[at] = score - mean;
  column.variance[at] = square - mean * mean;
  column.leftOver[at] = leftOver;
  column.drift[at] = drift / posterior.sd;
  column.sums.squares += squares;
  column.sums.variances += variances;
  column.sums.standardised += standardised;
}
