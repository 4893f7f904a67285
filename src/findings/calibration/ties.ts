/** Labels whose probabilities differ by no more than a method's own noise tie, and that noise picks no answer. */
import type { ChainMoments } from '../../diagnostics/chain-moments.js';
import type { Responses } from '../../data/responses.js';
import { keyProbabilities, likeliest } from '../answer-key.js';
import type { ItemResult } from '../result.js';

/** How far noise may have set two labels' probabilities apart. */
export type Noise = (culture: number, item: number, labels: readonly [number, number]) => number;

/** However noisy a run, a wider gap is no tie. */
export const WIDEST_TIE = 0.05;
const ROUNDING = 1e-6;
const STANDARD_ERRORS = 4;
/** Fewer chains than this say too little of their own error. */
const FEWEST_CHAINS = 16;

/** @param events Each chain's own probabilities. */
export function noiseOfChains(data: Responses, { chains, means }: ChainMoments): Noise {
  return (culture, item, [first, second]) => {
    let [sum, squares] = [0, 0];
    for (let chain = 0; chain < chains; chain++) {
      const own = keyProbabilities(data, (at) => means[at * chains + chain], culture, item);
      sum += own[first] - own[second];
      squares += (own[first] - own[second]) ** 2;
    }
    if (chains === 1) return WIDEST_TIE;
    const error = Math.sqrt(Math.max(0, squares - (sum * sum) / chains) / (chains * (chains - 1)));
    return STANDARD_ERRORS * Math.max(1, Math.sqrt(FEWEST_CHAINS / chains)) * error;
  };
}

/** Gives those that tie with the likeliest label their mean. */
export function levelTies(
  probabilities: readonly number[],
  noise: (labels: readonly [number, number]) => number,
): number[] {
  const leader = likeliest(probabilities);
  const isTied = probabilities.map((probability, label) => {
    const gap = probabilities[leader] - probability;
    return (
      gap <= ROUNDING || (probability > 0 && gap <= WIDEST_TIE && gap <= noise([leader, label]))
    );
  });
  const tied = probabilities.filter((_, label) => isTied[label]);
  const mean = tied.reduce((sum, probability) => sum + probability) / tied.length;
  return probabilities.map((probability, label) => (isTied[label] ? mean : probability));
}

/** Of labels that tie, the answer is the majority's if that is one, and otherwise the first. */
export function answerOf(
  labels: readonly string[],
  probabilities: readonly number[],
  majority: string | null,
): Pick<ItemResult, 'answer' | 'tie'> {
  const most = Math.max(...probabilities);
  const leaders = labels.filter((_, label) => probabilities[label] === most);
  return {
    answer: leaders.find((label) => label === majority) ?? leaders[0],
    tie: leaders.length > 1 ? leaders : null,
  };
}
