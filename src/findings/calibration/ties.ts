/** Labels whose probabilities differ by no more than a method's own noise tie, and that noise picks no answer. */
import type { ChainMoments } from '../../diagnostics/chain-moments.js';
import type { Responses } from '../../data/responses.js';
import type { Estimation } from '../../estimators/estimator.js';
import { likeliest, mean } from '../../math/vectors.js';
import { keyProbabilities } from '../answer-key.js';
import type { ItemResult } from '../result.js';

/** Whether a method's noise could explain the gap between two labels' probabilities. */
export type TieTest = (
  culture: number,
  item: number,
  leader: number,
  rival: number,
  gap: number,
) => boolean;

/** However noisy a run, a wider gap is no tie. */
const WIDEST_TIE = 0.05;
/** What a search leaves when it has met its stopping rule, in a probability or in its objective. */
export const STOPPING_NOISE = 0.002;
const ROUNDING = 1e-6;
const STANDARD_ERRORS = 4;
/** Fewer chains than this say too little of their own error, so it is widened. */
const FEWEST_CHAINS = 16;

/** @param events Each chain's own probabilities. */
export function tiesOfChains(data: Responses, { chains, means }: ChainMoments): TieTest {
  return (culture, item, leader, rival, gap) => {
    if (gap > WIDEST_TIE || chains === 1) return gap <= WIDEST_TIE;
    let squares = 0;
    for (let chain = 0; chain < chains; chain++) {
      const own = keyProbabilities(data, (at) => means[at * chains + chain], culture, item);
      squares += (own[leader] - own[rival] - gap) ** 2;
    }
    const error = Math.sqrt(squares / (chains * (chains - 1)));
    return gap <= STANDARD_ERRORS * Math.max(1, Math.sqrt(FEWEST_CHAINS / chains)) * error;
  };
}

/** Among optima that are equally good, too, only the seed chooses. */
export function tiesOfEstimation(
  data: Responses,
  { modes = [], search, filter }: Estimation,
): TieTest {
  // A search that never computes its objective climbs by random draws.
  const ofSearch = search?.objective === null ? WIDEST_TIE : STOPPING_NOISE;
  const noise = filter ? STANDARD_ERRORS / Math.sqrt(filter.particles) : ofSearch;
  const equals = modes.filter(
    ({ optimum }) =>
      (search?.objective ?? NaN) - (search?.optima[optimum].objective ?? NaN) < STOPPING_NOISE,
  );
  return (culture, item, _leader, rival, gap) =>
    gap <= Math.min(noise, WIDEST_TIE) ||
    equals.some(
      ({ probabilities }) =>
        likeliest(keyProbabilities(data, (at) => probabilities[at], culture, item)) === rival,
    );
}

/** Gives those that tie with the likeliest label their mean, in place. */
export function levelTies(
  probabilities: Float64Array,
  isTie?: (leader: number, rival: number, gap: number) => boolean,
): void {
  const leader = likeliest(probabilities);
  const tied: number[] = [];
  for (let label = 0; label < probabilities.length; label++) {
    const gap = probabilities[leader] - probabilities[label];
    if (gap <= ROUNDING || isTie?.(leader, label, gap)) tied.push(label);
  }
  if (tied.length === 1) return;
  const level = mean(tied.map((label) => probabilities[label]));
  for (const label of tied) probabilities[label] = level;
}

/** Of labels that tie, the answer is the majority's if that is one, and otherwise the first. */
export function setAnswer(
  item: Pick<ItemResult, 'answer' | 'tie' | 'majority'>,
  labels: readonly string[],
  probabilities: Float64Array,
): void {
  const first = likeliest(probabilities);
  const most = probabilities[first];
  item.tie = probabilities.includes(most, first + 1)
    ? labels.filter((_, label) => probabilities[label] === most)
    : null;
  item.answer = item.tie?.find((label) => label === item.majority) ?? labels[first];
}
