/** Scores the consensus against true values that the fit never saw. */
import { levelValues } from '../../data/levels.js';
import { correlation, mean } from '../../math/vectors.js';
import type { Truth } from '../../options/truth.js';
import { figure } from '../estimates.js';
import type { RatedResult, TruthScore } from './result.js';

export function scoreTruth({ items, data, model }: RatedResult, { labels }: Truth): TruthScore {
  const levels = levelValues(data);
  const scored = items.flatMap((item, at) =>
    labels[at] === null ? [] : { ...item, given: Number(labels[at]) },
  );
  const given = scored.map((item) => item.given);
  const errorOf = (values: readonly number[]): number =>
    mean(values.map((value, at) => Math.abs(value - given[at])));
  const sign = model === 'ranking' ? -1 : 1;
  const means = scored.map(({ meanResponse }) => meanResponse ?? NaN);
  return {
    items: scored.length,
    correlation: figure(
      sign *
        correlation(
          scored.map(({ truth }) => truth.mean),
          given,
        ),
    ),
    error: errorOf(
      scored.map(({ answer }) =>
        typeof answer === 'number' ? answer : levels[data.labels.indexOf(answer)],
      ),
    ),
    means: { correlation: figure(correlation(means, given)), error: figure(errorOf(means)) },
  };
}
