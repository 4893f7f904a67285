/**
 * All that a normal model can see of the responses. Respondents of one group who answered the same items
 * have one mean and one scatter matrix, so complete data costs the same at any size.
 */
import { lineLength, type Responses } from '../../data/responses.js';
import type { FactorSpecification } from '../../models/factor/specification.js';

/** On the items' standard scales. */
export interface Pattern {
  readonly group: number;
  readonly items: Uint32Array;
  readonly respondents: number[];
  readonly mean: Float64Array;
  /** Their outer products add up to the scatter about the mean. There are no more of them than items. */
  readonly deviations: Float64Array[];
}

type Scales = Pick<FactorSpecification, 'centres' | 'scales'>;

/** The scales follow from the responses, and several steps of a fit want these. */
const known = new WeakMap<Responses, Pattern[]>();

export function patternsOf(data: Responses, scales: Scales): Pattern[] {
  const patterns = known.get(data) ?? findPatterns(data, scales);
  known.set(data, patterns);
  return patterns;
}

function findPatterns(data: Responses, scales: Scales): Pattern[] {
  const { starts, others } = data.byRespondent;
  const patterns = new Map<string, Pattern>();
  for (const respondent of data.respondents.keys()) {
    const items = others.subarray(starts[respondent], starts[respondent + 1]);
    const group = data.groups?.ofRespondent[respondent] ?? 0;
    const key = `${group}:${items.length === data.items.length && items.every(isOwnPlace) ? 'all' : items.join()}`;
    const pattern = patterns.get(key) ?? {
      ...{ group, items, respondents: [], deviations: [] },
      mean: new Float64Array(items.length),
    };
    patterns.set(key, pattern);
    // Welford's update.
    const [row, count] = [
      standardRow(data, scales, respondent),
      pattern.respondents.push(respondent),
    ];
    const { mean } = pattern;
    for (let at = 0; at < row.length; at++) {
      const distance = row[at] - mean[at];
      mean[at] += distance / count;
      row[at] = distance * Math.sqrt(1 - 1 / count);
    }
    absorb(pattern.deviations, row);
  }
  return [...patterns.values()].map((own) => ({
    ...own,
    deviations: own.deviations.filter(Boolean),
  }));
}

function isOwnPlace(item: number, at: number): boolean {
  return item === at;
}

export function standardRow(
  { byRespondent }: Responses,
  { centres, scales }: Scales,
  respondent: number,
): Float64Array {
  const { starts, others, numbers = new Float64Array() } = byRespondent;
  const [row, first] = [new Float64Array(lineLength(byRespondent, respondent)), starts[respondent]];
  for (let at = 0; at < row.length; at++)
    row[at] = (numbers[first + at] - centres[others[first + at]]) / scales[others[first + at]];
  return row;
}

/** By Givens rotations, into a triangle whose rows stand at the place of their first entry. */
function absorb(triangle: (Float64Array | undefined)[], row: Float64Array): void {
  for (let first = 0; first < row.length; first++) {
    if (row[first] === 0) continue;
    const own = triangle[first];
    if (own === undefined) {
      triangle[first] = row.fill(0, 0, first);
      return;
    }
    const length = Math.sqrt(own[first] * own[first] + row[first] * row[first]);
    const [cosine, sine] = [own[first] / length, row[first] / length];
    for (let at = first; at < row.length; at++) {
      const was = own[at];
      own[at] = cosine * was + sine * row[at];
      row[at] = cosine * row[at] - sine * was;
    }
  }
}

export function itemMoments(
  patterns: readonly Pattern[],
  size: number,
): Record<'counts' | 'means' | 'variances', Float64Array> {
  const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(size));
  for (const {
    items,
    respondents: { length },
    mean,
    deviations,
  } of patterns) {
    items.forEach((item, place) => {
      counts[item] += length;
      sums[item] += length * mean[place];
      squares[item] += deviations.reduce(
        (sum, row) => sum + row[place] ** 2,
        length * mean[place] ** 2,
      );
    });
  }
  const means = sums.map((sum, item) => sum / counts[item]);
  return {
    counts,
    means,
    variances: squares.map((sum, item) => sum / counts[item] - means[item] ** 2),
  };
}

/** What turns a log-likelihood on the standard scales, without its 2π, into that of the responses. */
export function logConstant({ byItem }: Responses, { scales }: Scales): number {
  const unit = Math.sqrt(2 * Math.PI);
  return scales.reduce(
    (sum, scale, item) => sum - lineLength(byItem, item) * Math.log(unit * scale),
    0,
  );
}
