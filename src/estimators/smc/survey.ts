/** Looks for the posterior's modes, by short chains that each start with one respondent as the expert. */
import { labelCount, lineLength, type Responses } from '../../data/responses.js';
import { mean } from '../../math/vectors.js';
import type { Model } from '../../models/model.js';
import { warmupWindows } from '../../sampling/schedule.js';
import { drawsOf, runBriefly } from '../../sampling/short-run.js';

/** One chain's means. */
export interface Sighting {
  readonly ability: Float64Array;
  readonly probabilities: Float64Array;
  /** How far its deviance is under that of respondents who only guess. */
  readonly gain: number;
}

const SWEEPS = 150;
/** Of many respondents, those lead whom a fit explains the least, and a few whom it explains the best. */
const LEADERS = { leastAble: 28, ablest: 4 };

/** Keys are distinct if each is all but sure of another answer, on this many of the items. */
const DISTINCT = { gap: 0.9, items: 2, share: 0.05 };

/** @param abilities As a fit found them. @returns One for each distinct key, the best first. */
export async function surveyModes(
  model: Model,
  abilities: Float64Array,
  signal?: AbortSignal,
): Promise<Sighting[]> {
  const { length } = abilities;
  const starts = ablestFirst(abilities)
    .filter((_, rank) => rank < LEADERS.ablest || rank >= length - LEADERS.leastAble)
    .map((leader) => ({
      ability: abilities.map((_, respondent) => (respondent === leader ? 0.95 : 0.2 / length)),
    }));
  // A constant key is no rival, so the base rate stays at ½.
  const windows = warmupWindows(SWEEPS).map((window) => ({ ...window, holdPopulation: true }));
  const blocks = await runBriefly(model, { windows, thin: 2, starts, chainsEach: 1, signal });
  const guessing = guessingDeviance(model.data);
  const [ability, key, deviance] = ['ability', 'key', 'deviance'].map((name) =>
    drawsOf(model, blocks, name),
  );
  const sightings = starts.map((_, chain) => {
    const means = (scalars: readonly Float64Array[]): Float64Array =>
      Float64Array.from(scalars, (draws) =>
        mean(draws.filter((_, at) => at % starts.length === chain)),
      );
    return {
      ability: means(ability),
      probabilities: means(key),
      gain: guessing - means(deviance)[0],
    };
  });
  return withDistinctKeys(sightings.sort((a, b) => b.gain - a.gain));
}

export function ablestFirst(abilities: Float64Array): number[] {
  return [...abilities.keys()].sort((a, b) => abilities[b] - abilities[a]);
}

/** Of those that share a key, the first. */
export function withDistinctKeys<Keyed extends { readonly probabilities: Float64Array }>(
  all: readonly Keyed[],
): Keyed[] {
  const kept: Keyed[] = [];
  for (const candidate of all) {
    const own = candidate.probabilities;
    const needed = Math.max(DISTINCT.items, DISTINCT.share * own.length);
    const differs = ({ probabilities }: Keyed): boolean =>
      own.filter((yes, item) => Math.abs(yes - probabilities[item]) > DISTINCT.gap).length >=
      needed;
    if (kept.every(differs)) kept.push(candidate);
  }
  return kept;
}

/** Each guesses at their own rate. */
function guessingDeviance({ byRespondent, labels }: Responses): number {
  let deviance = 0;
  for (let respondent = 0; respondent < byRespondent.count; respondent++) {
    for (const label of labels.keys()) {
      const count = labelCount(byRespondent, respondent, label);
      if (count > 0) deviance -= 2 * count * Math.log(count / lineLength(byRespondent, respondent));
    }
  }
  return deviance;
}
