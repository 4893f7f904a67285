/** A fitted test as tables over a grid of abilities. The rest of this folder sees the model only through them. */
import { levelsOf, lineLength, type Responses } from '../../data/responses.js';
import { normalize } from '../../math/special.js';
import type { Expression } from '../../model/expression.js';
import type { Point } from '../../model/point.js';

export interface Population {
  readonly mean: number;
  readonly sd: number;
}

/** Each array runs over the nodes. An item's score is its level, counted from 0. */
export interface ItemCurves {
  /** The label of each level. */
  readonly labels: readonly number[];
  /** By level: its chance, the logarithm of that, and the slope of the logarithm. */
  readonly chances: readonly Float64Array[];
  readonly logs: readonly Float64Array[];
  readonly slopes: readonly Float64Array[];
  /** Of the score. */
  readonly mean: Float64Array;
  readonly variance: Float64Array;
  readonly information: Float64Array;
}

export interface Scale {
  readonly data: Responses;
  /** Evenly spaced. */
  readonly nodes: Float64Array;
  /** For each group, the weights of the nodes. */
  readonly priors: readonly Float64Array[];
  readonly items: readonly ItemCurves[];
}

/** In standard deviations. */
const REACH = 6;
/** To a standard deviation. Long tests have more, as their posteriors are narrower. */
const NODES = { fewest: 5, most: 25 };
const NUDGE = 1e-5;
const LEAST_CHANCE = 1e-12;

/** @param pointAt The estimates, with one respondent at each of these abilities. */
export function tabulate(
  data: Responses,
  chances: readonly Expression[],
  populations: readonly Population[],
  pointAt: (abilities: Float64Array) => Point,
): Scale {
  const nodes = nodesFor(data, populations);
  const [readers, nudged] = [nodes, nodes.map((node) => node + NUDGE)]
    .map(pointAt)
    .map((point) => chances.map((chance) => point.reader(chance)));
  const items = data.items.map((_, item): ItemCurves => {
    const labels = levelsOf(data, item);
    const [at, beside] = [readers, nudged].map((own) =>
      labels.map((label) => nodes.map((_, node) => Math.max(LEAST_CHANCE, own[label](node, item)))),
    );
    const slopes = at.map((row, level) =>
      row.map((chance, node) => Math.log(beside[level][node] / chance) / NUDGE),
    );
    const expect = (valueOf: (level: number, node: number) => number): Float64Array =>
      nodes.map((_, node) =>
        at.reduce((sum, row, level) => sum + row[node] * valueOf(level, node), 0),
      );
    const mean = expect((level) => level);
    return {
      ...{ labels, chances: at, logs: at.map((row) => row.map(Math.log)), slopes, mean },
      variance: expect((level, node) => (level - mean[node]) ** 2),
      information: expect((level, node) => slopes[level][node] ** 2),
    };
  });
  const priors = populations.map(({ mean, sd }) =>
    Float64Array.from(
      normalize(Array.from(nodes, (node) => -(((node - mean) / sd) ** 2) / 2)).weights,
    ),
  );
  return { data, nodes, priors, items };
}

function nodesFor(
  { byRespondent, respondents }: Responses,
  populations: readonly Population[],
): Float64Array {
  const longest = respondents.reduce(
    (most, _, line) => Math.max(most, lineLength(byRespondent, line)),
    0,
  );
  const density = Math.min(NODES.most, Math.max(NODES.fewest, Math.sqrt(longest) / 2));
  const low = Math.min(...populations.map(({ mean, sd }) => mean - REACH * sd));
  const high = Math.max(...populations.map(({ mean, sd }) => mean + REACH * sd));
  const spacing = Math.min(...populations.map(({ sd }) => sd)) / density;
  const steps = Math.round(Math.min((high - low) / spacing, 4 * REACH * NODES.most));
  return Float64Array.from({ length: steps + 1 }, (_, node) => low + ((high - low) * node) / steps);
}

export function groupOf({ groups }: Responses, respondent: number): number {
  return groups ? groups.ofRespondent[respondent] : 0;
}
