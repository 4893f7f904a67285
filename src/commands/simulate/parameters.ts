/** Reports a simulation's true parameters. */
import { choicesOf, NO, YES } from '../../data/responses.js';
import { sigmoid } from '../../math/special.js';
import type { Populations } from '../../models/extended/population.js';
import { GCM_VARIANTS } from '../../models/gcm/specification.js';
import { takeTurns } from '../../platform/threads.js';
import { givenOfCulture, givenValue, type Truth } from './given-state.js';
import type { GivenParameters } from './parameters-file.js';
import type { SimulatedItem, SimulatedPopulation, SimulateResult } from './result.js';

/** Responses so far, in all and by respondent, item and kind. */
export interface Tally {
  responses: number;
  readonly respondents: Uint32Array;
  readonly items: Uint32Array;
  readonly kinds: Uint32Array;
}

type Parameters = Pick<
  SimulateResult,
  'baseRate' | 'baseRateByLabel' | 'items' | 'respondents' | 'cultures' | 'population'
>;

/** For each culture, how many belong to it. */
export function memberCounts({ state, specification }: Truth): number[] {
  const counts = new Array<number>(specification.cultures).fill(0);
  for (let respondent = 0; respondent < state.culture.length; respondent++)
    counts[state.culture[respondent]]++;
  return counts;
}

export function largestCulture(truth: Truth): number {
  const counts = memberCounts(truth);
  return counts.indexOf(Math.max(...counts));
}

/** A given value is reported as it was given: it would not come back from its logit to the last digit. */
export async function trueParameters(
  truth: Truth,
  given: GivenParameters,
  tally: Tally,
  signal?: AbortSignal,
): Promise<Parameters> {
  const { specification, questionnaire, state, populations } = truth;
  const { name, cultures, multipleChoice, fixedBaseRate } = specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const { respondents, items, labels, dontKnow, choices } = questionnaire;

  const itemsOf = (culture: number): Promise<SimulatedItem[]> =>
    mapInTurns(items, signal, (id, item) => {
      const column = culture * items.length + item;
      const difficulty = givenOfCulture(given, 'difficulty', culture, item);
      return {
        id,
        responses: tally.items[item],
        answer: labels[state.key[column]],
        difficulty: freeDifficulty ? (difficulty ?? sigmoid(state.difficulty[column])) : null,
        choices: choices ? choicesOf(questionnaire, item) : null,
      };
    });
  const byCulture = await Promise.all(
    memberCounts(truth).map(async (members, culture) => ({
      share: state.share[culture],
      respondents: members,
      items: await itemsOf(culture),
    })),
  );

  return {
    baseRate: multipleChoice ? null : (fixedBaseRate ?? state.baseRate[YES]),
    baseRateByLabel: byLabel(truth, (label) => state.baseRate[label]),
    items: byCulture[largestCulture(truth)].items,
    respondents: await mapInTurns(respondents, signal, (id, respondent) => {
      const biasOf = (label: number): number => state.bias[label * respondents.length + respondent];
      return {
        id,
        responses: tally.respondents[respondent],
        ability: givenValue(given.ability, respondent) ?? sigmoid(state.ability[respondent]),
        bias: freeBias && !multipleChoice ? biasOf(YES) : null,
        biasByLabel: freeBias ? byLabel(truth, biasOf) : null,
        guessRate: dontKnow === undefined ? null : state.guessRate[respondent],
        culture: cultures > 1 ? state.culture[respondent] + 1 : null,
      };
    }),
    cultures: cultures > 1 ? byCulture : null,
    population: populations && describePopulation(truth, populations),
  };
}

const UNITS_PER_TURN = 1 << 12;

async function mapInTurns<Result>(
  ids: readonly string[],
  signal: AbortSignal | undefined,
  describe: (id: string, unit: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let unit = 0; unit < ids.length; unit++) {
    if (unit % UNITS_PER_TURN === 0) await takeTurns(signal);
    results.push(describe(ids[unit], unit));
  }
  return results;
}

function byLabel(
  { specification, questionnaire }: Truth,
  valueOf: (label: number) => number,
): Record<string, number> | null {
  if (!specification.multipleChoice) return null;
  return Object.fromEntries(questionnaire.labels.map((name, label) => [name, valueOf(label)]));
}

function describePopulation(truth: Truth, populations: Populations): SimulatedPopulation {
  const { name, multipleChoice } = truth.specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const hasDontKnow = truth.questionnaire.dontKnow !== undefined;
  const { biasLocation } = populations;
  return {
    abilityLocation: Array.from(populations.abilityLocation),
    abilityScale: populations.abilityScale,
    biasLocation: freeBias && !multipleChoice ? biasLocation[YES] - biasLocation[NO] : null,
    biasLocationByLabel: freeBias ? byLabel(truth, (label) => biasLocation[label]) : null,
    biasScale: freeBias ? populations.biasScale : null,
    guessRateLocation: hasDontKnow ? populations.guessRateLocation : null,
    guessRateScale: hasDontKnow ? populations.guessRateScale : null,
    difficultyScale: freeDifficulty ? populations.difficultyScale : null,
  };
}
